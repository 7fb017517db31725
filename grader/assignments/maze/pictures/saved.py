"""A maze file as a person saved it: in any usual encoding, and with n unknown."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence

from grader.assignments.maze.links import EXAMPLE_LINE, MAX_LINES, BadLine, Link, MazeFile, read_maze
from grader.errors import InputError
from grader.text import counted, one_line
from grader.text.encodings import decode

MAX_N = 100
MAX_BYTES = 500_000  # holds the largest maze even in UTF-16
TOO_LARGE = f"The file is larger than the limit of {MAX_BYTES // 1000} kB. A 30 by 30 maze takes 16 kB."
_NOT_TEXT = f"This is not a text file. A maze file has one link a line, like {EXAMPLE_LINE}."
_TOO_WIDE = f"The links need a grid larger than the limit of {MAX_N} by {MAX_N}."

_LINE_END = re.compile(r"\r{0,2}\n|\r")  # writing "\r\n" to a text file on Windows doubles the "\r"
_ODD_BLANK = re.compile(
    r" {2,}|^ |[^\S ]|[\u200b-\u200d]"
)  # in a quoted line these pass for one space, or none
_FILLED = 0.75  # links fill a grid if they cover this share of it, and this share of their cells is in it


def read_saved(data: bytes) -> MazeFile:
    """A line in the wrong form is refused, unless it is blank or its link can be made out."""
    if len(data) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    try:
        text = _LINE_END.sub("\n", decode(data, "The file").content).rstrip("\x1a")
    except InputError:
        raise InputError(_NOT_TEXT) from None
    if "\0" in text:
        raise InputError(_NOT_TEXT)
    if text.rstrip().count("\n") >= MAX_LINES:
        raise InputError(f"The file has more than the limit of {MAX_LINES:,} lines.")
    maze = read_maze(text.encode())
    if unreadable := [line for line in maze.bad_lines if line.link is None and line.text]:
        raise InputError(malformed(unreadable))
    return maze


def malformed(lines: Sequence[BadLine]) -> str:
    first = lines[0]
    found = f'reads "{one_line(first.text, 60)}"' if first.text else "is blank"
    others = f" {counted(len(lines) - 1, 'other line is', 'other lines are')} wrong too." if lines[1:] else ""
    unseen = f", with {_blank_name(blank[0])}" if (blank := _ODD_BLANK.search(first.text[:60])) else ""
    return f"Line {first.number} {found}{unseen}. Each line must have the form {EXAMPLE_LINE}.{others}"


def _blank_name(blank: str) -> str:
    if blank.strip(" "):
        return "a tab" if blank == "\t" else f"the character {unicodedata.name(blank, ascii(blank))}"
    return "a space at its start" if blank == " " else f"{len(blank)} spaces in a row"


def is_numbered_from_one(links: Sequence[Link]) -> bool:
    """Whether the links fill a grid whose x and y both begin at 1."""
    cells = {cell for link in links for cell in link}
    if not cells or (min(x for x, _ in cells), min(y for _, y in cells)) != (1, 1):
        return False
    return len(cells) >= _FILLED * max(map(max, cells)) ** 2


def likely_n(links: Sequence[Link]) -> int:
    """Guess n: the grid that the links mostly fill, or else the smallest that holds them all.

    So a link that leaves an otherwise full grid is shown as a fault, and does not enlarge the grid.
    """
    cells = {cell for link in links for cell in link if min(cell) >= 0}
    needs = sorted(max(cell) + 1 for cell in cells)  # the least n that holds each cell
    if not needs:
        return 1
    drawable = needs[: bisect_left(needs, MAX_N + 1)]
    if len(drawable) < len(needs) / 2:
        raise InputError(_TOO_WIDE)

    def held(n: int) -> int:
        return bisect_left(needs, n + 1)

    def misfits(n: int) -> int:
        return (n * n - held(n)) + (len(needs) - held(n))

    best = min(sorted(set(needs), reverse=True), key=misfits)
    n = best if held(best) >= _FILLED * max(best * best, len(drawable)) else drawable[-1]
    if n > MAX_N:
        raise InputError(_TOO_WIDE)
    return n
