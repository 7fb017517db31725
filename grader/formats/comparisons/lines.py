"""Comparing line by line, in the answer's order or in any."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from grader.api import Failure, Reason, Words, reason
from grader.formats.comparisons.leniency import CASE, LINE_ORDER, NUMBER, WHITESPACE, Leniency
from grader.formats.comparisons.line_pairs import MOST_SOUGHT, unpaired
from grader.reasons.snippets import side_by_side
from grader.text.binary import is_binary
from grader.text.differences import excerpt, shared_length

_LINE = re.compile(r"(.*)\n|(.+)")
_WORD, _WORD_OR_GAP = re.compile(r"\S+"), re.compile(r"\S+|\s+")
_LINES_SHOWN, _MOST_WEIGHED = 3, 1000


def by_lines(expected: str, actual: str, leniency: Leniency, subject: Words) -> Failure | None:
    """Line endings and trailing blanks are ignored, unless the answer is binary."""
    if expected != actual and "\0" not in expected and not is_binary(expected):
        expected, actual = with_plain_ends(expected), with_plain_ends(actual)
    return by_exact_lines(expected, actual, leniency, subject)


def by_trimmed_lines(expected: str, actual: str, leniency: Leniency, subject: Words) -> Failure | None:
    """White space before the first word is ignored too, as GitHub Classroom did."""
    return by_lines(expected.lstrip(), actual.lstrip(), leniency, subject)


def with_plain_ends(text: str) -> str:
    """Each line ends in one line feed with no blank before it, and the last line is not empty."""
    if "\r" in text:
        text = "\n".join(line.rstrip("\r \t") for line in text.split("\n")).replace("\r", "\n")
    if " \n" in text or "\t\n" in text:
        text = "\n".join(line.rstrip(" \t") for line in text.split("\n"))
    text = text.rstrip(" \t\n")
    return text and f"{text}\n"


def by_exact_lines(expected: str, actual: str, leniency: Leniency, subject: Words) -> Failure | None:
    if expected == actual:
        return None
    if LINE_ORDER in leniency.ignore:
        return _in_any_order(expected, actual, leniency, subject)
    if failure := _in_order(expected, actual, leniency, subject):
        return failure
    if WHITESPACE in leniency.ignore or expected.endswith("\n") == actual.endswith("\n"):
        return None
    if expected.endswith("\n"):
        return Failure(reason("compare.no-last-line-break", subject=subject))
    return Failure(reason("compare.last-line-break", subject=subject))


def _lines(text: str, leniency: Leniency, start: int = 0) -> Iterator[tuple[int, str]]:
    """Each line with its number. They come one at a time, since there may be millions."""
    for number, found in enumerate(_LINE.finditer(text, start), text.count("\n", 0, start) + 1):
        line = found[1] or found[2] or ""
        if WHITESPACE not in leniency.ignore or line.strip():
            yield number, line


def _past_equal_lines(expected: str, actual: str) -> int:
    return expected.rfind("\n", 0, shared_length(expected, actual)) + 1


def _in_order(expected: str, actual: str, leniency: Leniency, subject: Words) -> Failure | None:
    start = _past_equal_lines(expected, actual)
    for wanted, got in zip_longest(_lines(expected, leniency, start), _lines(actual, leniency, start)):
        if wanted is None or got is None:
            right, given = (sum(1 for _ in _lines(text, leniency)) for text in (expected, actual))
            code = "compare.too-many-lines" if got else "compare.too-few-lines"
            message = reason(code, subject=subject, given=given, right=right)
            return Failure(message, detail=side_by_side(wanted and wanted[1], got and got[1]))
        if not leniency.same(wanted[1], got[1]):
            starts = _first_that_counts(wanted[1], got[1], leniency)
            detail = side_by_side(wanted[1], got[1], starts=starts)
            return Failure(reason("compare.wrong-line", line=got[0], subject=subject), detail=detail)
    return None


def _first_that_counts(wanted: str, got: str, leniency: Leniency) -> tuple[int, int]:
    """Where in each line to look for the difference, past those that are forgiven."""
    pieces = _WORD if WHITESPACE in leniency.ignore else _WORD_OR_GAP
    starts = 0, 0
    for right, given in zip(pieces.finditer(wanted), pieces.finditer(got), strict=False):
        if not leniency.same(right[0], given[0]):
            left, other = _within_word(right[0], given[0], leniency)
            return right.start() + left, given.start() + other
        starts = right.end(), given.end()
    return starts


def _within_word(wanted: str, got: str, leniency: Leniency) -> tuple[int, int]:
    """The same within one word, which may be as long as a row of a CSV file."""
    starts = 0, 0
    if leniency.reads_numbers:
        for right, given in zip(NUMBER.finditer(wanted), NUMBER.finditer(got), strict=False):
            if not leniency.same(wanted[starts[0] : right.end()], got[starts[1] : given.end()]):
                break
            starts = right.end(), given.end()
    if CASE in leniency.ignore:
        shared = shared_length(
            [*map(str.casefold, wanted[starts[0] :])], [*map(str.casefold, got[starts[1] :])]
        )
        return starts[0] + shared, starts[1] + shared
    return starts


def _in_any_order(expected: str, actual: str, leniency: Leniency, subject: Words) -> Failure | None:
    # With a tolerance, equal lines cannot be skipped: one of them may be another line's only match.
    start = 0 if leniency.reads_numbers else _past_equal_lines(expected, actual)
    wanted, got = ([line for _, line in _lines(text, leniency, start)] for text in (expected, actual))
    missing, extra = unpaired(wanted, got, leniency)
    if not missing and not extra:
        return None
    faults = [reason("compare.missing-lines", count=len(missing))] if missing else []
    faults += [reason("compare.unexpected-lines", count=len(extra))] if extra else []
    if leniency.reads_numbers and len(missing) >= MOST_SOUGHT:
        faults = [reason("compare.many-missing-lines", count=MOST_SOUGHT)]
    if missing and extra:
        rows = [_beside_nearest(line, extra, leniency) for line in missing[:_LINES_SHOWN]]
    else:
        code = "compare.missing-row" if missing else "compare.unexpected-row"
        rows = [reason(code, line=excerpt(line)) for line in (missing or extra)[:_LINES_SHOWN]]
    message = reason("compare.any-order", subject=subject, faults=tuple(faults))
    return Failure(message, detail=reason("compare.rows", rows=tuple(rows)))


def _beside_nearest(missing: str, extra: list[str], leniency: Leniency) -> Reason:
    nearest = max(extra[:_MOST_WEIGHED], key=lambda line: shared_length(missing, line))
    starts = _first_that_counts(missing, nearest, leniency)
    return side_by_side(missing, nearest, "compare.missing-and-unexpected", starts)
