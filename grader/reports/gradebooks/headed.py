"""The gradebooks of Blackboard and Brightspace, where an assignment's heading also gives its maximum."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from grader.classroom.downloads.blackboard import BLACKBOARD
from grader.classroom.downloads.records import Layout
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

_NAMES = headings.FIRST_NAME | headings.LAST_NAME
_IDS = headings.LOGIN | headings.STUDENT_NUMBER | headings.EMAIL | {"orgdefinedid"}
_ROLES = {"name": (_NAMES,), "ids": (_IDS,)}


@dataclass(frozen=True)
class HeadedGradebook:
    heading: re.Pattern[str]  # with the groups `title` and `maximum`
    needed: frozenset[str]  # the other columns of an upload
    how_to_get_it: str
    download: Layout | None = None  # if its download of submissions has the usernames

    def titles(self, path: Path, encoding: str | None) -> list[str]:
        return [found["title"] for found in self._assignments(self._table(path, encoding)).values()]

    def read(self, path: Path, *, column: str | None, assignment: str, encoding: str | None) -> Gradebook:
        table = self._table(path, encoding)
        columns, assignments = Columns(table, _ROLES), self._assignments(table)
        names, ids = columns.headed(_NAMES), columns.headed(_IDS)
        if not (assignments and columns.headed(self.needed & _IDS)):
            raise InputError(f"{path} lacks the students' ids, or a column of points. {self.how_to_get_it}")
        titles = {at: found["title"] for at, found in assignments.items()}
        marks = choose_column(table, titles, list(titles), column, assignment)
        login = next(iter(columns.headed(headings.LOGIN)), None)
        entries = tuple(
            GradebookRow(
                row,
                name=" ".join(row[each] for each in names),
                serial="",
                ids=tuple(row[each].removeprefix("#") for each in ids),
                locked="exempt" if row[marks].casefold() == "exempt" else "",
                address=self.download.address(row[login]) if self.download else "",
            )
            for row in table.rows
            if any(row[each] for each in ids)
        )
        most = assignments[marks]["maximum"]
        maximum = read_maximum(table, _with_cell(table.header, marks, most), marks, may_be_thousands=True)
        decimals = decimal_mark(table, most, *(entry.row[marks] for entry in entries))
        needed = tuple(columns.headed(self.needed))
        return Gradebook(table, entries, marks, maximum, decimals, (table.header,), needed)

    def _table(self, path: Path, encoding: str | None) -> Table:
        return read_table(path, recognizer(_ROLES), encoding)

    def _assignments(self, table: Table) -> dict[int, re.Match[str]]:
        return {
            at: found for at, cell in enumerate(table.header.cells) if (found := self.heading.fullmatch(cell))
        }


def _with_cell(row: Row, column: int, cell: str) -> Row:
    return replace(row, cells=(*row.cells[:column], cell))


# A column that shows letters or percentages would take our points for those.
GRADE_CENTER = HeadedGradebook(
    re.compile(r"(?P<title>.+) \[Total Pts: (?P<maximum>[\d.,]+) Score\] ?\|\d+", re.IGNORECASE),
    _NAMES | headings.LOGIN,
    "Download Blackboard's Grade Center in English, with the assignment shown as a score.",
    BLACKBOARD,
)
BRIGHTSPACE_GRADES = HeadedGradebook(
    re.compile(r"(?P<title>.+) Points Grade <Numeric MaxPoints:(?P<maximum>[\d.,]+)(?: .*)?>", re.IGNORECASE),
    headings.LOGIN | {"orgdefinedid", "endoflineindicator"},
    'In Brightspace, export the grades as CSV in English, with "Points grade" and both key fields.',
)
