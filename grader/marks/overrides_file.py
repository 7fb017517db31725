"""Marks that the instructor set by hand: a table of id, score and reason."""

import re
from pathlib import Path

from grader.course import headings
from grader.course.columns import Columns, recognizer
from grader.course.ids import check_ids, student_rows
from grader.course.quotes import rows_named, shown
from grader.course.tables import Row, Table, read_table
from grader.course.values import parse_points
from grader.model.points import exact
from grader.model.results import Override

_ROLES = {"id": headings.IDS, "score": (headings.SCORE,), "reason": (headings.REASON,)}


def read_overrides(path: Path, *, encoding: str | None = None) -> tuple[dict[str, Override], tuple[str, ...]]:
    """The overrides by id, and notices for the instructor."""
    table = read_table(path, recognizer(_ROLES), encoding)
    columns = Columns(table, _ROLES)
    student, score, reason = columns.require("id"), columns.require("score"), columns.find("reason")
    notices = list(table.notices)
    rows = student_rows(table, student, notices)
    if blank := [row.number for row in rows if not row[score]]:
        notices.append(f"{path}, {rows_named(blank)}: no score, so nothing is overridden.")
    rows = [row for row in rows if row[score]]
    for row in rows:
        if not row[student]:
            raise table.error(row, "there is a score, but no id.")
    check_ids(table, ((row, row[student]) for row in rows))
    overrides = {
        row[student]: Override(_score(table, row, score), " ".join(row[reason].split())) for row in rows
    }
    return overrides, tuple(notices)


def _score(table: Table, row: Row, column: int) -> float:
    with_next = f"{row[column]},{row[column + 1]}"
    next_is_reason = headings.heading_key(table.header[column + 1]) in headings.REASON
    if table.separator == "," and next_is_reason and re.fullmatch(r"\d+,\d{1,2}", with_next):
        raise table.error(
            row, f"{shown(with_next)} could be one score, or a score and a reason. Use a point."
        )
    try:
        return exact(parse_points(row[column]))
    except ValueError as error:
        raise table.error(row, f"the score {error}") from None
