"""Moodle's grading worksheet. Where its headings are in a language that we do not know, their order tells:

Identifier, Full name, other ids, Status, ..., Grade, Maximum Grade, ...
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from grader.classroom.downloads.moodle import MOODLE
from grader.course import headings
from grader.course.columns import Columns, recognizer
from grader.course.headings import heading_key
from grader.course.quotes import shown
from grader.course.tables import Row, Table, read_table
from grader.errors import InputError
from grader.reports.gradebooks.cells import Filled
from grader.reports.gradebooks.gradebook import Gradebook, GradebookRow, decimal_mark, read_maximum

_IDS = headings.STUDENT_NUMBER | headings.LOGIN | headings.EMAIL
_GRADE = frozenset(map(heading_key, ["Grade", "Βαθμός", "Bewertung"]))
_ROLES = {
    "Identifier": (frozenset({"identifier"}),),
    "Full name": (headings.FULL_NAME,),
    "other ids": (_IDS,),
    "Status": (frozenset({"status"}),),
    "Grade": (_GRADE,),
    "Maximum Grade": (frozenset({"maximumgrade"}),),
    "Grade can be changed": (
        frozenset(map(heading_key, ["Grade can be changed", "Bewertung kann geändert werden"])),
    ),
}
_PARTICIPANT = re.compile(r"\D+\d+")
_ID_OR_BLANK = re.compile(r"(?=.*[0-9A-Za-z])\S+|")

_TIME_OR_NEVER = re.compile(r"-|.*\d[:.h]\d\d.*")

_OTHER_LANGUAGE = (
    'This Moodle is not in English. Tick "Allow updating records that have been modified more recently" when'
    " you upload, or it skips a changed mark."
)
_ZERO = "One version of Moodle skips a mark of 0, so check those afterwards."


def read_moodle(path: Path, *, column: str | None, assignment: str, encoding: str | None) -> Gradebook:
    """A worksheet is for one assignment, so `assignment` is not needed."""
    table = read_table(path, recognizer(_ROLES, [column or ""]), encoding)
    columns = Columns(table, _ROLES)
    serial = _headed_or(columns, "Identifier", 0)
    rows = [
        row for row in table.rows if _PARTICIPANT.fullmatch(row[serial]) and sum(map(bool, row.cells)) > 1
    ]
    if not rows:
        raise InputError(
            f'{path} is not a Moodle grading worksheet, whose rows begin like "Participant 123". '
            'In the assignment, choose "Download grading worksheet".'
        )
    marks = _grade_column(columns, rows, column)
    maxima = _headed_or(columns, "Maximum Grade", marks + 1)
    if columns.find("Maximum Grade") is not None:
        name, ids = columns.find("Full name"), columns.headed(_IDS)
    else:
        name, ids = _headed_or(columns, "Full name", 1), _columns_before_status(rows, marks)
    changeable = columns.find("Grade can be changed")
    entries = tuple(
        GradebookRow(
            row,
            name=row[name],
            serial=row[serial],
            ids=tuple(row[each] for each in ids if each != serial),
            locked="locked in Moodle" if row[changeable].casefold() in ("no", "nein") else "",
            address=MOODLE.address(re.sub(r"\D", "", row[serial])),
        )
        for row in rows
    )
    decimals = decimal_mark(table, rows[0][maxima], *(row[marks] for row in rows))
    return Gradebook(
        table,
        entries,
        marks,
        _shared_maximum(table, rows, maxima),
        decimals,
        heading_rows=(table.header,),
        needed_columns=_all_but_feedback(table, rows, max(serial, marks, maxima)),
        guards_newer_marks=columns.find("Maximum Grade") is not None,  # Moodle reads only English dates
    )


def advice(filled: Filled) -> Iterator[str]:
    if not filled.gradebook.guards_newer_marks:
        yield _OTHER_LANGUAGE
    if any(pair.student.score == 0 for pair, _ in filled.marks):
        yield _ZERO


def _all_but_feedback(table: Table, rows: list[Row], last_known: int) -> tuple[int, ...]:
    """Feedback comments stand last, after "Last modified (grade)", without which Moodle refuses the file."""
    width = len(table.header.cells)
    times = [
        column
        for column in range(last_known + 1, width)
        if heading_key(table.header[column]) == "lastmodifiedgrade"
        or all(_TIME_OR_NEVER.fullmatch(row[column]) for row in rows)
    ]
    return tuple(range(times[-1] + 1 if times else width))


def _headed_or(columns: Columns, role: str, usual: int) -> int:
    found = columns.find(role)
    return usual if found is None else found


def _grade_column(columns: Columns, rows: list[Row], wanted: str | None) -> int:
    known = columns.headed(_GRADE)
    if wanted:
        found = [each for each in columns.headed({heading_key(wanted)}) if each in known or not known]
    else:
        # Marks that are all alike look like a maximum too, but the real one follows them.
        maxima = {each for each in range(2, len(columns.table.header.cells)) if _is_maximum(rows, each)}
        found = known or [each - 1 for each in maxima if each + 1 not in maxima]
    if len(found) != 1:
        what = f"no single column of grades called {shown(wanted or 'Grade')}"
        raise columns.missing(what, "Give --column with the heading of the grades.")
    return found[0]


def _is_maximum(rows: list[Row], column: int) -> bool:
    first = rows[0][column]
    return bool(re.fullmatch(r"\d+[.,]\d+", first)) and all(row[column] == first for row in rows)


def _shared_maximum(table: Table, rows: list[Row], column: int) -> float:
    first, *others = (read_maximum(table, row, column, may_be_thousands=False) for row in rows)
    for row, maximum in zip(rows[1:], others, strict=True):
        if maximum != first:
            raise table.error(row, f"the maximum differs from that in row {rows[0].number}.")
    return first


def _columns_before_status(rows: list[Row], marks: int) -> list[int]:
    """A status is a phrase, where an id is one word."""
    return list(
        takewhile(lambda each: all(_ID_OR_BLANK.fullmatch(row[each]) for row in rows), range(2, marks))
    )
