"""Joining this run's results with the earlier ones, so that no mark is lost."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader import marks
from grader.course.roster import Student
from grader.judge.plan import Plan
from grader.judge.submission import ungraded
from grader.repos.address import redact
from grader.results import Results, StudentResult

NOT_YET = "not-graded-yet"
OWN_SETTINGS = "own-settings"

# Like an unreachable repository, these say nothing about the work that was graded before.
_OUT_OF_REACH = ("emptied", "damaged", "snapshot-damaged", OWN_SETTINGS)
_STANDS = "Not graded this time, so the earlier result stands. "


def merge(
    plan: Plan, roster: Sequence[Student], graded: Mapping[str, StudentResult], previous: Results | None
) -> tuple[list[StudentResult], list[StudentResult]]:
    """The roster's students, before any decision, and those who have left it."""
    earlier = {each.id: each for each in previous.former_students + previous.students} if previous else {}
    students = []
    for student in roster:
        stored, new = earlier.pop(student.id, None), graded.get(student.id)
        old = stored and marks.without_decisions(stored)
        result = _newer(new, old) if new and old else new or old or _not_yet(plan, student)
        students.append(replace(result, name=student.name))
    return students, [each for each in earlier.values() if each.cause != NOT_YET or each.override]


def _not_yet(plan: Plan, student: Student) -> StudentResult:
    result = ungraded(plan, "needs-review", NOT_YET, "Not graded yet. Run the whole roster.")
    return replace(result, id=student.id, repo=redact(student.repo))


def _newer(new: StudentResult, old: StudentResult) -> StudentResult:
    if old.earned is not None and (new.status == "unreachable" or new.cause in _OUT_OF_REACH):
        review = [reason for reason in old.review if not reason.startswith(_STANDS)]
        return replace(old, review=(*review, _STANDS + new.message))
    score = old.earlier_score if old.score is None else old.score
    if new.auto_score is not None or score is None:
        return new
    return replace(new, earlier_score=score, review=(*new.review, f"An earlier run gave {score}."))
