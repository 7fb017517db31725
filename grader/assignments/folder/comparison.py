"""Comparing an output with the answer, as strictly as the instructor asked."""

from dataclasses import dataclass, replace
from itertools import zip_longest

from grader.api import Failure
from grader.assignments.folder.lines import Line, unpaired
from grader.text import counted, one_line
from grader.text.differences import side_by_side

WHITESPACE, LINE_ORDER = "whitespace", "line-order"
_LINES_SHOWN = 3


@dataclass(frozen=True)
class Comparison:
    ignore: tuple[str, ...] = ()
    tolerance: float | None = None

    def difference(self, expected: bytes, actual: bytes, subject: str) -> Failure | None:
        """`subject` names the output, as in "your output"."""
        failure = self._difference(expected, actual, subject)
        return failure and replace(failure, hint=self._hint(expected, actual, subject))

    def _difference(self, expected: bytes, actual: bytes, subject: str) -> Failure | None:
        if expected == actual:
            return None
        wanted, got = self._lines(expected), self._lines(actual)
        if failure := (_in_any_order if LINE_ORDER in self.ignore else _in_order)(wanted, got, subject):
            return failure
        if self.ignore or expected.endswith(b"\n") == actual.endswith(b"\n"):
            return None
        must = "must" if expected.endswith(b"\n") else "must not"
        return Failure(f"The last line of {subject} {must} end with a line break.")

    def _lines(self, content: bytes) -> list[Line]:
        texts = content.decode(errors="surrogateescape").removesuffix("\n").split("\n") if content else []
        lines = [
            Line.read(number, text, self.tolerance, tidy=WHITESPACE in self.ignore)
            for number, text in enumerate(texts, 1)
        ]
        return [line for line in lines if line.text.strip() or WHITESPACE not in self.ignore]

    def _hint(self, expected: bytes, actual: bytes, subject: str) -> str:
        for leniency, hint in (
            (WHITESPACE, "Only spaces or line breaks differ, and here they count."),
            (LINE_ORDER, "The lines are right, but their order is not."),
        ):
            if not replace(self, ignore=(*self.ignore, leniency))._difference(expected, actual, subject):
                return hint
        leeway = f" A number may be off by {self.tolerance:g}." if self.tolerance else ""
        return f"Run the command yourself, and compare. Send debugging output to standard error.{leeway}"


def _in_order(expected: list[Line], actual: list[Line], subject: str) -> Failure | None:
    for wanted, got in zip_longest(expected, actual):
        if got is None:
            message = f"There are too few lines in {subject}: {len(actual):,}, not {len(expected):,}."
        elif wanted is None:
            message = f"There are too many lines in {subject}: {len(actual):,}, not {len(expected):,}."
        elif not wanted.matches(got):
            message = f"Line {got.number:,} of {subject} is not as expected."
        else:
            continue
        return Failure(
            message, detail=side_by_side(wanted.text if wanted else None, got.text if got else None)
        )
    return None


def _in_any_order(expected: list[Line], actual: list[Line], subject: str) -> Failure | None:
    missing, extra = unpaired(expected, actual)
    faults = {label: lines for label, lines in (("missing", missing), ("unexpected", extra)) if lines}
    if not faults:
        return None
    counts = " and ".join(counted(len(lines), f"{label} line") for label, lines in faults.items())
    shown = (
        f'{label:>10}: "{one_line(line.text, 80)}"'
        for label, lines in faults.items()
        for line in lines[:_LINES_SHOWN]
    )
    return Failure(f"The lines may come in any order, but {subject} has {counts}.", detail="\n".join(shown))
