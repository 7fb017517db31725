"""Comparing bytes with the reference: `identical`, `equivalent` or `different`."""

import hashlib
from collections.abc import Sequence

from grader.assignments.differences import first_difference
from grader.assignments.interface import Failure
from grader.assignments.kit import recorded_answers
from grader.assignments.maze.cases import COMPARED
from grader.assignments.trials import Outcome, Trial

_EXACT_HINT = (
    "This course asks for the reference's own choices: the order of the neighbours, how they are shuffled, "
    "and the seed's type. See the assignment's text."
)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def compare(trials: Sequence[Trial], *, exact: bool) -> tuple[str | None, Outcome]:
    """The label, and the outcome of the `reference` check."""
    written = [t for t in trials if t.case.name in COMPARED and t.case.origin == "fixed" and t.evidence]
    if not any(trial.evidence.name for trial in written):
        return None, Outcome("skip", message="There was no output to compare.")
    contents = [trial.evidence.content.replace(b"\r\n", b"\n") for trial in written]
    label, message, detail, trial = _label(written, contents)
    if exact and trial:
        return label, Outcome("fail", Failure(message, _EXACT_HINT, label or "not-identical", detail), trial)
    allowed = " That alone costs nothing: right programs can differ." if label == "different" else ""
    return label, Outcome("pass", message=message + allowed, detail=detail if label == "different" else "")


def _label(trials: list[Trial], contents: list[bytes]) -> tuple[str | None, str, str, Trial | None]:
    identical = "identical", "Your files are the reference's, byte for byte.", "", None
    if (digests := recorded_answers("maze")) is not None:
        for trial, content in zip(trials, contents, strict=True):
            if digest(content) != digests.get(trial.case.name):
                return None, "Your files are not the reference's, byte for byte.", "", trial
        return identical

    from grader.assignments.maze.solutions.expected import reference_output
    from grader.assignments.maze.solutions.free_choices import infer_choices

    for trial, content in zip(trials, contents, strict=True):
        if content != (expected := reference_output(trial.case.data)):
            number, lines = first_difference(_lines(expected), _lines(content))
            detail = f"line {number} for the arguments {' '.join(trial.case.args[:4])}\n{lines}"
            if choices := infer_choices([each.evidence for each in trials]):
                return (
                    "equivalent",
                    f"Your files are the reference's, given your own choices: {choices}.",
                    detail,
                    trial,
                )
            return "different", "Your files differ from the reference's.", detail, trial
    return identical


def _lines(content: bytes) -> list[str]:
    *whole, rest = content.decode(errors="replace").split("\n")
    return [*whole, f"{rest}  (no newline at the end)"] if rest else whole
