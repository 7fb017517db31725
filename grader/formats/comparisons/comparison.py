"""The ways to compare an output with an answer, and `Comparison`: one way with an instructor's options."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from grader.api import Failure, Reason, Words, joined, reason
from grader.formats.comparisons.leniency import CASE, LINE_ORDER, WHITESPACE, Leniency
from grader.formats.comparisons.lines import by_exact_lines, by_lines, by_trimmed_lines, with_plain_ends
from grader.formats.comparisons.patterns import by_containing, by_pattern
from grader.formats.comparisons.tokens import by_tokens
from grader.reasons.snippets import bytes_side_by_side
from grader.text.binary import is_binary
from grader.text.differences import shared_length

LINES, EXACT, TOKENS, CONTAINS, REGEX = "lines", "exact", "tokens", "contains", "regex"
TRIMMED = "trimmed"


@dataclass(frozen=True)
class Way:
    # Takes the answer, the output, what may differ and the output's name. Returns None if the output passes.
    difference: Callable[[str, str, Leniency, Words], Failure | None]
    searches: bool = False  # the answer may stand anywhere in the output


WAYS = {
    LINES: Way(by_lines),
    TRIMMED: Way(by_trimmed_lines),
    EXACT: Way(by_exact_lines),
    TOKENS: Way(by_tokens),
    CONTAINS: Way(by_containing, searches=True),
    REGEX: Way(by_pattern, searches=True),
}

_LONGEST_RETRIED = 2**20  # characters; a hint takes three more comparisons, too slow for longer texts
_SHORT = 32  # characters; so few can be shown as escapes, even if they are not text
# The hint for an output that would pass if this were ignored too.
_IF_ONLY = {
    WHITESPACE: reason("compare.only-spacing"),
    CASE: reason("compare.only-case"),
    LINE_ORDER: reason("compare.only-order"),
}


@dataclass(frozen=True)
class Comparison(Leniency):
    compare: str = LINES

    @property
    def way(self) -> Way:
        return WAYS[self.compare]

    def same_line(self, wanted: str, got: str) -> bool:
        if self.compare in (LINES, TRIMMED):
            wanted, got = (with_plain_ends(line).removesuffix("\n") for line in (wanted, got))
        return self.same(wanted, got)

    def accepts(self, expected: str, actual: str) -> bool:
        return self.way.difference(expected, actual, self, "") is None

    def difference(self, expected: str, actual: str, subject: Words) -> Failure | None:
        """`subject` names the output, as in "your output"."""
        failure = self.way.difference(expected, actual, self, subject)
        if failure is None or failure.needs_review:
            return failure
        if not self.way.searches and any(
            len(each) > _SHORT and is_binary(each) for each in (expected, actual)
        ):
            failure = _in_bytes(as_bytes(expected), as_bytes(actual), subject)
        return replace(failure, hint=self._hint(expected, actual))

    def _hint(self, expected: str, actual: str) -> Reason:
        is_quick = max(len(expected), len(actual)) <= _LONGEST_RETRIED
        for more, hint in _IF_ONLY.items():
            if (
                is_quick
                and more not in self.ignore
                and replace(self, ignore=(*self.ignore, more)).accepts(expected, actual)
            ):
                return hint
        return joined(reason("compare.run-it"), self._leeway())

    def _leeway(self) -> Words:
        amount, percent = self.tolerance, 100 * (self.relative_tolerance or 0)
        if amount and percent:
            return reason("compare.either-tolerance", amount=amount, percent=percent)
        if percent:
            return reason("compare.relative-tolerance", percent=percent)
        return reason("compare.tolerance", amount=amount) if amount else ""


def _in_bytes(expected: bytes, actual: bytes, subject: Words) -> Failure:
    start = shared_length(expected, actual)
    message = reason("compare.wrong-byte", byte=start + 1, subject=subject)
    return Failure(message, detail=bytes_side_by_side(expected, actual, start))


def as_text(content: bytes) -> str:
    """Different bytes stay different, also where they are not UTF-8."""
    return content.decode(errors="surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
