"""`grades.csv`: a row a student, in which no text can act as a formula."""

import csv
import io
import re

from grader.reports.wording import points
from grader.results import Results, StudentResult
from grader.text import one_line

_FIRST = ("id", "name", "status", "score", "max_score")
_LAST = ("auto_score", "late_penalty", "override_reason", "cause", "commit", "review")
# Where the list separator is a semicolon, Excel begins a new cell after one, quotes or no quotes.
_FORMULA_START = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠])""")
_LONGEST_CELL = 32_000


def grades_csv(results: Results) -> bytes:
    """With a byte order mark, without which Excel does not read UTF-8."""
    ids = list(dict.fromkeys(check.id for student in results.students for check in student.checks))
    headings = [f"check:{each}" if each in _FIRST + _LAST else each for each in ids]
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(map(_cell, [*_FIRST, *headings, *_LAST]))
    writer.writerows(map(_cell, _row(student, ids)) for student in results.students)
    return sheet.getvalue().encode("utf-8-sig")


def _row(student: StudentResult, check_ids: list[str]) -> list[str | float | None]:
    earned = {check.id: check.points for check in student.checks}
    return [
        *(student.id, student.name, student.status, student.score, student.max_score),
        *map(earned.get, check_ids),
        *(student.auto_score, student.late_penalty, student.override.reason if student.override else None),
        *(student.cause, student.commit, " | ".join(student.review)),
    ]


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return _FORMULA_START.sub("'", one_line(value, _LONGEST_CELL))
    return "" if value is None else points(value)
