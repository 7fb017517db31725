"""A scene as shapes: the maze, its axes and marks, and below them a key."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from grader.assignments.maze.links import Cell
from grader.assignments.maze.pictures.scene import CUT_OFF, CYCLE, Kind, Marker, Scene
from grader.assignments.maze.pictures.shapes import Discs, Labels, Paper, Point, Shape, Squares, Strokes

_PAPER, _INK, _FAINT = "#ffffff", "#1e293b", "#64748b"
_TRAIL = "#d8e5f8"
_MARGIN = 44
_OVERSHOOT = 8  # how far past the border a link that leaves the grid is drawn
_SIZE, _LINE, _LETTER = 13, 20, 6.1  # the key's font size, its line, and a generous average letter


@dataclass(frozen=True)
class _Grid:
    n: int
    cell: int
    left: int
    top: int

    @property
    def side(self) -> int:
        return self.n * self.cell

    def corner(self, x: int, y: int) -> Point:
        return self.left + x * self.cell, self.top + y * self.cell

    def centre(self, cell: Cell) -> Point:
        """For a cell outside the grid, however far, a point just past the border."""
        x, y = (
            min(max(each * self.cell + self.cell // 2, -_OVERSHOOT), self.side + _OVERSHOOT) for each in cell
        )
        return self.left + x, self.top + y


def lay_out(scene: Scene, title: str = "", remarks: Sequence[str] = (), names: Sequence[str] = ()) -> Paper:
    """With a title the sheet stands alone: its key names each fault in full, and the remarks follow.

    `names` take the place of the key's own words.
    """
    cell = min(max(360 // scene.n, 20), 56) // 2 * 2
    width = max(scene.n * cell + 2 * _MARGIN, 460 if title else 260)
    grid = _Grid(scene.n, cell, left=(width - scene.n * cell) // 2, top=_MARGIN + (36 if title else 0))
    names = names or [mark.sentence if title else str(mark.kind.name) for mark in scene.marks]
    entries: list[tuple[Kind | None, str]] = [*zip((mark.kind for mark in scene.marks), names, strict=True)]
    entries += [(None, remark) for remark in remarks]
    legend, bottom = _key(entries, width, top=grid.top + grid.side + 34)
    heading = [Labels([((width // 2, 34), title)], 17, _INK, bold=True)] if title else []
    return Paper(
        width, bottom, str(scene.caption), _PAPER, [*heading, *_axes(grid), *_maze(scene, grid), *legend]
    )


def _axes(grid: _Grid) -> Iterator[Shape]:
    size = 10 if grid.cell < 26 else 12
    centres = [grid.centre((each, each)) for each in range(grid.n)]
    across = [((x, grid.top - 13), str(each)) for each, (x, _) in enumerate(centres)]
    down = [((grid.left - 19, y + size // 3), str(each)) for each, (_, y) in enumerate(centres)]
    yield Labels(across + down, size, _FAINT)
    x, y = centres[0]
    yield Labels([((x, grid.top - 28), "x"), ((grid.left - 34, y + 3), "y")], 12, _FAINT, bold=True)


def _maze(scene: Scene, grid: _Grid) -> Iterator[Shape]:
    for mark in scene.faults:
        if mark.kind is CUT_OFF:
            yield Squares([grid.corner(*cell) for cell in mark.cells], grid.cell, CUT_OFF.colour)
    yield Strokes(list(_trail(scene, grid)), _TRAIL, grid.cell // 5)
    yield Strokes(list(_walls(scene, grid)), _INK, 2 if grid.cell < 30 else 3)
    for mark in reversed(scene.faults):
        if mark.routes:
            routes = [_route(route, grid) for route in mark.routes]
            yield Strokes(routes, mark.kind.colour, max(4, grid.cell // 10))
    yield from _badges([mark for mark in scene.marks if mark.kind not in (CUT_OFF, CYCLE)], grid)


def _walls(scene: Scene, grid: _Grid) -> Iterator[list[Point]]:
    for line in range(scene.n + 1):
        for run in _runs(scene.wall_above(x, line) for x in range(scene.n)):
            yield [grid.corner(x, line) for x in run]
        for run in _runs(scene.wall_left(line, y) for y in range(scene.n)):
            yield [grid.corner(line, y) for y in run]


def _trail(scene: Scene, grid: _Grid) -> Iterator[list[Point]]:
    for line in range(scene.n):
        for run in _runs((x, line) in scene.open_right for x in range(scene.n)):
            yield [grid.centre((x, line)) for x in run]
        for run in _runs((line, y) in scene.open_down for y in range(scene.n)):
            yield [grid.centre((line, y)) for y in run]


def _runs(present: Iterable[bool]) -> Iterator[tuple[int, int]]:
    """Where each unbroken stretch begins and ends. One stroke for each keeps a picture small."""
    begin = 0
    for is_present, stretch in groupby(present):
        end = begin + len(list(stretch))
        if is_present:
            yield begin, end
        begin = end


def _route(cells: Sequence[Cell], grid: _Grid) -> list[Point]:
    """Steps are straight. Jumps are bowed, so that one along a row does not pass for a corridor."""
    points = [grid.centre(cells[0])]
    for here, there in pairwise(map(grid.centre, cells)):
        across, down = there[0] - here[0], there[1] - here[1]
        length = math.hypot(across, down)
        if length > grid.cell:
            for share in (step / 8 for step in range(1, 8)):
                bow = 1.6 * share * (1 - share) * grid.cell / length
                x = here[0] + share * across + bow * down
                y = here[1] + share * down - bow * across
                points.append((round(x), round(y)))
        points.append(there)
    return points


def _badges(marks: Sequence[Marker], grid: _Grid) -> Iterator[Shape]:
    """Badges that share a cell stand side by side in it."""
    kinds_in: dict[Cell, list[Kind]] = {}
    for mark in marks:
        for cell in mark.cells:
            kinds_in.setdefault(cell, []).append(mark.kind)
    radius = max(7, grid.cell // 4)
    for mark in reversed(marks):
        centres = []
        for cell in mark.cells:
            (x, y), kinds = grid.centre(cell), kinds_in[cell]
            place = 2 * kinds.index(mark.kind) + 1 - len(kinds)
            centres.append((x + place * grid.cell // (2 * len(kinds)), y))
        yield from _badge(mark.kind, centres, radius)


def _badge(kind: Kind, centres: Sequence[Point], radius: int) -> Iterator[Shape]:
    size = radius * 4 // 3 + 1
    yield Discs(centres, radius, kind.colour)
    yield Labels([((x, y + round(size * 0.35)), kind.symbol) for x, y in centres], size, _PAPER, bold=True)


def _key(entries: Sequence[tuple[Kind | None, str]], width: int, top: int) -> tuple[list[Shape], int]:
    """The key's shapes, and the sheet's bottom. Each entry begins a line, so a longer name fits."""
    shapes: list[Shape] = []
    y = top
    for kind, text in entries:
        lines = _wrapped(text, max(int((width - 2 * _MARGIN - 10) / _LETTER), 20))
        shapes += _swatch(kind, _MARGIN + 8, y - 4)
        texts = [((_MARGIN + 22, y + row * _LINE), line) for row, line in enumerate(lines)]
        shapes.append(Labels(texts, _SIZE, _INK, centred=False))
        y += len(lines) * _LINE + 4
    return shapes, y - 4


def _wrapped(text: str, letters: int) -> list[str]:
    """Never inside a pair of coordinates."""
    glued = re.sub(r"(?<=\d), (?=-?\d+\))", ",\0", text)
    return [line.replace("\0", " ") for line in textwrap.wrap(glued, letters)]


def _swatch(kind: Kind | None, x: int, y: int) -> Iterator[Shape]:
    if kind is None:
        yield Discs([(x, y)], 2, _FAINT)
    elif kind is CUT_OFF:
        yield Squares([(x - 7, y - 7)], 14, kind.colour)
    elif kind is CYCLE:
        ring = [(x - 6, y - 6), (x + 6, y - 6), (x + 6, y + 6), (x - 6, y + 6), (x - 6, y - 6)]
        yield Strokes([ring], kind.colour, 3)
    else:
        yield from _badge(kind, [(x, y)], 8)
