"""The key under a picture, and the badges that it explains."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from grader.assignments.maze.pictures.marks import CUT_OFF, CYCLE, Kind
from grader.assignments.maze.pictures.shapes import (
    FAINT,
    INK,
    MARGIN,
    PAPER,
    Discs,
    Labels,
    Point,
    Shape,
    Squares,
    Strokes,
)

_SIZE, _LINE, _LETTER = 13, 20, 6.1  # the font's size, its line, and a generous average letter


def badge(kind: Kind, centres: Sequence[Point], radius: int) -> Iterator[Shape]:
    size = radius * 4 // 3 + 1
    yield Discs(centres, radius, kind.colour)
    yield Labels([((x, y + round(size * 0.35)), kind.symbol) for x, y in centres], size, PAPER, bold=True)


def key(
    entries: Sequence[tuple[Kind | None, str]], width: int, top: int, flowing: bool
) -> tuple[list[Shape], int]:
    """The key's shapes, and the sheet's bottom. Short entries flow along a line; sentences each begin one."""
    shapes: list[Shape] = []
    x, y = MARGIN, top
    for kind, text in entries:
        needed = 22 + round(len(text) * _LETTER)
        if x > MARGIN and (not flowing or x + needed > width - MARGIN // 2):
            x, y = MARGIN, y + _LINE + 4
        lines = [text] if flowing else _wrapped(text, int((width - 2 * MARGIN - 10) / _LETTER))
        shapes += _swatch(kind, x + 8, y - 4)
        texts = [((x + 22, y + row * _LINE), line) for row, line in enumerate(lines)]
        shapes.append(Labels(texts, _SIZE, INK, centred=False))
        x, y = x + needed + 14, y + (len(lines) - 1) * _LINE
    return shapes, y + _LINE


def _wrapped(text: str, letters: int) -> list[str]:
    """Never inside a pair of coordinates."""
    glued = re.sub(r"(?<=\d), (?=-?\d+\))", ",\0", text)
    return [line.replace("\0", " ") for line in textwrap.wrap(glued, letters)]


def _swatch(kind: Kind | None, x: int, y: int) -> Iterator[Shape]:
    if kind is None:
        yield Discs([(x, y)], 2, FAINT)
    elif kind is CUT_OFF:
        yield Squares([(x - 7, y - 7)], 14, kind.colour)
    elif kind is CYCLE:
        ring = [(x - 6, y - 6), (x + 6, y - 6), (x + 6, y + 6), (x - 6, y + 6), (x - 6, y - 6)]
        yield Strokes([ring], kind.colour, 3)
    else:
        yield from badge(kind, [(x, y)], 8)
