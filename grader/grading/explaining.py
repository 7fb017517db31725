"""From a check's outcome to what is stored and shown."""

from dataclasses import replace

from grader.assignments.base import Assignment
from grader.assignments.interface import Check
from grader.assignments.location import Program
from grader.assignments.trials import Outcome
from grader.results import CheckResult, mark


def explain(
    assignment: Assignment, program: Program, check: Check, points: float, outcome: Outcome
) -> CheckResult:
    result = CheckResult(
        id=check.id,
        status=outcome.status,
        points=mark(points) if outcome.status == "pass" else 0,
        max_points=mark(points),
        title=check.title,
        message=outcome.message,
        detail=outcome.detail,
    )
    failure, trial = outcome.failure, outcome.trial
    if failure is None:
        return result
    result = replace(result, cause=failure.cause, file=program.path)
    if trial and trial.case.hidden:
        return replace(
            result,
            message="Your program fails a hidden case.",
            hint="Think of inputs that the visible cases leave out.",
        )
    given = assignment.shown_input(trial.case) if trial else ""
    return replace(
        result,
        message=failure.text,
        hint=failure.hint,
        detail="\n\n".join(filter(None, [failure.detail, given])),
        file=failure.file or program.path,
        line=failure.line,
        command=assignment.command_line(program, trial.case) if trial else None,
        figure=assignment.illustrate(trial, outcome.finding or check.id) if trial else None,
    )
