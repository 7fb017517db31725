"""A maze program that ends badly: whether its maze still counts, and what the student is told."""

from collections.abc import Sequence
from dataclasses import replace

from grader.api import Case, Failure, Run, Trial, check, reason
from grader.assignments.maze.arguments import is_ordinary
from grader.assignments.maze.checks import stopped_at_dead_end
from grader.assignments.maze.output import read_output

_LEFT_FOR_A_PERSON = ("needs-input", "needs-screen")  # these usually follow the finished work


def is_whole(case: Case, run: Run, crash: Failure) -> bool:
    """Whether the file holds all that the program meant to write, right or wrong."""
    output = read_output(case, run)
    links, missing = output.file.links, output.arguments.n**2 - 1 - len(output.file.links)
    was_cut = bool(output.file.bad_lines) and output.file.bad_lines[-1].link is None
    if output.name is None or (was_cut and not output.content.endswith(b"\n")):
        return False
    if missing <= 0 or (links and crash.cause in _LEFT_FOR_A_PERSON):
        return True
    # A program that exits by itself may have given up halfway, or have one of the usual faults.
    return _exits_by_itself(crash) and (missing == 1 or stopped_at_dead_end(output.survey))


@check(10, reason("title.runs"), when=is_ordinary, basic=True, many=True, crashes=True)
def runs(trials: Sequence[Trial]) -> list[Failure]:
    return [trial.shows(_explained(trial, trial.crash)) for trial in trials if trial.crash]


def is_one_fault(crash: Failure, other: Failure) -> bool:
    """Whether two crashes are one bug: the same error on the same line, two overflows, or two exits."""
    if _exits_by_itself(crash) and _exits_by_itself(other):
        return True
    return other.kind == crash.kind and (other.line == crash.line or other.variety == "RecursionError")


def _exits_by_itself(crash: Failure) -> bool:
    return crash.variety.startswith("status")


def _explained(trial: Trial, crash: Failure) -> Failure:
    arguments = trial.case.data
    if trial.answered:
        hint = crash.hint
        if crash.cause == "needs-input":
            hint = reason("maze.hint-waits-for-key")
        elif _exits_by_itself(crash):
            hint = reason("maze.hint-exit-status")
        return replace(crash, message=reason("maze.written-before-crash", crash=crash.words), hint=hint)
    if crash.variety == "RecursionError":  # how deep a search goes depends on the seed
        message = reason("maze.seed-of-crash", crash=crash.words, seed=arguments.seed, n=arguments.n)
        return replace(crash, message=message)
    if crash.cause == "crash" and arguments.output in trial.run.files:
        return replace(
            crash, message=reason("maze.left-unfinished", crash=crash.words, file=arguments.output)
        )
    return crash
