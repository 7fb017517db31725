"""What every kind of file is read into, and the limits that hold for all of them."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError
from grader.text.encodings import Text

MOST_BYTES = 20_000_000
MOST_ROWS = 100_000
MOST_COLUMNS = 2_000

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\x1a]")
_KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|'(\d+)""")  # how exports stop Excel from dropping zeros


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet shows it
    cells: tuple[str, ...]
    start: int = 0  # in the text of a delimited file

    def __getitem__(self, column: int | None) -> str:
        """Blank for a column that this row, or the whole table, does not have."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    path: Path
    header: Row
    rows: tuple[Row, ...]  # below the header, without the empty ones
    notices: tuple[str, ...] = ()
    text: Text | None = None  # None for a workbook
    separator: str = ""

    def about(self, row: Row, remark: str) -> str:
        return f"{self.path}, row {row.number}: {remark}"

    def error(self, row: Row, cause: str) -> InputError:
        return InputError(self.about(row, cause))


def clean(cell: str) -> str:
    """The text that a person sees in the cell."""
    if not cell.isascii() or not cell.isprintable():
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).replace("\u00a0", " ")
    cell = cell.strip()
    found = _KEPT_AS_TEXT.fullmatch(cell)
    return (found[1] or found[2] or "").strip() if found else cell


def too_large(path: Path, limit: int, unit: str) -> InputError:
    return InputError(f"{path} has more than {limit:,} {unit}, which is the limit.")
