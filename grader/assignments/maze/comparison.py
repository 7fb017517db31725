"""Comparing bytes with the reference: `identical`, `equivalent` or `different`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.api import (
    Case,
    Failure,
    Judgement,
    Options,
    Pass,
    RightOutput,
    Skip,
    Trial,
    Words,
    first_difference,
    joined,
    reason,
)
from grader.assignments.maze.output import digest

_LARGEST_EXAMPLE = 30

_EXACT_HINT = reason("maze.hint-exact")


def compare(options: Options, trials: Sequence[Trial]) -> Judgement:
    trials = [trial for trial in trials if trial.case.origin == "fixed"]
    if not any(trial.reading.name for trial in trials):
        return Skip(reason("maze.nothing-to-compare"))
    difference = _by_bytes(trials) if options.answers is None else _by_digest(trials, options.answers)
    if difference is None:
        return Pass(reason("maze.identical"), label="identical")
    if options.exact:
        return difference
    if difference.cause == "different":
        allowed = joined(difference.words, reason("maze.difference-is-free"))
        return Pass(allowed, difference.detail, label=difference.label)
    return Pass(difference.words, label=difference.label)


def right_outputs(case: Case) -> list[RightOutput]:
    from grader.assignments.maze.solutions import reference_output

    return [RightOutput(case.data.output, reference_output(case.data))]


def one_right_maze(case: Case) -> list[RightOutput]:
    """An example for staff, if it is small enough to read. Right mazes differ, so no lines are compared."""
    outputs = right_outputs(case) if case.data.n <= _LARGEST_EXAMPLE else []
    return [replace(each, heading="One right maze") for each in outputs]


def _by_digest(trials: list[Trial], digests: Mapping[str, str]) -> Failure | None:
    for trial in trials:
        if digest(_content(trial)) != digests.get(trial.case.name):
            return trial.shows(Failure(reason("maze.not-identical"), _EXACT_HINT, "not-identical"))
    return None


def _by_bytes(trials: list[Trial]) -> Failure | None:
    from grader.assignments.maze.solutions import reference_output
    from grader.assignments.maze.solutions.free_choices import infer_choices

    for trial in trials:
        if _content(trial) != (expected := reference_output(trial.case.data)):
            number, lines = _first_difference(_lines(expected), _lines(_content(trial)))
            detail = reason("maze.first-difference", line=number, arguments=trial.case.args[:4], lines=lines)
            label, message = "different", reason("maze.different")
            if choices := infer_choices([each.reading for each in trials]):
                label, message = "equivalent", reason("maze.equivalent", choices=choices)
            return trial.shows(Failure(message, _EXACT_HINT, label, detail, label=label))
    return None


def _content(trial: Trial) -> bytes:
    content: bytes = trial.reading.content
    return content.replace(b"\r\n", b"\n")


def _lines(content: bytes) -> list[str]:
    return content.decode(errors="replace").removesuffix("\n").split("\n") if content else []


def _first_difference(expected: list[str], yours: list[str]) -> tuple[int, Words]:
    if expected == yours:
        return len(yours), reason("maze.no-last-newline", line=yours[-1])
    return first_difference(expected, yours)
