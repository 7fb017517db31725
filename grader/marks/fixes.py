"""Accepting a fix. What it adds to the mark is in `arithmetic`."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from grader.errors import InputError
from grader.marks.arithmetic import Mark
from grader.model.decisions import Decision, describe
from grader.model.points import legible
from grader.reasons import Reason, key_of, reason

FOUND = reason("slip.found")  # puts the student in the queue, unless a near miss has done so already


def problem_with_fix(cost: float, mark: Mark) -> str | None:
    """Why the fix that was found for this work cannot be accepted at that cost."""
    if (fix := mark.submission.fix) is None:
        return "no fix is known for this work. `grade fixes` searches for one"
    if mark.override:
        return "the score that staff gave counts in place of any fix. Undo that first"
    gain = legible(mark.gain_from(fix))
    if not gain:
        return "the fix gains nothing, since staff have given the points of its checks"
    if not 0 <= legible(cost) <= gain:
        return f"the fix gains {gain}, so its cost must be from 0 to {gain}"
    return None


def accepted(decision: Decision, mark: Mark, reasons: Collection[str]) -> Decision:
    """With a copy of the fix, so that it lasts. It answers only those of `reasons` that the fix mends."""
    fix = mark.submission.fix
    if fix is None or decision.commit != mark.submission.work:
        raise InputError("Other work has been graded since that fix was shown. Nothing was changed.")
    return replace(
        decision, fix=fix, reasons=tuple(key for key in (*fix.answers, key_of(FOUND)) if key in reasons)
    )


def about_fix(decision: Decision, mark: Mark, rival: Mark | None) -> Iterator[Reason]:
    """Why an accepted fix needs another look."""
    graded_by = mark.submission.graded_by
    if decision is mark.accepted:
        if decision.fix and graded_by and decision.fix.plan != graded_by.plan:
            yield reason("slip.assignment-changed", decision=describe(decision))
    elif not (mark.accepted or (rival and decision is rival.accepted)):
        yield reason("slip.work-changed", commit=str(decision.commit)[:7])
