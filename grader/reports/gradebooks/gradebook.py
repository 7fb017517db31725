"""A downloaded gradebook, whichever system it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.course.headings import heading_key
from grader.course.quotes import shown
from grader.course.tables import Row, Table
from grader.course.values import parse_points
from grader.text import listed


@dataclass(frozen=True)
class GradebookRow:
    """One student's row."""

    row: Row
    name: str
    serial: str  # the system's own number for the student, which another list's id can equal by chance
    ids: tuple[str, ...]  # student numbers, logins and e-mail addresses
    locked: str = ""  # why the mark must stay as it is
    address: str = ""  # the `repo` of a student who was graded from this platform's download


@dataclass(frozen=True)
class Gradebook:
    table: Table
    entries: tuple[GradebookRow, ...]
    column: int
    maximum: float
    decimal_mark: str
    # What an upload needs beside the marks.
    heading_rows: tuple[Row, ...]
    needed_columns: tuple[int, ...]
    guards_newer_marks: bool = False  # the system passes over a row that has changed since the download


def choose_column(
    table: Table, titles: Mapping[int, str], likely: Sequence[int], wanted: str | None, assignment: str
) -> int:
    """The one that is `wanted`. If none is, the one with the assignment's name, or the only likely one."""
    title = (wanted or assignment).strip().casefold()
    found = [at for at in titles if title in (titles[at].casefold(), table.header[at].casefold())]
    if len(found) == 1:
        return found[0]
    if wanted is None and len(likely) == 1:
        return likely[0]
    # What is nearest comes first, since a long list is cut short.
    nearest = sorted(found or titles, key=lambda at: heading_key(title) not in heading_key(table.header[at]))
    cause = f"there is no assignment {shown(wanted)}" if wanted and not found else "several assignments fit"
    choices = listed(shown(table.header[at]) for at in nearest)
    raise table.error(table.header, f"{cause}. Give --column with one of {choices}.")


def read_maximum(table: Table, row: Row, column: int, *, may_be_thousands: bool) -> float:
    try:
        maximum = parse_points(row[column], may_be_thousands=may_be_thousands)
    except ValueError as error:
        raise table.error(row, f"under {shown(table.header[column])}, the maximum {error}") from None
    if not maximum:
        raise table.error(row, "the maximum is 0, so marks cannot be scaled to it. Set the points first.")
    return maximum


def decimal_mark(table: Table, *numbers: str) -> str:
    """The point or comma of the first number that has one, or else a comma if cells end in semicolons."""
    marks = (sign for number in numbers for sign in reversed(number) if sign in ".,")
    return next(marks, "," if table.separator == ";" else ".")
