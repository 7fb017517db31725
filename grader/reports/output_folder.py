"""Everything that a roster run leaves in its output folder."""

import csv
import io
import re
from pathlib import Path

from grader.reports.lines import feedback_text
from grader.reports.pages import index_page, student_page
from grader.reports.wording import points
from grader.results import Results, StudentResult
from grader.storage import remove_unfinished, write_atomically
from grader.text import file_stem, one_line

_FIRST = ("id", "name", "status", "score", "max_score")
_LAST = ("auto_score", "late_penalty", "override_reason", "cause", "commit", "review", "earned", "unjudged")
# Where the list separator is a semicolon, Excel begins a new cell after one, quotes or no quotes.
_FORMULA_START = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠])""")
_LONGEST_CELL = 32_000


def write_reports(results: Results, out: Path) -> None:
    """The caller holds the folder's lock. `results.json` goes first: the rest can be made from it."""
    feedback = out / "feedback"
    remove_unfinished(out)
    remove_unfinished(feedback)
    write_atomically(out / "results.json", results.to_json())
    write_atomically(out / "grades.csv", grades_csv(results))
    write_atomically(out / "index.html", index_page(results))
    everyone = {student.id: student for student in results.former_students + results.students}
    for student in everyone.values():
        stem = file_stem(student.id)
        write_atomically(feedback / f"{stem}.html", student_page(student, results.assignment))
        write_atomically(feedback / f"{stem}.txt", feedback_text(student, results.assignment))


def grades_csv(results: Results) -> bytes:
    """A row a student, in which no text can act as a formula. Excel needs the byte order mark."""
    ids = list(dict.fromkeys(check.id for student in results.students for check in student.checks))
    headings = [f"check:{each}" if each in _FIRST + _LAST else each for each in ids]
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(map(_cell, [*_FIRST, *headings, *_LAST]))
    writer.writerows(map(_cell, _row(student, ids)) for student in results.students)
    return sheet.getvalue().encode("utf-8-sig")


def _row(student: StudentResult, check_ids: list[str]) -> list[str | float | None]:
    earned = {check.id: None if check.unjudged else check.points for check in student.checks}
    return [
        *(student.id, student.name, student.status, student.score, student.max_score),
        *map(earned.get, check_ids),
        *(student.auto_score, student.late_penalty, student.override.reason if student.override else None),
        *(student.cause, student.commit, " | ".join(student.review), student.earned, student.unjudged),
    ]


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return _FORMULA_START.sub("'", one_line(value, _LONGEST_CELL))
    return "" if value is None else points(value)
