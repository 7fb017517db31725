"""XLSX to rows of the text that the spreadsheet shows.

calamine gives the values. It leaves out errors such as #REF!, and the number formats by which 42 is
shown as 00042 and 0.8 as 80%, so those are read from the workbook's XML.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook

from grader.course.tables.table import MOST_COLUMNS, MOST_ROWS, Row, clean, too_large
from grader.errors import InputError

MOST_UNPACKED_BYTES = 100_000_000
MOST_CELLS = 5_000_000

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%", "22": "m/d/yy h:mm"}
_DIGITS_KEPT = 15


@dataclass(frozen=True)
class _Appearance:
    """By row and column, both from 1."""

    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    errors: dict[tuple[int, int], str] = field(default_factory=dict)

    def text(self, place: tuple[int, int], value: object) -> str:
        return self.errors.get(place) or _as_shown(value, self.formats.get(place, ""))


def read_sheets(path: Path, data: bytes) -> dict[str, list[Row]]:
    """The visible sheets, by name."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise too_large(path, MOST_UNPACKED_BYTES, "bytes when unpacked")
            styles = _styles(archive)
            looks = {name: _appearance(path, archive, part, styles) for name, part in _sheets(archive)}
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            return {name: _rows(workbook.get_sheet_by_name(name), looks[name]) for name in looks}
    except InputError:
        raise
    except Exception as error:  # zip, zlib, XML and calamine each have their own
        raise InputError(f"{path} is damaged or is not an XLSX file. Save it as XLSX or CSV.") from error


def _rows(sheet: CalamineSheet, appearance: _Appearance) -> list[Row]:
    grid = [
        [appearance.text((row, column), value) for column, value in enumerate(values, 1)]
        for row, values in enumerate(sheet.to_python(skip_empty_area=False), 1)
    ]
    # A cell merged down several rows, such as a team's extension, speaks for each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for cells in grid[top + 1 : bottom + 1]:
            cells[left : left + 1] = grid[top][left : left + 1]
    return [Row(number, tuple(cells)) for number, cells in enumerate(grid, 1)]


def _as_shown(value: object, number_format: str) -> str:
    if isinstance(value, date):
        has_clock = isinstance(value, datetime) or "h" in re.sub(r'\[.*?]|".*?"', "", number_format.lower())
        return f"{value:%Y-%m-%d %H:%M:%S}" if has_clock else value.isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return clean(str(value))
    if number_format.endswith("%"):
        return f"{value * 100:g}%"
    digits = f"{value:.{_DIGITS_KEPT}G}"
    return digits.zfill(len(number_format)) if set(number_format) == {"0"} else digits


def _sheets(archive: ZipFile) -> Iterator[tuple[str, str]]:
    """Each visible worksheet's name, and its place in the archive."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"] for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        target = targets[next(value for key, value in sheet.items() if key.endswith("}id"))]
        if sheet.get("state", "visible") == "visible" and "chartsheets/" not in target:
            yield sheet.attrib["name"], target[1:] if target.startswith("/") else f"xl/{target}"


def _styles(archive: ZipFile) -> dict[str, str]:
    """The number format of each style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    root = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = _BUILT_IN_FORMATS | {
        each.attrib["numFmtId"]: each.attrib["formatCode"] for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    styles = root.iterfind("{*}cellXfs/{*}xf")
    return {str(index): codes.get(style.get("numFmtId", ""), "") for index, style in enumerate(styles)}


def _appearance(path: Path, archive: ZipFile, part: str, styles: dict[str, str]) -> _Appearance:
    """Also checks the sheet's size, since calamine sets aside memory for every cell up to the farthest."""
    appearance = _Appearance()
    height = width = 0
    for row, column, cell in _filled_cells(archive, part):
        height, width = max(height, row), max(width, column)
        if height > MOST_ROWS:
            raise too_large(path, MOST_ROWS, "rows")
        if width > MOST_COLUMNS:
            raise too_large(path, MOST_COLUMNS, "columns")
        if height * width > MOST_CELLS:
            raise too_large(path, MOST_CELLS, "cells in a sheet")
        if cell.find("{*}f") is not None and not cell.findtext("{*}v") and cell.get("t") != "str":
            raise InputError(
                f"{path}, row {row}: a formula has no saved value. Save the file from a spreadsheet."
            )
        if number_format := styles.get(cell.get("s", "")):
            appearance.formats[row, column] = number_format
        if cell.get("t") == "e":
            appearance.errors[row, column] = cell.findtext("{*}v", "")
    return appearance


def _filled_cells(archive: ZipFile, part: str) -> Iterator[tuple[int, int, ElementTree.Element]]:
    row = 0
    with archive.open(part) as sheet:
        for _, element in ElementTree.iterparse(sheet):
            if not element.tag.endswith("}row"):
                continue
            row, column = int(element.get("r", row + 1)), 0
            for cell in element:
                row, column = _position(cell.get("r", "")) or (row, column + 1)
                if len(cell):
                    yield row, column, cell
            element.clear()


def _position(reference: str) -> tuple[int, int] | None:
    """AB12 is row 12, column 28."""
    letters = reference.rstrip("0123456789")
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return (int(reference[len(letters) :]), column) if reference else None
