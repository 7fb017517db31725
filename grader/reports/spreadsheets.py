"""Writing CSV files that are safe to open."""

import csv
import io
import re
from collections.abc import Iterable

from grader.reports.wording import points
from grader.text import one_line

# Where the list separator is a semicolon, Excel begins a new cell after one, quotes or no quotes.
_FORMULA_START = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠])""")
_LONGEST_CELL = 32_000


def spreadsheet(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """A CSV file in which no text can act as a formula. Excel needs the byte order mark."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows(map(_cell, row) for row in rows)
    return sheet.getvalue().encode("utf-8-sig")


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return _FORMULA_START.sub("'", one_line(value, _LONGEST_CELL))
    return "" if value is None else points(value)
