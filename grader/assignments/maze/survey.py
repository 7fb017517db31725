"""The facts about a list of links on an n by n grid.

One linear pass settles whether a maze is right. networkx is loaded only to explain a wrong one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING

from grader.assignments.maze.links import Cell, Link

if TYPE_CHECKING:
    import networkx as nx

_UNREACHED = -1


@dataclass(frozen=True)
class Survey:
    n: int
    start: Cell
    links: Sequence[Link]
    strays: list[int]  # positions in `links` of those that jump, or leave the grid
    repeats: list[int]  # positions of those seen before, either way round
    reached: int  # cells that the links lead to from the start, jumps included
    is_tree: bool  # the reached cells hang together by single steps, with no cycle
    # In such a tree, side-by-side cells of which neither is the other's ancestor: it is not depth first.
    crossing: Link | None

    def inside(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.n and 0 <= cell[1] < self.n

    def cut_off(self) -> list[Cell]:
        import networkx as nx

        graph = self._graph()
        return sorted(set(graph) - nx.node_connected_component(graph, self.start))

    def pieces(self) -> int:
        import networkx as nx

        return nx.number_connected_components(self._graph())

    def cycle(self) -> list[Cell]:
        """The cells of the shortest cycle in a basis, or none."""
        import networkx as nx

        return min(nx.cycle_basis(self._graph()), key=len, default=[])

    def _graph(self) -> "nx.Graph[Cell]":
        import networkx as nx

        graph: nx.Graph[Cell] = nx.Graph()
        graph.add_nodes_from(product(range(self.n), range(self.n)))
        graph.add_edges_from((a, b) for a, b in self.links if a != b and self.inside(a) and self.inside(b))
        return graph


def survey(n: int, start: Cell, links: Sequence[Link]) -> Survey:
    if _is_a_search_in_order(n, start, links):
        return Survey(n, start, links, [], [], n * n, is_tree=True, crossing=None)
    return _survey_any_order(n, start, links)


def _is_a_search_in_order(n: int, start: Cell, links: Sequence[Link]) -> bool:
    """Most right programs write each link as they follow it, and that is three times quicker to check."""
    if len(links) != n * n - 1:
        return False
    beside = _neighbours(n)
    unreached, path = set(beside) - {start}, [start]
    for parent, child in links:
        while path[-1] != parent:
            if not unreached.isdisjoint(beside.get(path.pop(), ())) or not path:
                return False
        if child not in unreached or child not in beside.get(parent, ()):
            return False
        unreached.remove(child)
        path.append(child)
    return True


@lru_cache(maxsize=32)
def _neighbours(n: int) -> dict[Cell, frozenset[Cell]]:
    cells = product(range(n), repeat=2)
    return {(x, y): frozenset([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]) for x, y in cells}


def _survey_any_order(n: int, start: Cell, links: Sequence[Link]) -> Survey:
    # Cell (x, y) is number x * n + y: lists of numbers are several times quicker than dicts of pairs.
    joined: list[list[int]] = [[] for _ in range(n * n)]
    strays, repeats, jumpers = [], [], []
    outside: set[frozenset[Cell]] = set()
    for position, ((x, y), (next_x, next_y)) in enumerate(links):
        if not (0 <= x < n and 0 <= y < n and 0 <= next_x < n and 0 <= next_y < n):
            strays.append(position)
            if (ends := frozenset(links[position])) in outside:
                repeats.append(position)
            outside.add(ends)
            continue
        here, there = x * n + y, next_x * n + next_y
        if abs(x - next_x) + abs(y - next_y) != 1:
            strays.append(position)
            jumpers.append(here)
        if there in joined[here]:
            repeats.append(position)
        else:
            joined[here].append(there)
            joined[there].append(here)

    order, parent = _walk(joined, start[0] * n + start[1])
    link_ends = sum(len(joined[cell]) for cell in order)
    is_tree = link_ends == 2 * (len(order) - 1) and all(parent[cell] == _UNREACHED for cell in jumpers)
    crossing = _crossing(n, order, parent) if is_tree else None
    return Survey(n, start, links, strays, repeats, len(order), is_tree, crossing)


def _walk(joined: list[list[int]], root: int) -> tuple[list[int], list[int]]:
    """The reached cells and their parents. In a tree, each cell is followed at once by its descendants."""
    parent = [_UNREACHED] * len(joined)
    parent[root] = root
    order, waiting = [], [root]
    while waiting:
        cell = waiting.pop()
        order.append(cell)
        for other in joined[cell]:
            if parent[other] == _UNREACHED:
                parent[other] = cell
                waiting.append(other)
    return order, parent


def _crossing(n: int, order: list[int], parent: list[int]) -> Link | None:
    # A cell's subtree fills the places first[cell] to last[cell] of `order`. Two cells are unrelated when
    # their spans do not meet; an unreached cell spans everything, and so meets all.
    first, last = [0] * (n * n), [n * n] * (n * n)
    for place, cell in enumerate(order):
        first[cell] = last[cell] = place
    for cell in reversed(order):
        if last[cell] > last[parent[cell]]:
            last[parent[cell]] = last[cell]
    for step in (1, n):
        for cell in range(n * n - step):
            other = cell + step
            if (last[cell] < first[other] or last[other] < first[cell]) and (step == n or other % n):
                return divmod(cell, n), divmod(other, n)
    return None
