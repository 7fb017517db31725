"""Wording an assertion that failed, whichever framework made it."""

from collections.abc import Sequence

from grader.api import Failure, Reason, Words, reason
from grader.text import one_line
from grader.text.differences import shared_length
from grader.toolchains.diagnostics.crashes import Place, error_report

_MOST_LINES = 30  # of the framework's account
_LONGEST_MESSAGE = 300
_LONGEST_VALUE = 200
_SHOWN_BEFORE_A_DIFFERENCE = 40


def failed_test(message: Words, account: str, places: Sequence[Place]) -> Failure:
    """`account` is all that the framework said."""
    return Failure(message, detail=error_report(_lines(account)[:_MOST_LINES], places))


def in_its_own_words(said: str) -> Reason:
    return reason("suite.failed", message=unwrapped(said) or reason("suite.bare-assertion"))


def with_values(expected: str, actual: str, note: str = "") -> Reason:
    """`note` is the test's own message."""
    expected, actual = told_apart(expected, actual)
    return reason("suite.failed-with-values", expected=expected, actual=actual, message=one_line(note))


def told_apart(first: str, second: str) -> tuple[str, str]:
    """Each on one line. Long ones begin near their first difference, or they would look the same."""
    is_long = max(len(first), len(second)) > _LONGEST_VALUE // 2
    start = max(shared_length(first, second) - _SHOWN_BEFORE_A_DIFFERENCE, 0) if is_long else 0
    left, right = ("…" * bool(start) + one_line(each[start:], _LONGEST_VALUE) for each in (first, second))
    return left, right


def unwrapped(text: str) -> str:
    """On one line. Spaces within a line are kept, as they may be what is wrong."""
    return one_line(" ".join(map(str.strip, _lines(text))), _LONGEST_MESSAGE)


def _lines(text: str) -> list[str]:
    return [line for line in text.expandtabs(4).splitlines() if line.strip()]
