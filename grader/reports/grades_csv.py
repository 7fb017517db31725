"""`grades.csv`: a row for each student, with a column for each check and rubric item."""

from grader.model.results import Results, StudentResult
from grader.reports.spreadsheets import spreadsheet
from grader.reports.wording import own_settings

_FIRST = ("id", "name", "status", "score", "max_score")
_LAST = (
    *("auto_score", "late_penalty", "override_reason", "cause", "commit", "review", "earned", "unjudged"),
    *("adjustment", "team", "own_settings"),
)


def grades_csv(results: Results) -> bytes:
    ids = list(dict.fromkeys(check.id for student in results.students for check in student.checks))
    headings = [f"check:{each}" if each in _FIRST + _LAST else each for each in ids]
    headings += [f"rubric:{item.id}" for item in results.rubric]
    return spreadsheet([[*_FIRST, *headings, *_LAST], *(_row(student, ids) for student in results.students)])


def _row(student: StudentResult, check_ids: list[str]) -> list[str | float | None]:
    reason = student.override.reason if student.override else ""
    earned = {check.id: None if check.unjudged else check.points for check in student.checks}
    return [
        *(student.id, student.name, student.status, student.score, student.max_score),
        *map(earned.get, check_ids),
        *(item.points for item in student.rubric),
        *(student.auto_score, student.late_penalty, reason or student.private_reason),
        *(student.cause, student.commit, " | ".join(student.review), student.earned, student.unjudged),
        *(student.adjustment, student.team, own_settings(student.own_settings)),
    ]
