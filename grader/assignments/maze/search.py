"""The quick pass that accepts a right maze: finding a depth-first search that would have made its links.

A class's mazes have millions of links, so here a cell is a number, and a list says which are unreached.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from grader.assignments.maze.links import LARGEST_N, Cell, Link, possible_links

Move = tuple[int, int]  # from one numbered cell to another beside it


class Numbering:
    """Cells as integers: neighbours differ by 1 in y, and by `stride` in x.

    A border of unused numbers surrounds the grid, so looking at a neighbour needs no bounds check.
    """

    def __init__(self, side: int) -> None:
        self.stride = side + 1
        numbers = {cell: self.number(cell) for cell in product(range(side), range(side))}
        self.moves = {link: (numbers[link[0]], numbers[link[1]]) for link in possible_links(side)}

    def number(self, cell: Cell) -> int:
        return (cell[0] + 1) * self.stride + cell[1]

    def grid(self, n: int) -> list[int]:
        """For each number, 1 if it is a cell of the n by n grid, and otherwise 0."""
        column = [1] * n + [0] * (self.stride - n)
        return [0] * self.stride + column * n + [0] * self.stride * (self.stride - n)


@dataclass(frozen=True)
class Traversal:
    """Moves in an order in which a search from the start can make them."""

    numbering: Numbering
    moves: Sequence[Move]
    as_written: bool = False  # the links are in this order, and this way round


def find_search(n: int, start: Cell, links: Sequence[Link]) -> Traversal | None:
    """None unless the links are a depth-first tree over the whole grid, and nothing more."""
    if len(links) != n * n - 1 or not 0 <= min(start) <= max(start) < n:
        return None
    numbering = _numbering(max(n, LARGEST_N))
    try:
        moves = list(map(numbering.moves.__getitem__, links))
    except KeyError:
        return None
    if _is_depth_first(n, start, numbering, moves):
        return Traversal(numbering, moves, as_written=True)
    moves = _in_order(n, start, numbering, moves)
    is_whole = len(moves) == len(links)
    return Traversal(numbering, moves) if is_whole and _is_depth_first(n, start, numbering, moves) else None


def search_along(n: int, start: Cell, links: Sequence[Link]) -> Traversal:
    """A walk of whichever links join side-by-side cells of the grid."""
    numbering = _numbering(max(n, LARGEST_N))
    return Traversal(numbering, _in_order(n, start, numbering, filter(None, map(numbering.moves.get, links))))


_numbering = lru_cache(maxsize=2)(Numbering)  # all the assignment's grids share one


def _is_depth_first(n: int, start: Cell, numbering: Numbering, moves: Sequence[Move]) -> bool:
    """Whether each move enters a new cell, and the walk turns back only where it has no way on."""
    unreached, stride, here = numbering.grid(n), numbering.stride, numbering.number(start)
    unreached[here] = 0
    path: list[int] = []
    for parent, child in moves:
        while here != parent:
            if unreached[here - 1] or unreached[here + 1] or unreached[here - stride]:
                return False
            if unreached[here + stride] or not path:
                return False
            here = path.pop()
        if not unreached[child]:
            return False
        unreached[child] = 0
        path.append(here)
        here = child
    return True


def _in_order(n: int, start: Cell, numbering: Numbering, moves: Iterable[Move]) -> list[Move]:
    """A tree's moves from the start, branch by branch. Which branch is first cannot change the verdict."""
    unreached, first = numbering.grid(n), numbering.number(start)
    linked: list[tuple[int, ...]] = [()] * len(unreached)
    for one, other in set(moves):
        linked[one] += (other,)
        linked[other] += (one,)
    unreached[first] = 0
    ordered, waiting = [], [(first, first)]
    while waiting:
        ordered.append(move := waiting.pop())
        here = move[1]
        for other in linked[here]:
            if unreached[other]:
                unreached[other] = 0
                waiting.append((here, other))
    return ordered[1:]
