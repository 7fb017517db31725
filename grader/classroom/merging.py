"""Joining this run's results with the earlier ones, so that no mark is lost."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader import marks
from grader.classroom.copies import is_about_copying
from grader.classroom.grading import Graded
from grader.classroom.renames import with_former_ids
from grader.course.roster import Student
from grader.judge.plan import Plan
from grader.judge.submission import ungraded
from grader.repos.address import redact
from grader.results import Results, StudentResult

NOT_YET = "not-graded-yet"

# Like an unreachable repository, these say nothing about the work that was graded before.
_OUT_OF_REACH = ("emptied", "damaged", "snapshot-damaged", "shallow", "no-default-branch")
_STANDS = "Not graded this time, so the earlier result stands. "


def merge(
    plan: Plan, roster: Sequence[Student], graded: Mapping[str, Graded], previous: Results | None
) -> tuple[list[StudentResult], list[StudentResult]]:
    """The roster's students, before any decision, and those who have left it."""
    earlier = {each.id: each for each in previous.former_students + previous.students} if previous else {}
    students = []
    for student in roster:
        stored, new = earlier.pop(student.id, None), graded.get(student.id)
        old = stored and marks.without_decisions(stored)
        result = _newer(new, old) if new and old else new.result if new else old or _not_yet(plan, student)
        students.append(replace(result, name=student.name, former_ids=old.former_ids if old else ()))
    former = [each for each in earlier.values() if each.cause != NOT_YET or each.automatic]
    return with_former_ids(
        students, former, {each.id for each in previous.students} if previous else ()
    ), former


def _not_yet(plan: Plan, student: Student) -> StudentResult:
    result = ungraded(plan, "needs-review", NOT_YET, "Not graded yet. Run the whole roster.")
    return replace(result, id=student.id, repo=redact(student.repo))


def _newer(graded: Graded, old: StudentResult) -> StudentResult:
    new = graded.result
    is_lost = graded.work_is_gone and new.status == "no-submission" and old.status != "no-submission"
    is_our_trouble = new.status in ("unreachable", "grader-error") or new.cause in _OUT_OF_REACH
    if old.earned is not None and (is_lost or is_our_trouble):
        review = [reason for reason in old.review if not reason.startswith(_STANDS)]
        return replace(old, review=tuple(dict.fromkeys([*review, _STANDS + new.message, *new.review])))
    if new.content_id == old.content_id:  # until the class has been compared again
        new = replace(new, review=(*new.review, *filter(is_about_copying, old.review)))
    score = old.earlier_score if old.score is None else old.score
    if new.auto_score is not None or score is None:
        return new
    return replace(new, earlier_score=score, review=(*new.review, f"An earlier run gave {score}."))
