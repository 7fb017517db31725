"""Finds the closed pockets in which a walk would never end by itself."""

from array import array

from reference.simulator.matrix import MOST_ITEMS, OPEN_RUN, WALL, Matrix


def items_in_pocket(matrix: Matrix, entry: int) -> int | None:
    """The items within reach of `entry`, or None if he can leave from there or die trying.

    An exit or a hazard within reach settles it, and so does a visited cell, since he has left this
    matrix from there before. These are exactly the open cells whose byte is above 9.
    """
    if matrix.cells[entry] > MOST_ITEMS:
        return None
    unexplored = matrix.cells.copy()
    pending = array("I", [entry])
    items = 0
    while pending:
        place = pending.pop()
        if unexplored[place] == WALL:
            continue
        # Take the whole stretch of the row between two walls at once.
        first, end = unexplored.rfind(WALL, 0, place) + 1, unexplored.find(WALL, place)
        stretch = unexplored[first:end]
        if max(stretch) > MOST_ITEMS:
            return None
        items += sum(stretch)
        unexplored[first:end] = bytes([WALL]) * len(stretch)
        # The row below goes on top, which heads the search towards the exits.
        for shift in (-matrix.width, matrix.width):
            touching = OPEN_RUN.finditer(unexplored, first + shift - 1, end + shift + 1)
            pending.extend(run.start() for run in touching)
    return items
