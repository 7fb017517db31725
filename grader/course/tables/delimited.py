"""Reading delimited text into rows, and changing single cells of it.

The csv module cannot say where a cell stands, which filling in a gradebook needs. And it either refuses
a space after a closing quote, or lets an unclosed quote swallow the rows below.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path

from grader.course.tables.table import MOST_COLUMNS, Row, Table, clean, too_large
from grader.errors import InputError
from grader.text.encodings import Text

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


def with_cells(table: Table, cells: Mapping[Row, Mapping[int, str]]) -> bytes:
    """The file with new cells, given by row and column, and no other byte changed."""
    text, pieces, copied = _text_of(table), [], 0
    for row in sorted(cells, key=lambda row: row.start):
        written, end = _rewritten(table, row, cells[row])
        pieces += [text.content[copied : row.start], table.separator.join(written)]
        copied = end
    return text.encode("".join([*pieces, text.content[copied:]]))


def excerpt(table: Table, cells: Mapping[Row, Mapping[int, str]], columns: Collection[int]) -> bytes:
    """Like `with_cells`, but with only the rows in `cells`, and only these columns."""
    lines = []
    for row in sorted(cells, key=lambda row: row.start):
        written = dict(enumerate(_rewritten(table, row, cells[row])[0]))
        lines.append(table.separator.join(written.get(column, "") for column in sorted(columns)))
    text = _text_of(table)
    ending = "\r\n" if "\r\n" in text.content else "\n"
    return text.encode(ending.join(lines) + ending)


def _rewritten(table: Table, row: Row, cells: Mapping[int, str]) -> tuple[list[str], int]:
    """The row's cells as they are to stand in the file, and where the old row ends."""
    text = _text_of(table).content
    old = list(_cells_from(text, row.start, table.separator))
    written = [text[found.start() : found.start("end")] for found in old]
    for column, cell in cells.items():
        written += [""] * (column + 1 - len(written))
        quote = written[column].startswith('"') or any(sign in cell for sign in f'{table.separator}"\r\n')
        written[column] = '"' + cell.replace('"', '""') + '"' if quote else cell
    return written, old[-1].start("end")


def _text_of(table: Table) -> Text:
    if table.text is None:
        raise InputError(f"{table.path} is a workbook, which cannot be filled in. Use the CSV as downloaded.")
    return table.text
