"""A scene in characters, with no colour codes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from grader.assignments.maze.links import Cell
from grader.assignments.maze.pictures.scene import Scene

# Indexed by the walls that meet: 1 up, 2 down, 4 left, 8 right. A wall's free end is a full stroke, because
# many console fonts lack the half strokes.
_CORNERS = " │││─┘┐┤─└┌├─┴┬┼"
_MARGIN = 4


def to_text(scene: Scene, names: Sequence[str]) -> str:
    """The grid and its key, narrow enough to be indented in an 80-column report."""
    entries = [f"{mark.kind.symbol} {name}" for mark, name in zip(scene.marks, names, strict=True)]
    key = [" " * _MARGIN + "   ".join(entries[first : first + 3]) for first in range(0, len(entries), 3)]
    return "\n".join([*grid_lines(scene, columns=76), *key])


def grid_lines(scene: Scene, columns: int) -> list[str]:
    """The cells are as wide as `columns` allows, and never too narrow for a symbol."""
    room = max(1, min(3, (columns - _MARGIN - 1) // scene.n - 1))
    symbols: dict[Cell, str] = defaultdict(str)
    for mark in scene.marks:
        for cell in mark.cells:
            symbols[cell] += mark.kind.symbol

    lines = list(_x_axis(scene.n, room))
    for y in range(scene.n):
        lines.append(("y " if y == 0 else "").rjust(_MARGIN) + _walls_above(scene, y, room))
        lines.append(f"{y} ".rjust(_MARGIN) + _cells(scene, y, room, symbols))
    lines.append(" " * _MARGIN + _walls_above(scene, scene.n, room))
    return [line.rstrip() for line in lines]


def _x_axis(n: int, room: int) -> Iterator[str]:
    labels = [str(x) for x in range(n)]
    if len(labels[-1]) > room:  # the tens stand above the units
        yield " " * (_MARGIN + 1) + " ".join(label[:-1] or " " for label in labels)
        labels = [label[-1] for label in labels]
    yield "x ".rjust(_MARGIN + 1) + " ".join(label.center(room) for label in labels)


def _walls_above(scene: Scene, y: int, room: int) -> str:
    pieces, left = [], False
    for x in range(scene.n + 1):
        up, down, right = scene.wall_left(x, y - 1), scene.wall_left(x, y), scene.wall_above(x, y)
        pieces.append(_CORNERS[up + 2 * down + 4 * left + 8 * right] + ("─" if right else " ") * room)
        left = right
    return "".join(pieces)


def _cells(scene: Scene, y: int, room: int, symbols: Mapping[Cell, str]) -> str:
    return "".join(
        ("│" if scene.wall_left(x, y) else " ") + symbols.get((x, y), "")[:room].center(room)
        for x in range(scene.n + 1)
    )
