"""Telling students' rows from the other lines of a list, and making sure of their ids."""

import re
from collections import defaultdict
from collections.abc import Iterable

from grader.course.headings import heading_key
from grader.course.quotes import is_address, rows_named, shown
from grader.course.tables import Row, Table
from grader.errors import InputError
from grader.text import listed

LONGEST_ID = 200

_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
_SUMMARIES = frozenset(map(heading_key, ["total", "totals", "grand total", "average", "σύνολο"]))


def is_canvas_heading(row: Row) -> bool:
    """Canvas puts one or two rows about the assignments between the header and the students."""
    posting = all(re.fullmatch(r"(muted|manual posting.*)?", cell, re.IGNORECASE) for cell in row.cells)
    return posting or "points possible" in map(str.casefold, row.cells)


def student_rows(table: Table, id_column: int, notices: list[str]) -> list[Row]:
    """Leave out comments, totals and footnotes, and say so."""
    rows = [row for row in table.rows if not is_canvas_heading(row)]
    full_rows = [row for row in rows if not _is_lone_cell(row)]
    ids_are_words = bool(full_rows) and not any(" " in row[id_column] for row in full_rows)
    students = []
    for row in rows:
        first = next(filter(None, row.cells))
        is_comment = re.match(r"#(\s|$)", row[0]) or (_is_lone_cell(row) and row[0].startswith("#"))
        is_rule = _is_lone_cell(row) and not heading_key(first)
        is_footnote = _is_lone_cell(row) and ids_are_words and " " in row[id_column]
        is_total = heading_key(first) in _SUMMARIES and row[id_column] in ("", first)
        if is_comment or is_rule or is_footnote or is_total:
            notices.append(table.about(row, f"left out {shown(first)}, which does not look like a student."))
        else:
            students.append(row)
    return students


def check_ids(table: Table, ids: Iterable[tuple[Row, str]]) -> None:
    rows = defaultdict(list)
    for row, student_id in ids:
        if fault := _fault(student_id):
            raise table.error(row, f"the id {shown(student_id)} {fault}.")
        rows[student_id].append(row.number)
    repeats = [f"{shown(each)} ({rows_named(numbers)})" for each, numbers in rows.items() if len(numbers) > 1]
    if repeats:
        raise InputError(f"{table.path} has duplicate ids: {listed(repeats)}. Keep one row for each student.")


def _is_lone_cell(row: Row) -> bool:
    return sum(map(bool, row.cells)) == 1


def _fault(student_id: str) -> str | None:
    if len(student_id) > LONGEST_ID:
        return f"is longer than {LONGEST_ID} characters"
    if is_address(student_id):
        return "seems to be in the wrong column"
    if re.search(r"[\x00-\x1f\x7f-\x9f]", student_id):
        return "holds a line break or another control character"
    if _SPREADSHEET_ERROR.fullmatch(student_id):
        return "is a spreadsheet's error"
    if _ROUNDED.fullmatch(student_id):
        return "was rounded by a spreadsheet. Export the list again, with the ids as text"
    return None
