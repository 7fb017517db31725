"""Comparing line by line, in the answer's order or in any."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from grader.api import Failure
from grader.formats.comparisons.leniency import CASE, LINE_ORDER, NUMBER, WHITESPACE, Leniency
from grader.formats.comparisons.line_pairs import MOST_SOUGHT, unpaired
from grader.text import counted
from grader.text.binary import is_binary
from grader.text.differences import excerpt, shared_length, side_by_side

_LINE = re.compile(r"(.*)\n|(.+)")
_WORD, _WORD_OR_GAP = re.compile(r"\S+"), re.compile(r"\S+|\s+")
_LINES_SHOWN, _MOST_WEIGHED = 3, 1000


def by_lines(expected: str, actual: str, leniency: Leniency, subject: str) -> Failure | None:
    """How lines end does not matter. In an answer that is not text, it does."""
    if expected != actual and "\0" not in expected and not is_binary(expected):
        expected, actual = with_plain_ends(expected), with_plain_ends(actual)
    return by_exact_lines(expected, actual, leniency, subject)


def with_plain_ends(text: str) -> str:
    """Each line ends in one line feed with no blank before it, and the last line is not empty."""
    if "\r" in text:
        text = "\n".join(line.rstrip("\r \t") for line in text.split("\n")).replace("\r", "\n")
    if " \n" in text or "\t\n" in text:
        text = "\n".join(line.rstrip(" \t") for line in text.split("\n"))
    text = text.rstrip(" \t\n")
    return text and f"{text}\n"


def by_exact_lines(expected: str, actual: str, leniency: Leniency, subject: str) -> Failure | None:
    if expected == actual:
        return None
    if LINE_ORDER in leniency.ignore:
        return _in_any_order(expected, actual, leniency, subject)
    if failure := _in_order(expected, actual, leniency, subject):
        return failure
    if WHITESPACE in leniency.ignore or expected.endswith("\n") == actual.endswith("\n"):
        return None
    must = "must" if expected.endswith("\n") else "must not"
    return Failure(f"The last line of {subject} {must} end with a line break.")


def _lines(text: str, leniency: Leniency, start: int = 0) -> Iterator[tuple[int, str]]:
    """With their numbers, and one at a time, since there may be millions."""
    for number, found in enumerate(_LINE.finditer(text, start), text.count("\n", 0, start) + 1):
        line = found[1] or found[2] or ""
        if WHITESPACE not in leniency.ignore or line.strip():
            yield number, line


def _past_equal_lines(expected: str, actual: str) -> int:
    return expected.rfind("\n", 0, shared_length(expected, actual)) + 1


def _in_order(expected: str, actual: str, leniency: Leniency, subject: str) -> Failure | None:
    start = _past_equal_lines(expected, actual)
    for wanted, got in zip_longest(_lines(expected, leniency, start), _lines(actual, leniency, start)):
        if wanted is None or got is None:
            right, given = (sum(1 for _ in _lines(text, leniency)) for text in (expected, actual))
            return Failure(
                f"There are too {'many' if got else 'few'} lines in {subject}: {given:,}, not {right:,}.",
                detail=side_by_side(wanted and wanted[1], got and got[1]),
            )
        if not leniency.same(wanted[1], got[1]):
            starts = _first_that_counts(wanted[1], got[1], leniency)
            detail = side_by_side(wanted[1], got[1], starts=starts)
            return Failure(f"Line {got[0]:,} of {subject} is not as expected.", detail=detail)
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
    """A word can be long, as a row of a CSV file is."""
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


def _in_any_order(expected: str, actual: str, leniency: Leniency, subject: str) -> Failure | None:
    # With a tolerance, a line may be needed for another than its equal.
    start = 0 if leniency.reads_numbers else _past_equal_lines(expected, actual)
    wanted, got = ([line for _, line in _lines(text, leniency, start)] for text in (expected, actual))
    missing, extra = unpaired(wanted, got, leniency)
    faults = {label: lines for label, lines in (("missing", missing), ("unexpected", extra)) if lines}
    if not faults:
        return None
    counts = " and ".join(counted(len(lines), f"{label} line") for label, lines in faults.items())
    if leniency.reads_numbers and len(missing) >= MOST_SOUGHT:
        counts = f"{MOST_SOUGHT} or more missing lines"
    if missing and extra:
        shown = [_beside_nearest(line, extra, leniency) for line in missing[:_LINES_SHOWN]]
    else:
        shown = [
            f'{label:>10}: "{excerpt(line)}"' for label in faults for line in faults[label][:_LINES_SHOWN]
        ]
    message = f"The lines may come in any order, but {subject} has {counts}."
    return Failure(message, detail="\n".join(shown))


def _beside_nearest(missing: str, extra: list[str], leniency: Leniency) -> str:
    nearest = max(extra[:_MOST_WEIGHED], key=lambda line: shared_length(missing, line))
    starts = _first_that_counts(missing, nearest, leniency)
    return side_by_side(missing, nearest, ("missing", "unexpected"), starts)
