"""From a check's outcome to what is stored and shown."""

from dataclasses import replace

from grader.assignments.base import Assignment
from grader.assignments.interface import Check
from grader.assignments.location import Program
from grader.assignments.trials import Outcome
from grader.results import CheckResult, mark

# Fixed words, since a program can put what it saw into anything that is quoted from its run.
_ON_A_HIDDEN_CASE = {
    "wrong-answer": "gives a wrong answer",
    "wrong-status": "exits with the wrong status",
    "no-output": "gives no answer",
    "crash": "crashes",
    "syntax-error": "has a syntax error",
    "missing-module": "imports a module that is not there",
    "needs-input": "asks for more input than there is",
    "cpu-limit": "takes too long",
    "wall-limit": "waits too long",
    "memory-limit": "uses too much memory",
    "process-limit": "starts too many processes",
    "disk-limit": "writes too much",
    "output-limit": "writes too much",
}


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
            message=f"On a hidden case, your program {_ON_A_HIDDEN_CASE.get(failure.cause, 'fails')}.",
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
