"""Reading a maze file: one link a line, written `(5, 2), (6, 2)`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from grader.api import Reason, reason

Cell = tuple[int, int]
Link = tuple[Cell, Cell]

LARGEST_N = 30
EXAMPLE_LINE = "(5, 2), (6, 2)"
# Far more than the 899 lines of the largest maze; it bounds the work that one flooded file can cause.
MAX_LINES = 50_000

_WHOLE = rb"(0|-?[1-9]\d{0,8})"
_REQUIRED = re.compile(rb"\(%b, %b\), \(%b, %b\)" % ((_WHOLE,) * 4))
_NUMBER = re.compile(rb"(?:(?<![\w.)\]> -])-|(?<=, )-|(?<![\w.]))\d+(?:\.\d+)?")
_LONGEST_READABLE = 200


@dataclass(frozen=True)
class BadLine:
    number: int
    text: str
    link: Link | None  # what it means, if four whole numbers can be made out


@dataclass(frozen=True)
class MazeFile:
    links: list[Link]
    line_numbers: Sequence[int]  # of each link
    bad_lines: list[BadLine]


def format_link(link: Link) -> str:
    return f"{link[0]}, {link[1]}"


def read_maze(data: bytes) -> MazeFile:
    """Every link that can be made out, also from lines that are not in the required form."""
    with suppress(KeyError):
        usual = list(
            map(_usual_lines().__getitem__, _lines(data.replace(b"\r\n", b"\n") if b"\r" in data else data))
        )
        return MazeFile(usual, range(1, len(usual) + 1), [])
    links, line_numbers, bad_lines = [], [], []
    for number, line in enumerate(_lines(data), 1):
        link = _required(line) if len(line) < _LONGEST_READABLE else _required.__wrapped__(line)
        if link is None:
            link = _made_out(line)
            text = line[:_LONGEST_READABLE].rstrip().decode(errors="backslashreplace")
            bad_lines.append(BadLine(number, text, link))
        if link is not None:
            links.append(link)
            line_numbers.append(number)
    return MazeFile(links, line_numbers, bad_lines)


@lru_cache(maxsize=2)
def possible_links(n: int) -> list[Link]:
    """Every link of the grid, both ways round. The lookup tables share these objects, which is faster."""
    cells = {cell: cell for cell in product(range(n), range(n))}
    return [
        (cell, cells[other])
        for cell, (x, y) in cells.items()
        for other in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        if other in cells
    ]


@cache
def _usual_lines() -> dict[bytes, Link]:
    """Each line that a right maze can hold. There are only 3,480, and a lookup is faster than parsing."""
    return {b"(%d, %d), (%d, %d)" % (*link[0], *link[1]): link for link in possible_links(LARGEST_N)}


def _lines(data: bytes) -> list[bytes]:
    text = data.rstrip()
    return text.split(b"\n", MAX_LINES)[:MAX_LINES] if text else []


@lru_cache(maxsize=8192)
def _required(line: bytes) -> Link | None:
    found = _REQUIRED.fullmatch(line.rstrip(b" \t\r"))
    return None if found is None else ((int(found[1]), int(found[2])), (int(found[3]), int(found[4])))


def _made_out(line: bytes) -> Link | None:
    if len(line) > _LONGEST_READABLE:
        return None
    numbers = [float(number) for number in _NUMBER.findall(line)]
    if len(numbers) != 4 or not all(number.is_integer() for number in numbers):
        return None
    x, y, next_x, next_y = map(int, numbers)
    return (x, y), (next_x, next_y)


def a_maze(n: int) -> Reason:
    """As in "an 11 by 11 maze". The article goes by how the number is said."""
    begins_with_a_vowel = n in (11, 18) or str(n).startswith("8")
    return reason("maze.an-eleven-maze", n=n) if begins_with_a_vowel else reason("maze.a-maze", n=n)
