"""Looking for a text or a pattern anywhere in the output."""

import marshal
import re
import subprocess
import sys

from grader.api import Failure, Reason, Words, reason
from grader.formats.comparisons.leniency import CASE, NUMBER, WHITESPACE, Leniency
from grader.formats.comparisons.lines import with_plain_ends
from grader.text.differences import excerpt

_DIGITS = re.compile(r"((?:(?<!\w)-)?\d+(?:\.\d+)?)", re.ASCII)
_EDGE = "\ud800"  # stands for a number, or marks its ends; no decoded output holds it
_LINES_SHOWN = 6

_SEARCH_SECONDS = 20
_SEARCH = "import marshal, re, sys; print(bool(re.search(*marshal.loads(sys.stdin.buffer.read()))))"


def by_containing(expected: str, actual: str, leniency: Leniency, subject: Words) -> Failure | None:
    def holds(sought: str, text: str) -> bool:
        wanted, got = leniency.plain(sought), leniency.plain(text)
        return _holds_nearly(wanted, got, leniency) if leniency.reads_numbers else _holds(wanted, got)

    # The answer's last line may stop in the middle of one of the output's, so its blanks count.
    whole_lines, line_break, rest = expected.rpartition("\n")
    sought = with_plain_ends(f"{whole_lines}{line_break}.").removesuffix(".\n") + rest
    if holds(expected, actual) or holds(sought, with_plain_ends(actual)):
        return None
    message = reason("compare.text-not-found", subject=subject)
    return Failure(message, detail=_shown("compare.expected-row", expected, actual))


def _holds(wanted: str, got: str) -> bool:
    """A number is found only whole: 175 does not hold 75."""
    return wanted in got and _EDGE.join(_DIGITS.split(wanted)) in _EDGE.join(_DIGITS.split(got))


def _holds_nearly(wanted: str, got: str, leniency: Leniency) -> bool:
    rights, givens = NUMBER.split(wanted), NUMBER.split(got)
    words, text, numbers = _EDGE.join(rights[::2]), _EDGE.join(givens[::2]), rights[1::2]
    before, last, place = 0, 0, text.find(words)
    while place >= 0:
        before += text.count(_EDGE, last, place)
        if all(leniency.same_number(right, givens[2 * n + 1]) for n, right in enumerate(numbers, before)):
            return True
        last, place = place, text.find(words, place + 1)
    return False


def by_pattern(expected: str, actual: str, leniency: Leniency, subject: Words) -> Failure | None:
    text = actual
    if WHITESPACE in leniency.ignore:
        text = "\n".join(" ".join(words) for words in map(str.split, actual.split("\n")) if words)
    # A search can take hours on an unlucky output, and `re` can only be stopped by ending its process. The
    # package `regex` has a timeout, but it would change marks: its \w, \b and braces match other texts.
    request = marshal.dumps((expected, text, re.IGNORECASE.value if CASE in leniency.ignore else 0))
    try:
        reply = subprocess.check_output(
            [sys.executable, "-IS", "-c", _SEARCH], input=request, timeout=_SEARCH_SECONDS
        )
    except subprocess.TimeoutExpired:
        return Failure(reason("compare.search-too-long", subject=subject), needs_review=True)
    if reply.strip() == b"True":
        return None
    message = reason("compare.pattern-not-found", subject=subject)
    return Failure(message, detail=_shown("compare.pattern-row", expected, actual))


def _shown(code: str, expected: str, actual: str) -> Reason:
    rows = *_first_lines(code, expected), *_first_lines("compare.yours-row", actual)
    return reason("compare.rows", rows=rows)


def _first_lines(code: str, text: str) -> list[Reason]:
    """`code` is that of the first row, which has the label."""
    lines = text.removesuffix("\n").split("\n", _LINES_SHOWN)
    return [
        reason(code, line=excerpt(lines[0])),
        *(reason("compare.further-row", line=excerpt(line)) for line in lines[1:_LINES_SHOWN]),
        *(reason("compare.rows-left-out", count=rest.count("\n") + 1) for rest in lines[_LINES_SHOWN:]),
    ]
