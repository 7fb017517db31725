"""The maze's and the labyrinth's own shrinkers against Hypothesis: runs needed, and the size reached.

python benchmarks/shrinking.py
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from statistics import mean
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis.strategies import SearchStrategy

from grader.assignments.labyrinth.simplifying import simpler
from grader.assignments.labyrinth.strategies import boards
from grader.assignments.maze.arguments import Arguments
from grader.assignments.maze.strategies import arguments

SEEDS = range(10)
Fault = Callable[[Any], bool]

# Each says on which inputs a program with some fault would fail.
MAZE_FAULTS: list[Fault] = [
    lambda case: case.n >= 5 and case.x > case.y,
    lambda case: case.n >= 14,
    lambda case: case.n > 3 and case.x == case.n - 1,
    lambda case: case.n % 2 == 1 and case.y > 0,
    lambda case: not case.is_numeric,
]
LABYRINTH_FAULTS: list[Fault] = [
    lambda board: board.count > 1,
    lambda board: "#" in board.cells,
    lambda board: board.items > 20,
    lambda board: board.size > 4 and board.cells.count("*") > 2,
]


def by_hypothesis(strategy: SearchStrategy[Any], fault: Fault, number: int) -> tuple[Any, Any, int]:
    """The first failing draw, what it is shrunk to, and how many different inputs that took."""
    failing, tried = [], set()

    @seed(number)
    @settings(
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        database=None,
        deadline=None,
    )
    @given(strategy)
    def test(value: Any) -> None:
        if failing:
            tried.add(value)
        if fault(value):
            failing.append(value)
            raise AssertionError

    with suppress(AssertionError):
        test()
    return failing[0], failing[-1], len(tried)


def by_hand(value: Any, candidates: Callable[[Any], Iterable[Any]], fault: Fault) -> tuple[Any, int]:
    tried = set()

    def fails(candidate: Any) -> bool:
        tried.add(candidate)
        return fault(candidate)

    while better := next(filter(fails, candidates(value)), None):
        value = better
    return value, len(tried)


def main() -> None:
    for name, strategy, candidates, faults, size in (
        ("maze", arguments(), Arguments.simpler, MAZE_FAULTS, lambda case: case.n),
        ("labyrinth", boards(), simpler, LABYRINTH_FAULTS, lambda board: len(board.cells)),
    ):
        rows = []
        for fault in faults:
            for number in SEEDS:
                first, theirs, their_runs = by_hypothesis(strategy, fault, number)
                ours, our_runs = by_hand(first, candidates, fault)
                rows.append((their_runs, size(theirs), our_runs, size(ours)))
        means = [mean(column) for column in zip(*rows, strict=True)]
        print(
            "{}: Hypothesis {:.1f} runs, size {:.1f}; its own {:.1f} runs, size {:.1f}".format(name, *means)
        )


if __name__ == "__main__":
    main()
