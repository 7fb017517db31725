"""Grading one submission: a function of plain values, so that any process or machine can do it."""

import traceback
from collections.abc import Callable
from dataclasses import replace

from grader.assignments.base import BUILDS, LOCATION
from grader.assignments.interface import Failure
from grader.assignments.location import Program
from grader.assignments.trials import PASSED, Conclusion, Outcome
from grader.errors import GraderError, InputError
from grader.judge.building import build, require_tools
from grader.judge.confirming import Examination, examine, on_a_trusted_path
from grader.judge.explaining import explain
from grader.judge.fingerprint import fingerprint
from grader.judge.plan import Plan
from grader.judge.runner import Runner
from grader.judge.schedule import Progress
from grader.results import StudentResult, StudentStatus, mark
from grader.text import counted, one_line
from grader.tree import Omission, Tree

Examiner = Callable[[Runner], Examination]

NO_PROGRAM = "no-program"

_LEFT_OUT: dict[Omission, str] = {
    "too-large": "is larger than the limit for one file",
    "outside-link": "is a link that leads out of the repository",
    "submodule": "is a submodule, and submodules are not fetched",
    "unsafe-path": "has a name that cannot be used safely",
    "unreadable": "cannot be read",
}
_LISTED = 5


def grade_submission(
    plan: Plan, tree: Tree, chosen: str | None = None, examiner: Examiner = examine
) -> StudentResult:
    """Never raises: a fault of ours is a result with no score."""
    try:
        return _grade(plan, tree, chosen, examiner)
    except Exception as error:
        return our_fault(plan, error)


def ungraded(plan: Plan, status: StudentStatus, cause: str, message: str) -> StudentResult:
    score = 0 if status == "no-submission" else None
    return StudentResult(
        status=status, cause=cause, message=message, score=score, auto_score=score, max_score=plan.max_score
    )


def our_fault(plan: Plan, error: BaseException) -> StudentResult:
    if isinstance(error, GraderError):
        cause = "assignment" if isinstance(error, InputError) else "machine"
        return ungraded(plan, "grader-error", cause, str(error))
    place = "".join(
        f" at {frame.name}, line {frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)[-1:]
    )
    message = f"The grader failed{place}: {type(error).__name__}: {one_line(str(error), 300)}"
    return ungraded(plan, "grader-error", "internal", message)


def _grade(plan: Plan, tree: Tree, chosen: str | None, examiner: Examiner) -> StudentResult:
    assignment = plan.assignment
    program = assignment.locate(tree, chosen)
    if (program is None or program.misplaced) and (
        blocked := _out_of_reach(plan, tree, anywhere=program is None)
    ):
        return blocked
    if program is None:
        return ungraded(plan, "no-submission", NO_PROGRAM, f"No program was found. {assignment.where()}")
    require_tools(plan, program, tree)
    built = build(plan, program, tree)
    if isinstance(built, Failure):
        unbuilt = Outcome("skip", message="This is judged once the program builds.")
        outcomes = {check.id: unbuilt for check in assignment.checks} | {BUILDS: Outcome("fail", built)}
        examination = Examination(Conclusion(outcomes), Progress())
    else:
        examination = on_a_trusted_path(plan, program, built, examiner)
        examination.conclusion.outcomes[BUILDS] = PASSED
    examination.conclusion.outcomes[LOCATION] = (
        Outcome("fail", program.misplaced) if program.misplaced else PASSED
    )
    result = replace(_marked(plan, program, examination), fingerprint=fingerprint(tree, program))
    if tree.left_out and result.score != result.max_score:
        omissions = " ".join(
            f"{one_line(path)} {_LEFT_OUT[why]}." for path, why in sorted(tree.left_out.items())[:_LISTED]
        )
        remark = f"Some files were left out, which may be why a check failed. {omissions}"
        return replace(result, review=(*result.review, remark), notes=(*result.notes, remark))
    return result


def _out_of_reach(plan: Plan, tree: Tree, *, anywhere: bool) -> StudentResult | None:
    """The work may well be there, in something that we do not read. That is no 0."""
    expected = plan.assignment.program
    for path, why in sorted(tree.left_out.items()):
        could_hold_it = why == "submodule" or path.endswith(expected.rpartition("/")[2])
        if f"{expected}/".startswith(f"{path}/") or (anywhere and could_hold_it):
            return ungraded(plan, "needs-review", why, f"{one_line(path)} {_LEFT_OUT[why]}.")
    return None


def _marked(plan: Plan, program: Program, examination: Examination) -> StudentResult:
    assignment, conclusion, progress = plan.assignment, examination.conclusion, examination.progress
    outcomes = conclusion.outcomes
    score = mark(sum(points for check, points in plan.points.items() if outcomes[check].status == "pass"))
    result = StudentResult(
        score=score,
        auto_score=score,
        max_score=plan.max_score,
        review=(*conclusion.review, *_about_dropped(plan, program, progress)),
        reference=conclusion.reference,
        cases_run=len(progress.trials),
        program=program.path,
        checks=tuple(
            explain(assignment, program, check, plan.points[check.id], outcomes[check.id])
            for check in assignment.checks
        ),
        figure=assignment.illustrate(conclusion.showpiece, None) if conclusion.showpiece else None,
    )
    if program.misplaced and plan.settings.misplaced == "zero":
        note = f"This course gives 0 for a program in the wrong place. Its checks come to {score}."
        return replace(result, score=0, auto_score=0, cause="misplaced", notes=(note,))
    for failure in (outcome.failure for outcome in outcomes.values()):
        if failure and failure.needs_review:
            return replace(
                result,
                status="needs-review",
                cause=failure.cause,
                message=failure.text,
                score=None,
                auto_score=None,
            )
    return result


def _about_dropped(plan: Plan, program: Program, progress: Progress) -> list[str]:
    if not progress.dropped:
        return []
    listed = "; ".join(
        one_line(plan.assignment.command_line(program, case), 80) for case in progress.dropped[:_LISTED]
    )
    return [
        f"Slow: after its budget of {plan.settings.budget:g} s, "
        f"{counted(len(progress.dropped), 'generated case')} "
        f"went untried, at no cost in points. The smallest: {listed}."
    ]
