"""The tree properties of a list of links on an n by n grid, stated in networkx.

A quick pass accepts right mazes without loading networkx. It never rejects: every maze that loses a point
has been judged by `by_networkx`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from grader.assignments.maze.links import Cell, Link
from grader.assignments.maze.search import Traversal, find_search

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class MazeSurvey:
    n: int
    start: Cell
    links: Sequence[Link]
    strays: list[int]  # positions in `links` of those that jump, or leave the grid
    repeats: list[int]  # positions of those seen before, either way round
    reached: int  # cells that the links lead to from the start, jumps included
    is_tree: bool  # the reached cells hang together by single steps, with no cycle
    # In such a tree, side-by-side cells of which neither is the other's ancestor: it is not depth first.
    crossing: Link | None
    search: Traversal | None = field(default=None, compare=False)  # if the quick pass accepted it

    def inside(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.n and 0 <= cell[1] < self.n

    def cut_off(self) -> list[Cell]:
        import networkx as nx

        graph = _graph(self.n, self.links)
        return sorted(set(graph) - nx.node_connected_component(graph, self.start))

    def pieces(self) -> int:
        import networkx as nx

        return nx.number_connected_components(_graph(self.n, self.links))

    def cycle(self) -> list[Cell]:
        """The cells of the shortest cycle in a basis, or none."""
        import networkx as nx

        return min(nx.cycle_basis(_graph(self.n, self.links)), key=len, default=[])


def survey(n: int, start: Cell, links: Sequence[Link]) -> MazeSurvey:
    if search := find_search(n, start, links):
        return MazeSurvey(n, start, links, [], [], n * n, is_tree=True, crossing=None, search=search)
    return by_networkx(n, start, links)


def by_networkx(n: int, start: Cell, links: Sequence[Link]) -> MazeSurvey:
    import networkx as nx

    grid, maze = _grid(n), _graph(n, links)
    strays = [position for position, link in enumerate(links) if not grid.has_edge(*link)]
    firsts = {frozenset(link): position for position, link in reversed(list(enumerate(links)))}
    repeats = [position for position, link in enumerate(links) if firsts[frozenset(link)] != position]

    maze.remove_nodes_from(set(maze) - nx.node_connected_component(maze, start))
    has_a_jump = any(all(cell in maze for cell in links[position]) for position in strays)
    is_tree = not has_a_jump and nx.is_tree(maze)
    crossing = _crossing(grid, maze, start) if is_tree else None
    return MazeSurvey(n, start, links, strays, repeats, len(maze), is_tree, crossing)


def _crossing(grid: "nx.Graph[Cell]", tree: "nx.Graph[Cell]", start: Cell) -> Link | None:
    import networkx as nx

    # A walk of the tree enters a cell's ancestors before the cell, and leaves them after it.
    entered = {cell: time for time, cell in enumerate(nx.dfs_preorder_nodes(tree, start))}
    left = {cell: time for time, cell in enumerate(nx.dfs_postorder_nodes(tree, start))}
    unrelated = (
        (one, other)
        for one, other in grid.edges
        if one in tree and other in tree and (entered[one] < entered[other]) == (left[one] < left[other])
    )
    return min(unrelated, key=lambda pair: (pair[0][0] != pair[1][0], pair), default=None)


def _graph(n: int, links: Sequence[Link]) -> "nx.Graph[Cell]":
    """Every cell, and the links between two of them, jumps included."""
    import networkx as nx

    graph: nx.Graph[Cell] = nx.empty_graph(_grid(n))
    graph.add_edges_from(
        (one, other) for one, other in links if one != other and one in graph and other in graph
    )
    return graph


@lru_cache(maxsize=32)
def _grid(n: int) -> "nx.Graph[Cell]":
    import networkx as nx

    grid: nx.Graph[Cell] = nx.grid_2d_graph(n, n)
    return grid
