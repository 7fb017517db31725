"""Whether the maze and the labyrinth need shrinkers of their own, beside Hypothesis's.

python benchmarks/shrinking.py

Hypothesis shrinks only what it drew, so for a fixed case it must first draw another that fails.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from statistics import mean
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis.strategies import SearchStrategy

from grader.assignments.labyrinth.cases import fixed_cases
from grader.assignments.labyrinth.smaller_boards import simpler
from grader.assignments.labyrinth.strategies import boards
from grader.assignments.maze.arguments import Arguments
from grader.assignments.maze.cases import FIXED
from grader.assignments.maze.strategies import arguments

SEEDS, MOST_DRAWS = range(10), 300
Fault = Callable[[Any], bool]

# Each says on which inputs a program with some fault would fail.
COMMON_IN_MAZES: list[Fault] = [
    lambda case: case.n >= 5 and case.x > case.y,
    lambda case: case.n >= 14,
    lambda case: case.n > 3 and case.x == case.n - 1,
    lambda case: not case.is_numeric,
]
RARE_IN_MAZES: list[Fault] = [
    lambda case: case.n == 13 and case.x == 12,
    lambda case: len(case.seed) > 15,
    lambda case: case.output != "maze.txt",
]
COMMON_IN_LABYRINTHS: list[Fault] = [
    lambda board: board.count > 1,
    lambda board: "#" in board.cells,
    lambda board: board.items > 20,
]
RARE_IN_LABYRINTHS: list[Fault] = [lambda board: board.count > 4, lambda board: "*" not in board.cells]


def by_hypothesis(strategy: SearchStrategy[Any], fault: Fault, number: int) -> tuple[Any, int]:
    """The smallest failing input that it reaches, if any, and how many inputs it tried."""
    failing, tried = [None], set()

    @seed(number)
    @settings(
        max_examples=MOST_DRAWS,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        database=None,
        deadline=None,
    )
    @given(strategy)
    def test(value: Any) -> None:
        tried.add(value)
        if fault(value):
            failing.append(value)
            raise AssertionError

    with suppress(AssertionError):
        test()
    return failing[-1], len(tried)


def by_hand(value: Any, candidates: Callable[[Any], Iterable[Any]], fault: Fault) -> tuple[Any, int]:
    tried = set()

    def fails(candidate: Any) -> bool:
        tried.add(candidate)
        return fault(candidate)

    while better := next(filter(fails, candidates(value)), None):
        value = better
    return value, len(tried)


def main() -> None:
    maze, labyrinth = (arguments(), Arguments.simpler, FIXED), (boards(), simpler, fixed_cases(exact=False))
    for name, (strategy, candidates, fixed), faults in (
        ("Maze, common faults", maze, COMMON_IN_MAZES),
        ("Maze, rare faults", maze, RARE_IN_MAZES),
        ("Labyrinth, common faults", labyrinth, COMMON_IN_LABYRINTHS),
        ("Labyrinth, rare faults", labyrinth, RARE_IN_LABYRINTHS),
    ):
        rows = []
        for fault in faults:
            first = min((case for case in fixed if fault(case.data)), key=lambda case: case.bulk).data
            ours, our_runs = by_hand(first, candidates, fault)
            for number in SEEDS:
                theirs, their_runs = by_hypothesis(strategy, fault, number)
                rows.append((their_runs, (theirs or first).case().bulk, our_runs, ours.case().bulk))
        means = [mean(column) for column in zip(*rows, strict=True)]
        print(
            "{}: Hypothesis {:.0f} runs, size {:.1f}; its own {:.0f} runs, size {:.1f}".format(name, *means)
        )


if __name__ == "__main__":
    main()
