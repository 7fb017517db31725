"""Reading delimited text into rows, and changing single cells of it.

The csv module cannot say where a cell stands, which filling in a gradebook needs. And it either refuses
a space after a closing quote, or lets an unclosed quote swallow the rows below.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from grader.course.tables.table import MOST_COLUMNS, Row, Table, clean, too_large
from grader.errors import InputError

SEPARATORS = (",", ";", "\t", "|")


def split_rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    number = start = 0
    while start < len(text):
        number += 1
        cells: list[str] = []
        for found in _cells_from(text, start, separator):
            quoted, plain = found["quoted"], found["plain"]
            if quoted is None and plain.lstrip().startswith('"') and plain.count('"') % 2:
                raise InputError(f"{path}, row {number}: a quotation mark opens a cell and never closes it.")
            if len(cells) == MOST_COLUMNS:
                raise too_large(path, MOST_COLUMNS, "columns")
            cells.append(clean(plain if quoted is None else quoted.replace('""', '"')))
        yield Row(number, tuple(cells), start)
        start = found.end()


def _cells_from(text: str, start: int, separator: str) -> Iterator[re.Match[str]]:
    """The cells of the row that begins at `start`. Each has the group `quoted` or the group `plain`."""
    for found in _cell(separator).finditer(text, start):
        yield found
        if found["end"] != separator:
            return


@cache
def _cell(separator: str) -> re.Pattern[str]:
    padding = "[ \u00a0]*" if separator == "\t" else "[ \u00a0\t]*"
    quoted = rf'{padding}"(?P<quoted>[^"]*(?:""[^"]*)*)"{padding}'
    return re.compile(rf"(?:{quoted}|(?P<plain>[^{separator}\r\n]*))(?P<end>[{separator}]|\r\n?|\n|\Z)")


def with_cells(table: Table, column: int, cells: Mapping[Row, str]) -> bytes:
    """The file with new cells in one column, and no other byte changed."""
    if table.text is None:
        raise InputError(f"{table.path} is a workbook, which cannot be filled in. Use the CSV as downloaded.")
    text, separator = table.text.content, table.separator
    pieces, copied = [], 0
    for row in sorted(cells, key=lambda row: row.start):
        old = list(_cells_from(text, row.start, separator))[: column + 1]
        missing = column + 1 - len(old)
        end = old[-1].start("end")
        start = end if missing else old[-1].start()
        cell = cells[row]
        if text.startswith('"', start) or any(sign in cell for sign in (separator, '"', "\r", "\n")):
            cell = '"' + cell.replace('"', '""') + '"'
        pieces += [text[copied:start], separator * missing, cell]
        copied = end
    return table.text.encode("".join([*pieces, text[copied:]]))
