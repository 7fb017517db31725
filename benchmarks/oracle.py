"""Whether a program does the maze assignment, decided with none of the grader's checks or cases."""

import random
import re
from collections.abc import Callable, Iterator
from itertools import product

import networkx as nx

# Gives the file's bytes for some arguments and a hash seed, or None if the run failed.
Run = Callable[[tuple[int, int, int, str], int], bytes | None]

LINE = re.compile(rb"\((\d+), (\d+)\), \((\d+), (\d+)\)\s*")


def breaks_the_assignment(run: Run) -> bool:
    for n, x, y, seed in _cases():
        if not _is_right(run((n, x, y, seed), 0), n, (x, y)):
            return True
    again = [(14, 3, 9, "77"), (9, 8, 0, "0"), (11, 5, 5, "λέξη")]
    if any(run(arguments, 0) != run(arguments, 11) for arguments in again):
        return True
    return (
        len({frozenset(map(frozenset, _links(run((12, 7, 3, str(seed)), 0)))) for seed in range(500, 532)})
        < 30
    )


def _cases() -> Iterator[tuple[int, int, int, str]]:
    """Every start on every grid up to 5 by 5 with three seeds, then 200 larger ones."""
    for n in range(1, 6):
        yield from product([n], range(n), range(n), ("5", "918", "σπόρος"))
    chance = random.Random(2015)
    for n in sorted([*range(6, 31)] * 8):
        x, y = (chance.choice([0, n - 1, chance.randrange(n), chance.randrange(n)]) for _ in "xy")
        yield n, x, y, str(chance.randrange(10**9))


def _links(content: bytes | None) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    numbers = [tuple(map(int, found)) for found in LINE.findall(content or b"")]
    return [(each[:2], each[2:]) for each in numbers]


def _is_right(content: bytes | None, n: int, start: tuple[int, int]) -> bool:
    if content is None or not all(map(LINE.fullmatch, content.splitlines())):
        return False
    grid, links = nx.grid_2d_graph(n, n), _links(content)
    maze = nx.Graph(links)
    maze.add_nodes_from(grid)
    if len(links) != n * n - 1 or not all(grid.has_edge(*link) for link in links) or not nx.is_tree(maze):
        return False
    entered = {cell: place for place, cell in enumerate(nx.dfs_preorder_nodes(maze, start))}
    left = {cell: place for place, cell in enumerate(nx.dfs_postorder_nodes(maze, start))}
    return all((entered[a] < entered[b]) == (left[a] > left[b]) for a, b in grid.edges)
