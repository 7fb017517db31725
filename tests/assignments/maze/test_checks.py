"""The checks against a slow, independent statement of the tree properties."""

import random

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.api import SKIP
from grader.assignments.maze import checks, strategies
from grader.assignments.maze.arguments import Arguments
from grader.assignments.maze.links import read_maze
from grader.assignments.maze.output import MazeOutput
from grader.assignments.maze.survey import by_networkx, survey
from reference.make_maze import as_text, make_maze, shuffler

JUDGES = {
    "edge-count": checks.edge_count,
    "adjacent": checks.adjacent,
    "connected": checks.connected,
    "depth-first": checks.depth_first,
}


def ours(arguments, links):
    output = MazeOutput.of(arguments, arguments.output, as_text(links).encode())
    judgements = {name: judge(arguments.case(), output) for name, judge in JUDGES.items()}
    assert all(each.text for each in judgements.values() if each not in (None, SKIP))
    return {name: each is None for name, each in judgements.items() if each is not SKIP}


def by_definition(arguments, links):
    n, start = arguments.n, arguments.start
    grid = nx.grid_2d_graph(n, n)
    maze = nx.Graph(link for link in links if all(cell in grid for cell in link))
    maze.add_nodes_from(grid)
    verdict = {
        "edge-count": len(links) == nx.Graph(links).number_of_edges() == n * n - 1,
        "adjacent": all(grid.has_edge(*link) for link in links),
        "connected": nx.is_connected(maze),
    }
    reached = maze.subgraph(nx.node_connected_component(maze, start))
    if (
        nx.is_tree(reached)
        and len(reached) >= 0.9 * n * n
        and all(grid.has_edge(*edge) for edge in reached.edges)
    ):
        rooted = nx.bfs_tree(reached, start)
        pairs = grid.subgraph(reached).edges
        verdict["depth-first"] = all(nx.has_path(rooted, a, b) or nx.has_path(rooted, b, a) for a, b in pairs)
    return verdict


def right_maze(arguments):
    return make_maze(arguments.n, arguments.start, shuffler(arguments.seed))


@given(strategies.arguments(), st.integers())
def test_a_right_maze_passes_however_it_is_written(arguments, seed):
    chance = random.Random(seed)
    assert ours(arguments, right_maze(arguments)) == dict.fromkeys(JUDGES, True)
    links = [tuple(chance.sample(link, 2)) for link in right_maze(arguments)]
    chance.shuffle(links)
    assert ours(arguments, links) == dict.fromkeys(JUDGES, True)


@st.composite
def damaged_mazes(draw):
    arguments = draw(strategies.arguments(largest=9))
    links, n = right_maze(arguments), arguments.n
    place = draw(st.integers(0, len(links) - 1))
    anywhere = st.tuples(st.integers(-1, n), st.integers(-1, n))
    grid = nx.grid_2d_graph(n, n)
    wall = draw(st.sampled_from(sorted(grid.edges)))
    without = links[:place] + links[place + 1 :]
    damages = [
        without,
        links[: place + 1],
        [*links, links[place][::-1]],
        [*links, wall],
        [*without, wall],
        [*without, (draw(anywhere), draw(anywhere))],
        [*without, (links[place][1], draw(anywhere))],
        right_maze(arguments._replace(x=wall[0][0], y=wall[0][1])),
        list(nx.bfs_edges(grid, arguments.start)),
        list(nx.dfs_edges(nx.bfs_tree(grid, arguments.start), arguments.start)),
    ]
    return arguments, draw(st.sampled_from(damages))


@given(damaged_mazes())
def test_a_maze_damaged_in_one_way(maze):
    assert ours(*maze) == by_definition(*maze)


@given(damaged_mazes(), st.integers())
def test_the_quick_pass_accepts_exactly_the_mazes_that_networkx_finds_right(maze, seed):
    (arguments, damaged), chance = maze, random.Random(seed)
    n, start = arguments.n, arguments.start
    for written in (damaged, right_maze(arguments)):
        jumbled = [tuple(chance.sample(link, 2)) for link in chance.sample(written, len(written))]
        for links in (written, jumbled):
            quick, slow = survey(n, start, links), by_networkx(n, start, links)
            assert quick == slow
            is_whole = slow.reached == n * n == len(links) + 1
            assert bool(quick.search) == (is_whole and slow.is_tree and not slow.crossing)


def test_depth_first_trees_are_exactly_those_that_a_search_can_make():
    grid = nx.grid_2d_graph(3, 3)

    def searches(path, seen, links):
        if not path:
            yield frozenset(map(frozenset, links))
            return
        options = set(grid[path[-1]]) - seen
        if not options:
            yield from searches(path[:-1], seen, links)
        for cell in options:
            yield from searches([*path, cell], seen | {cell}, [*links, (path[-1], cell)])

    trees = [list(tree.edges) for tree in nx.SpanningTreeIterator(grid)]
    assert len(trees) == 192
    for start in grid:
        in_order = [list(nx.dfs_edges(nx.Graph(tree), start)) for tree in trees]
        accepted = [tree for tree in trees + in_order if ours(Arguments(3, *start, "1"), tree)["depth-first"]]
        assert {frozenset(map(frozenset, tree)) for tree in accepted} == set(searches([start], {start}, []))


@pytest.mark.parametrize(
    "text", [b"(0, 0), (0, 1)\r\n", b"(0, 0), (0, 1) \t\n", b"(0, 0), (0, 1)", b"(0, 0), (0, 1)\n\n"]
)
def test_untidy_ends_are_fine(text):
    maze = read_maze(text)
    assert (maze.links, maze.bad_lines) == ([((0, 0), (0, 1))], [])


@pytest.mark.parametrize(
    "line",
    [
        "(0,2),(10,1)",
        "0 2 10 1",
        "(0.0, 2.0), (10.0, 1.0)",
        " (0, 2), (10, 1)",
        "((0, 2), (10, 1))",
        "(0, 2)-(10, 1)",
        "[0, 2] -> [10, 1]",
        "(00, 2), (10, 1)",
        "\ufeff(0, 2), (10, 1)",
    ],
)
def test_another_form_is_a_bad_line_whose_content_still_counts(line):
    maze = read_maze(line.encode())
    assert (maze.links, [bad.number for bad in maze.bad_lines]) == ([((0, 2), (10, 1))], [1])


@given(st.binary() | st.text("(), 0123456789.-\r\n").map(str.encode), strategies.arguments(1, 4))
def test_any_bytes_are_judged_without_an_error(content, arguments):
    output = MazeOutput.of(arguments, arguments.output, content)
    for judge in (checks.line_format, *JUDGES.values()):
        judgement = judge(arguments.case(), output)
        assert judgement in (None, SKIP) or judgement.text
