"""Delimited text to rows.

The csv module cannot say where a cell stands, which filling in a gradebook needs. And it either refuses
a space after a closing quote, or lets an unclosed quote swallow the rows below.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from grader.course.tables.table import MOST_COLUMNS, Row, clean, too_large
from grader.errors import InputError

SEPARATORS = (",", ";", "\t", "|")


def split_rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    number = start = 0
    while start < len(text):
        number += 1
        cells: list[str] = []
        for found in cells_from(text, start, separator):
            quoted, plain = found["quoted"], found["plain"]
            if quoted is None and plain.lstrip().startswith('"') and plain.count('"') % 2:
                raise InputError(f"{path}, row {number}: a quotation mark opens a cell and never closes it.")
            if len(cells) == MOST_COLUMNS:
                raise too_large(path, MOST_COLUMNS, "columns")
            cells.append(clean(plain if quoted is None else quoted.replace('""', '"')))
        yield Row(number, tuple(cells), start)
        start = found.end()


def cells_from(text: str, start: int, separator: str) -> Iterator[re.Match[str]]:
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
