"""Showing where two texts first differ, so that the difference can be seen."""

from collections.abc import Sequence
from itertools import takewhile, zip_longest
from operator import eq

from grader.text import one_line

_SIDES = ("expected", "yours")
_SHOWN_BEFORE, _SHOWN_WIDTH = 30, 80


def first_difference(
    expected: Sequence[str], actual: Sequence[str], labels: tuple[str, str] = _SIDES
) -> tuple[int, str]:
    """The line's number, and both versions of it. The sequences must differ."""
    number, (wanted, got) = next(
        (number, pair) for number, pair in enumerate(zip_longest(expected, actual), 1) if pair[0] != pair[1]
    )
    return number, side_by_side(wanted, got, labels)


def side_by_side(wanted: str | None, got: str | None, labels: tuple[str, str] = _SIDES) -> str:
    """Two lines, one above the other, from a little before the place where they differ."""
    start = max(0, sum(takewhile(bool, map(eq, wanted or "", got or ""))) - _SHOWN_BEFORE)
    only_blanks = (wanted or "").split() == (got or "").split()

    def shown(line: str | None) -> str:
        if line is None:
            return "(no more lines)"
        text = "…" * (start > 0) + one_line(line[start:], _SHOWN_WIDTH)
        return f'"{text}"' if only_blanks or not text else text

    width = max(map(len, labels))
    return f"{labels[0]:>{width}}: {shown(wanted)}\n{labels[1]:>{width}}: {shown(got)}"
