"""Canvas's gradebook: Student,ID,SIS User ID,SIS Login ID,Section, then a column for each assignment."""

import re
from pathlib import Path

from grader.classroom.downloads.canvas import CANVAS
from grader.course import headings
from grader.course.columns import Columns, recognizer
from grader.course.tables import Row, Table, read_table
from grader.errors import InputError
from grader.reports.gradebooks.gradebook import (
    Gradebook,
    GradebookRow,
    choose_column,
    decimal_mark,
    read_maximum,
)

_NAMES = headings.STUDENT | headings.FIRST_NAME | headings.LAST_NAME
_IDS = headings.SIS_ID | headings.LOGIN | headings.EMAIL | {"integrationid"}
_ROLES = {"ID": (frozenset({"id"}),), "name": (_NAMES,), "other ids": (_IDS,)}
_ASSIGNMENT_NUMBER = re.compile(r"\(\d+\)$")
_READ_ONLY = re.compile(r"[(（].*|.*read only.*", re.IGNORECASE)  # in brackets, in the user's language
_LOCKS = {"EX": "excused", "N/A": "not assigned to them in Canvas, or graded anonymously"}


def assignment_titles(path: Path, encoding: str | None) -> list[str]:
    """The headings, without the numbers that Canvas gives its assignments."""
    cells = read_table(path, recognizer(_ROLES), encoding).header.cells
    numbered = [each for each in cells if _ASSIGNMENT_NUMBER.search(each)]
    return [_ASSIGNMENT_NUMBER.sub("", each).strip() for each in numbered or cells]


def read_canvas(path: Path, *, column: str | None, assignment: str, encoding: str | None) -> Gradebook:
    table = read_table(path, recognizer(_ROLES), encoding)
    columns = Columns(table, _ROLES)
    serial, names, ids = columns.find("ID"), columns.headed(_NAMES), columns.headed(_IDS)
    points = next((row for row in table.rows if "points possible" in map(str.casefold, row.cells)), None)
    if serial is None or not names or points is None:
        raise InputError(
            f"{path} is not a Canvas gradebook, which has the columns Student and ID and a row "
            '"Points Possible". Download it with Export, on the Grades page.'
        )
    about_students = {serial, *names, *ids}
    titles = _assignments(table, points, about_students)
    if not titles:
        raise table.error(table.header, "there is no assignment. Create it in Canvas, and export again.")
    numbered = [each for each in titles if _ASSIGNMENT_NUMBER.search(table.header[each])]
    marks = choose_column(table, titles, numbered or list(titles), column, assignment)
    entries = tuple(
        GradebookRow(
            row,
            name=" ".join(row[each] for each in names),
            serial=row[serial],
            ids=tuple(row[each] for each in ids),
            locked=_LOCKS.get(row[marks].upper(), ""),
            address=CANVAS.address(row[serial]),
        )
        for row in table.rows
        if row is not points and any(row[each] for each in about_students)  # the posting row has no name
    )
    maximum = read_maximum(table, points, marks, may_be_thousands=True)
    decimals = decimal_mark(table, points[marks], *(entry.row[marks] for entry in entries))
    identity = tuple(sorted({*about_students, *columns.headed({"rootaccount", "section"})}))
    return Gradebook(table, entries, marks, maximum, decimals, (table.header, points), identity)


def _assignments(table: Table, points: Row, about_students: set[int]) -> dict[int, str]:
    """Titles by column, without the totals that Canvas works out itself."""
    return {
        column: _ASSIGNMENT_NUMBER.sub("", heading).strip()
        for column, heading in enumerate(table.header.cells)
        if heading and column not in about_students and not _READ_ONLY.fullmatch(points[column])
        if points[column] or _ASSIGNMENT_NUMBER.search(heading)
    }
