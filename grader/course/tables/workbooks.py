"""XLSX to rows of the text that the spreadsheet shows.

openpyxl reads the file twice. A streaming pass checks each sheet's size and finds its formulas. Only
a full load gives the merged cells, and it gives a formula's saved value without saying that it is one.
"""

import io
import re
import warnings
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date, datetime, time
from pathlib import Path
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

from grader.course.tables.table import MOST_COLUMNS, MOST_ROWS, Row, clean, too_large
from grader.errors import InputError

MOST_UNPACKED_BYTES = 100_000_000
MOST_CELLS = 5_000_000

_DIGITS_KEPT = 15
_MERGED_OR_LINKED = re.compile(rb"""[<:](?:mergeCell|hyperlink)\s[^<>]*?\bref=["']([^"']+)""")


@dataclass
class _Extent:
    """The part of a sheet that holds anything. Formatting can reach much further."""

    height: int = 0
    width: int = 0
    formulas: list[tuple[int, int]] = field(default_factory=list)  # row and column, both from 1


def read_sheets(path: Path, data: bytes) -> dict[str, list[Row]]:
    """The visible sheets, by name."""
    try:
        _check_archive(path, data)
        with warnings.catch_warnings(action="ignore"):  # about features that saving would lose
            extents = _measure_sheets(path, data)
            book = load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
        return {name: _rows(path, book[name], extent) for name, extent in extents.items()}
    except InputError:
        raise
    except Exception as error:  # zip, zlib, XML and openpyxl each have their own
        raise InputError(f"{path} is damaged or is not an XLSX file. Save it as XLSX or CSV.") from error


def _check_archive(path: Path, data: bytes) -> None:
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise too_large(path, MOST_UNPACKED_BYTES, "bytes when unpacked")
        # openpyxl makes an object for every cell of such a range, and cannot be asked its size first.
        ranges = [
            found for name in archive.namelist() for found in _MERGED_OR_LINKED.findall(archive.read(name))
        ]
    sizes = [CellRange(each.decode()).size for each in ranges]
    if sum(size["rows"] * size["columns"] for size in sizes) > MOST_CELLS:
        raise too_large(path, MOST_CELLS, "merged or linked cells")


def _measure_sheets(path: Path, data: bytes) -> dict[str, _Extent]:
    with closing(load_workbook(io.BytesIO(data), read_only=True, keep_links=False)) as book:
        if not book.worksheets:  # openpyxl finds none in Excel's "Strict Open XML"
            raise InputError(f"{path} has no sheet that can be read. Save it as plain XLSX or CSV.")
        return {each.title: _measure(path, each) for each in book.worksheets if each.sheet_state == "visible"}


def _measure(path: Path, sheet: Worksheet) -> _Extent:
    # The size that a sheet states can be wrong. Only a streamed sheet has this method.
    sheet.reset_dimensions()  # type: ignore[attr-defined]
    extent = _Extent()
    for cells in sheet.iter_rows():
        filled = [cell for cell in cells if cell.value is not None]
        if not filled:
            continue
        extent.height, extent.width = filled[-1].row, max(extent.width, filled[-1].column)
        extent.formulas += [(cell.row, cell.column) for cell in filled if cell.data_type == "f"]
        if extent.height > MOST_ROWS:
            raise too_large(path, MOST_ROWS, "rows")
        if extent.width > MOST_COLUMNS:
            raise too_large(path, MOST_COLUMNS, "columns")
        if extent.height * extent.width > MOST_CELLS:
            raise too_large(path, MOST_CELLS, "cells in a sheet")
    return extent


def _rows(path: Path, sheet: Worksheet, extent: _Extent) -> list[Row]:
    for row, column in extent.formulas:
        cell = sheet.cell(row, column)
        if cell.value is None and cell.data_type != "str":  # "str" is a formula that gave empty text
            raise InputError(
                f"{path}, row {row}: a formula has no saved value. Save the file from a spreadsheet."
            )
    grid = [
        ["" if cell.value is None else _as_shown(cell.value, cell.number_format) for cell in cells]
        for cells in sheet.iter_rows(max_row=extent.height or 1, max_col=extent.width or 1)
    ]
    # A cell merged down several rows, such as a team's extension, counts for each of them.
    for merged in sheet.merged_cells.ranges:
        left = slice(merged.min_col - 1, merged.min_col)
        for texts in grid[merged.min_row : merged.max_row]:
            texts[left] = grid[merged.min_row - 1][left]
    return [Row(number, tuple(texts)) for number, texts in enumerate(grid, 1)]


def _as_shown(value: object, number_format: str) -> str:
    if isinstance(value, date):
        codes = re.sub(r'\[.*?]|".*?"', "", number_format.lower())
        clock = value.time() if isinstance(value, datetime) else time()
        if "s" in codes or clock.second:
            return f"{value:%Y-%m-%d %H:%M:%S}"
        return f"{value:%Y-%m-%d %H:%M}" if "h" in codes or clock != time() else f"{value:%Y-%m-%d}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return clean(unescape(str(value)))
    if number_format.endswith("%"):
        return f"{value * 100:g}%"
    digits = f"{value:.{_DIGITS_KEPT}G}"
    return digits.zfill(len(number_format)) if set(number_format) == {"0"} else digits
