"""Joining this run's results with the earlier ones and the overrides, so that no mark is lost."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader import marks
from grader.course.roster import Student
from grader.judge.plan import Plan
from grader.judge.submission import ungraded
from grader.repos.address import redact
from grader.results import Override, Results, StudentResult

NOT_YET = "not-graded-yet"


def merge(
    plan: Plan,
    roster: Sequence[Student],
    graded: Mapping[str, StudentResult],
    previous: Results | None,
    overrides: Mapping[str, Override] | None,
) -> tuple[list[StudentResult], list[StudentResult]]:
    """The roster's students, and those who have left it. With no file, overrides stay as they were."""
    earlier = {each.id: each for each in previous.former_students + previous.students} if previous else {}
    students = []
    for student in roster:
        old = earlier.pop(student.id, None)
        result = graded.get(student.id) or old or _not_yet(plan, student)
        if old and result is not old and result.auto_score is None:
            result = _remembering(result, old)
        standing = old.override if old else None
        override = standing if overrides is None else overrides.get(student.id)
        students.append(marks.with_override(replace(result, name=student.name), override))
    return students, [each for each in earlier.values() if each.cause != NOT_YET or each.override]


def _not_yet(plan: Plan, student: Student) -> StudentResult:
    result = ungraded(plan, "needs-review", NOT_YET, "Not graded yet. Run the whole roster.")
    return replace(result, id=student.id, repo=redact(student.repo))


def _remembering(result: StudentResult, old: StudentResult) -> StudentResult:
    score = old.earlier_score if old.auto_score is None else marks.after_penalty(old)
    if score is None:
        return result
    return replace(result, earlier_score=score, review=(*result.review, f"An earlier run gave {score}."))
