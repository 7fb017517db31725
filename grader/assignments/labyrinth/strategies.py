"""Fair boards, drawn by Hypothesis."""

from hypothesis import strategies as st

from grader.assignments.labyrinth.board import (
    HAZARD,
    SMALLEST,
    WALL,
    Board,
    Matrix,
    Position,
    positions,
    with_cell,
)
from grader.assignments.labyrinth.fairness import beside, is_connected, landmarks

_LARGEST, _MOST_MATRICES = 8, 4
# From gentle to deadly, so that games are both won and lost.
_MIXES = ("0123#", "0123456789*#", "012345**##", "01***#", "999*")


@st.composite
def boards(draw: st.DrawFn) -> Board:
    size = draw(st.integers(SMALLEST, _LARGEST))
    inner = st.integers(1, size - 2)
    start = draw(inner), draw(inner)
    matrices = _matrices(size, start, draw(st.sampled_from(_MIXES)))
    return Board(tuple(draw(st.lists(matrices, min_size=1, max_size=_MOST_MATRICES))), start)


@st.composite
def _matrices(draw: st.DrawFn, size: int, start: Position, mix: str) -> Matrix:
    hazard = draw(st.sampled_from(beside(start)))
    matrix = with_cell(("0" * size,) * size, hazard, HAZARD)
    kept_open = landmarks(size, start)
    for position, byte in zip(
        positions(size), draw(st.binary(min_size=size**2, max_size=size**2)), strict=True
    ):
        cell = mix[byte % len(mix)]
        if position == hazard or (position == start and not cell.isdigit()):
            continue
        changed = with_cell(matrix, position, cell)
        if cell != WALL or (position not in kept_open and is_connected(changed)):
            matrix = changed
    return matrix
