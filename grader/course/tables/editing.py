"""Changing some cells of a delimited file, and no other byte of it."""

from collections.abc import Mapping

from grader.course.tables.delimited import cells_from
from grader.course.tables.table import Row, Table
from grader.errors import InputError


def with_cells(table: Table, column: int, cells: Mapping[Row, str]) -> bytes:
    """The file, with new cells in one column."""
    if table.text is None:
        raise InputError(f"{table.path} is a workbook, which cannot be filled in. Use the CSV as downloaded.")
    text, separator = table.text.content, table.separator
    pieces, copied = [], 0
    for row in sorted(cells, key=lambda row: row.start):
        old = list(cells_from(text, row.start, separator))[: column + 1]
        missing = column + 1 - len(old)
        end = old[-1].start("end")
        start = end if missing else old[-1].start()
        cell = cells[row]
        if text.startswith('"', start) or any(sign in cell for sign in (separator, '"', "\r", "\n")):
            cell = '"' + cell.replace('"', '""') + '"'
        pieces += [text[copied:start], separator * missing, cell]
        copied = end
    return table.text.encode("".join([*pieces, text[copied:]]))
