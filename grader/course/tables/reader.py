"""Finding the table in a file: its kind, its sheet or separator, and its header."""

import codecs
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from grader.course.quotes import rows_named, shown
from grader.course.tables.delimited import SEPARATORS, split_rows
from grader.course.tables.table import MOST_BYTES, MOST_ROWS, Row, Table, too_large
from grader.errors import InputError
from grader.text import listed
from grader.text.encodings import Text, decode

HEADER_WITHIN_ROWS = 50

_MOST_WORDS_SHOWN = 8
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"

IsHeading = Callable[[str], bool]


def read_table(path: Path, is_heading: IsHeading, encoding: str | None = None) -> Table:
    """The header is the first row with the most cells that `is_heading` knows. The extension is ignored."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MOST_BYTES:
        raise too_large(path, MOST_BYTES, "bytes")
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"{path} is an old Excel file, or has a password. Save it as plain XLSX or CSV.")
    if data.startswith(_ZIP):
        return _from_workbook(path, data, is_heading)
    return _from_text(path, data, is_heading, encoding)


def _from_workbook(path: Path, data: bytes, is_heading: IsHeading) -> Table:
    from grader.course.tables.workbooks import read_sheets

    sheets = {name: rows for name, rows in read_sheets(path, data).items() if any(map(_has_text, rows))}
    if not sheets:
        raise InputError(f"{path} is empty.")
    headers = {name: _header(rows, is_heading) for name, rows in sheets.items()}
    known = {name: _known(header, is_heading) for name, header in headers.items()}
    best, *rivals = (name for name in sheets if known[name] == max(known.values()))
    if rivals and known[best]:
        names = listed(map(shown, [best, *rivals]))
        raise InputError(f"{path}: the sheets {names} could each be the one to read. Hide all but one.")
    notices = [
        f"{path}: read the sheet {shown(best)}, and not {shown(name)}." for name in sheets if name != best
    ]
    return Table(path, headers[best], _below(headers[best], sheets[best], is_heading), tuple(notices))


def _from_text(path: Path, data: bytes, is_heading: IsHeading, encoding: str | None) -> Table:
    if encoding:
        _check_encoding_name(encoding)
    text = decode(data, path, encoding)
    if "\0" in text.content:
        line = text.content.count("\n", 0, text.content.index("\0")) + 1
        raise InputError(f"{path}, line {line}: a NUL byte. The file is damaged, or is not CSV, TSV or XLSX.")
    if _count_lines(text.content) > MOST_ROWS:
        raise too_large(path, MOST_ROWS, "rows")
    headers = {each: _header(split_rows(path, text.content, each), is_heading) for each in SEPARATORS}
    separator = max(headers, key=lambda each: (_known(headers[each], is_heading), len(headers[each].cells)))
    header = headers[separator]
    rows = _below(header, split_rows(path, text.content, separator), is_heading)
    if not _has_text(header):
        raise InputError(f"{path} is empty, or has no header in its first {HEADER_WITHIN_ROWS} rows.")
    doubts = _check_widths(path, header, rows, separator) if _known(header, is_heading) else []
    return Table(path, header, rows, (*_encoding_notices(path, text, encoding), *doubts), text, separator)


def _check_encoding_name(encoding: str) -> None:
    try:
        b"test".decode(encoding, errors="ignore")
    except (LookupError, ValueError):
        raise InputError(f"{shown(encoding)} is not an encoding. Try utf-8 or windows-1253.") from None


def _encoding_notices(path: Path, text: Text, named: str | None) -> list[str]:
    if text.guessed:
        words = _words_to_check(text.content)
        example = f", which gives {', '.join(map(shown, words))}" if words else ""
        guess = text.encoding.replace("cp125", "windows-125").replace("iso8859", "iso-8859")
        return [f"{path} is not UTF-8. Guessed {guess}{example}. If that is wrong, give --encoding."]
    if named and text.encoding == "utf-8" and not codecs.lookup(named).name.startswith("utf-8"):
        return [f"{path} is UTF-8, so it was not read as {named}."]
    return []


def _words_to_check(text: str) -> list[str]:
    """Code pages share many letters, so each of these words has a letter that those before it lack."""
    words: list[str] = []
    for word in dict.fromkeys(re.findall(r"\w+", text)):
        if len(words) < _MOST_WORDS_SHOWN and any(not c.isascii() and c not in "".join(words) for c in word):
            words.append(word)
    return words


def _count_lines(text: str) -> int:
    breaks = text.count("\n") + text.count("\r") - text.count("\r\n")
    return breaks + (not text.endswith(("\n", "\r")))


def _header(rows: Iterable[Row], is_heading: IsHeading) -> Row:
    candidates = [Row(0, ())]
    # Quotes that make no sense mean the wrong separator, or a fault that the full reading will report.
    with suppress(InputError):
        for row in islice(rows, HEADER_WITHIN_ROWS):
            candidates.append(row)
    return max(candidates, key=lambda row: (_known(row, is_heading), _has_text(row)))


def _known(row: Row, is_heading: IsHeading) -> int:
    return sum(map(is_heading, set(row.cells)))


def _has_text(row: Row) -> bool:
    return any(row.cells)


def _below(header: Row, rows: Iterable[Row], is_heading: IsHeading) -> tuple[Row, ...]:
    """The rows below the header, without its repeats, which come from merged cells or pasted lists."""
    known = [column for column, cell in enumerate(header.cells) if is_heading(cell)]
    return tuple(
        row
        for row in rows
        if row.number > header.number and _has_text(row)
        if not (known and all(row[column] == header[column] for column in known))
    )


def _check_widths(path: Path, header: Row, rows: tuple[Row, ...], separator: str) -> list[str]:
    """Refuse rows whose cells have surely slipped out of their columns, and point out those that may have."""
    width = len(header.cells)
    advice = f"Put quotes around a cell that holds {separator!r}."
    for row in rows:
        where = f"{path}, row {row.number}"
        if any(row.cells[width:]) and not row[0].startswith("#"):
            raise InputError(f"{where}: {len(row.cells)} cells, but the header has {width}. {advice}")
        if len(row.cells) == 1 < width and any(row[0].count(other) == width - 1 for other in ";\t"):
            raise InputError(f"{where}: the cells are not separated by {separator!r}, as the header's are.")
    doubts = []
    if 0 < len(wide := [row.number for row in rows if len(row.cells) > width]) < len(rows):
        doubts.append(f"{path}, {rows_named(wide)}: more cells than the header has. {advice}")
    if joined := [row.number for row in rows if any(_holds_a_row(c, separator, width) for c in row.cells)]:
        doubts.append(f"{path}, {rows_named(joined)}: a quoted cell seems to hold other rows. Check it.")
    return doubts


def _holds_a_row(cell: str, separator: str, width: int) -> bool:
    return ("\n" in cell or "\r" in cell) and cell.count(separator) >= width - 1
