"""Everything that a roster run leaves in its output folder."""

from collections.abc import Collection
from pathlib import Path

from grader.reports.lines import feedback_text
from grader.reports.pages import index_page, student_page
from grader.reports.privacy import Classmates
from grader.reports.spreadsheets import spreadsheet
from grader.reports.wording import own_settings
from grader.results import Results, StudentResult
from grader.storage import remove_unfinished, write_atomically
from grader.text import file_stem

_FIRST = ("id", "name", "status", "score", "max_score")
_LAST = (
    *("auto_score", "late_penalty", "override_reason", "cause", "commit", "review", "earned", "unjudged"),
    *("adjustment", "team", "own_settings"),
)


def write_reports(results: Results, out: Path, unchanged: Collection[str] = ()) -> None:
    """The caller holds the lock on the records. `results.json` goes first: the rest can be made from it.

    The feedback of the students in `unchanged` is left as it is.
    """
    feedback, former = out / "feedback", out / "former"
    for folder in (out, feedback, former):
        remove_unfinished(folder)
    write_atomically(out / "results.json", results.to_json())
    write_atomically(out / "grades.csv", grades_csv(results))
    write_atomically(out / "index.html", index_page(results))
    _move_aside({file_stem(student.id) for student in results.students}, feedback, former)
    classmates = Classmates(results)
    for folder, students in ((feedback, results.students), (former, results.former_students)):
        for student in students:
            if student.id not in unchanged:
                stem, shown = file_stem(student.id), classmates.hidden_from(student)
                write_atomically(folder / f"{stem}.html", student_page(shown, results.assignment))
                write_atomically(folder / f"{stem}.txt", feedback_text(shown, results.assignment))


def _move_aside(current: Collection[str], feedback: Path, former: Path) -> None:
    """Whoever sends all of `feedback/` must not write to students who have left."""
    for page in [*feedback.glob("*.html"), *feedback.glob("*.txt")]:
        if page.stem not in current:
            former.mkdir(exist_ok=True)
            page.replace(former / page.name)
    for page in list(former.glob("*")):
        if page.stem in current:  # they are back
            page.unlink()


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
