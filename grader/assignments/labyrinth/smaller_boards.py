"""Smaller boards on which a fault may show as well."""

from collections.abc import Iterator
from dataclasses import replace

from grader.assignments.labyrinth.board import HAZARD, SMALLEST, WALL, Board, positions, with_cell
from grader.assignments.labyrinth.fairness import is_fair

_ITEMS = "123456789"
_SIMPLEST = Board((("000", "00*", "000"),))


def simpler(board: Board) -> Iterator[Board]:
    """The largest cuts come first. Each has fewer cells, or fewer that are not 0, so shrinking ends."""
    return (each for each in _candidates(board) if each != board and is_fair(each))


def _candidates(board: Board) -> Iterator[Board]:
    yield _SIMPLEST
    matrices = board.matrices
    if board.count > 1:
        yield from (replace(board, matrices=(matrix,)) for matrix in matrices)
        yield from (replace(board, matrices=matrices[:i] + matrices[i + 1 :]) for i in range(board.count))
    for size in range(SMALLEST, board.size):
        yield from _windows(board, size)
    for kind in (WALL, _ITEMS):
        to_zero = str.maketrans(kind, "0" * len(kind))
        yield replace(board, matrices=tuple(tuple(row.translate(to_zero) for row in m) for m in matrices))
    if board.is_all(HAZARD):
        return  # a board of only hazards is already the clearest example
    for index, matrix in enumerate(matrices):
        for position in positions(board.size):
            cleared = with_cell(matrix, position, "0")
            yield replace(board, matrices=(*matrices[:index], cleared, *matrices[index + 1 :]))


def _windows(board: Board, size: int) -> Iterator[Board]:
    """Every square part of the board. `simpler` drops those that do not hold the start."""
    for top, left in positions(board.size - size + 1):
        matrices = tuple(
            tuple(row[left : left + size] for row in m[top : top + size]) for m in board.matrices
        )
        yield Board(matrices, (board.start[0] - top, board.start[1] - left))
