"""The ways to compare, and one of them as an instructor has set it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from grader.api import Failure
from grader.formats.comparisons.leniency import CASE, LINE_ORDER, WHITESPACE, Leniency
from grader.formats.comparisons.lines import by_exact_lines, by_lines, with_plain_ends
from grader.formats.comparisons.patterns import by_containing, by_pattern
from grader.formats.comparisons.tokens import by_tokens
from grader.text.binary import is_binary
from grader.text.differences import bytes_side_by_side, shared_length

LINES, EXACT, TOKENS, CONTAINS, REGEX = "lines", "exact", "tokens", "contains", "regex"


@dataclass(frozen=True)
class Way:
    # From the answer, the output, what may differ and the output's name.
    difference: Callable[[str, str, Leniency, str], Failure | None]
    searches: bool = False  # the answer may stand anywhere in the output


WAYS = {
    LINES: Way(by_lines),
    EXACT: Way(by_exact_lines),
    TOKENS: Way(by_tokens),
    CONTAINS: Way(by_containing, searches=True),
    REGEX: Way(by_pattern, searches=True),
}

_LONGEST_RETRIED = 2**20  # characters; a hint is not worth comparing more three times over
_SHORT = 32  # characters; so few can be shown as escapes, even if they are not text
_IF_ONLY = {
    WHITESPACE: "Only spaces or line breaks differ, and here they count.",
    CASE: "Only capital and small letters differ, and here they count.",
    LINE_ORDER: "The lines are right, but their order is not.",
}


@dataclass(frozen=True)
class Comparison(Leniency):
    compare: str = LINES

    @property
    def way(self) -> Way:
        return WAYS[self.compare]

    def same_line(self, wanted: str, got: str) -> bool:
        if self.compare == LINES:
            wanted, got = (with_plain_ends(line).removesuffix("\n") for line in (wanted, got))
        return self.same(wanted, got)

    def accepts(self, expected: str, actual: str) -> bool:
        return self.way.difference(expected, actual, self, "") is None

    def difference(self, expected: str, actual: str, subject: str) -> Failure | None:
        """`subject` names the output, as in "your output"."""
        failure = self.way.difference(expected, actual, self, subject)
        if failure is None or failure.needs_review:
            return failure
        if not self.way.searches and any(
            len(each) > _SHORT and is_binary(each) for each in (expected, actual)
        ):
            failure = _in_bytes(as_bytes(expected), as_bytes(actual), subject)
        return replace(failure, hint=self._hint(expected, actual))

    def _hint(self, expected: str, actual: str) -> str:
        is_quick = max(len(expected), len(actual)) <= _LONGEST_RETRIED
        for more, hint in _IF_ONLY.items():
            if (
                is_quick
                and more not in self.ignore
                and replace(self, ignore=(*self.ignore, more)).accepts(expected, actual)
            ):
                return hint
        amounts = [f"{self.tolerance:g}"] if self.tolerance else []
        amounts += [f"{100 * self.relative_tolerance:g}%"] if self.relative_tolerance else []
        leeway = f" A number may be off by {' or by '.join(amounts)}." if amounts else ""
        return f"Run the command yourself, and compare.{leeway}"


def _in_bytes(expected: bytes, actual: bytes, subject: str) -> Failure:
    start = shared_length(expected, actual)
    message = f"From byte {start + 1:,} on, {subject} is not as expected."
    return Failure(message, detail=bytes_side_by_side(expected, actual, start))


def as_text(content: bytes) -> str:
    """Different bytes stay different, also where they are not UTF-8."""
    return content.decode(errors="surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
