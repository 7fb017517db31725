"""Which boards are fair: those on which a game ends, however a student has read the rules.

Students choose their own neighbourhoods, teleports, entry cells and meanings of a win.
"""

from grader.assignments.labyrinth.board import HAZARD, WALL, Board, Matrix, Position, positions


def beside(position: Position) -> list[Position]:
    row, column = position
    return [(row, column + 1), (row + 1, column), (row, column - 1), (row - 1, column)]


def landmarks(size: int, start: Position) -> set[Position]:
    """The cells at which a program may enter or leave a matrix: two corners, and the start.

    The start may also be read as x and y, or counted from 1.
    """
    row, column = start
    starts = {(row, column), (column, row), (row - 1, column - 1), (column - 1, row - 1)}
    return starts | {(0, 0), (size - 1, size - 1)}


def is_connected(matrix: Matrix) -> bool:
    """Whether every open cell can be reached from every other, without moving diagonally."""
    unreached = {(row, column) for row, column in positions(len(matrix)) if matrix[row][column] != WALL}
    waiting = [unreached.pop()] if unreached else []
    while waiting:
        reached = unreached.intersection(beside(waiting.pop()))
        unreached -= reached
        waiting += reached
    return not unreached


def obstacle(board: Board) -> str | None:
    """Why a right program might never finish on this board. Every board must be clear of these."""
    row, column = board.start
    if board.size - 1 in board.start:
        return "the start is in the last row or column"
    for number, matrix in enumerate(board.matrices, 1):
        if matrix[row][column] == WALL:
            return f"the start is a wall in matrix {number}"
        if not is_connected(matrix):
            return f"walls cut off some cells of matrix {number}"
    return None


def is_fair(board: Board) -> bool:
    """The stricter test for the boards that we make up.

    Items give only so much life, so a hazard beside the start ends even a game that can never be won.
    """
    if not all(0 < each < board.size - 1 for each in board.start) or obstacle(board):
        return False
    return board.is_all("9") or all(
        any(matrix[row][column] == HAZARD for row, column in beside(board.start))
        and all(matrix[row][column] != WALL for row, column in landmarks(board.size, board.start))
        for matrix in board.matrices
    )
