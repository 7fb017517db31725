"""Whether a search takes the neighbours in random order, judged from its mazes alone.

Root a maze at its start. For a cell and one of its children, the open ways are the cell's neighbours that lie
in that child's subtree: all of them were unvisited when the search took that step. In a random order, each is
as likely as the others to be the child, whatever came before and in whatever order the links are written.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.api import Failure, Judgement, Pass, Trial
from grader.assignments.maze.links import Cell
from grader.assignments.maze.survey import Survey

_WAYS = {(-1, 0): "left", (1, 0): "right", (0, -1): "up", (0, 1): "down"}
_NUMBERS = {2: "two", 3: "three", 4: "four"}

_FEWEST_CHOICES = 200
# Shares of a way's expected count. The course asked for a random order, not a uniform one, so bias is fine.
_HARDLY_EVER, _UNEVEN = 0.26, 0.68


@dataclass(frozen=True)
class Habit:
    """How often the search went one way, of the times that just these ways were open."""

    open_ways: tuple[str, ...]
    way: str
    taken: int
    choices: int

    @property
    def share(self) -> float:
        return self.taken * len(self.open_ways) / self.choices

    def __str__(self) -> str:
        *first, last = self.open_ways
        went = f"went {self.way} only {self.taken:,}" if self.taken else f"never went {self.way} in"
        return (
            f"With {_NUMBERS[len(self.open_ways)]} ways open ({', '.join(first)} and {last}), it {went} "
            f"{'of ' * bool(self.taken)}{self.choices:,} times. "
            f"Chance would give about {round(self.choices / len(self.open_ways)):,}."
        )


def random_order(trials: Sequence[Trial]) -> Judgement:
    # Runs with one seed make the same first choices, so only the largest of them counts.
    by_seed = {trial.case.data.seed: trial for trial in sorted(trials, key=lambda trial: trial.case.bulk)}
    habit = rarest_way(trial.reading.survey for trial in by_seed.values())
    if habit is None or habit.share >= _UNEVEN:
        return None
    if habit.share >= _HARDLY_EVER:
        return Pass(f"The order is random, but not evenly so, which costs nothing. {habit}")
    hint = "At every cell, put all its neighbours in a new order, with random.shuffle or random.sample."
    return Failure(
        f"Your search does not take the neighbours in random order. {habit}", hint, "order-not-random"
    )


def rarest_way(mazes: Iterable[Survey]) -> Habit | None:
    """Among the depth-first mazes. None if they hold too few choices to tell."""
    taken: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for maze in mazes:
        if maze.is_tree and maze.crossing is None and maze.reached == maze.n**2:
            for open_ways, way in _choices(maze):
                taken[open_ways][way] += 1
    habits = (
        Habit(open_ways, way, counts[way], counts.total())
        for open_ways, counts in taken.items()
        if len(open_ways) > 1 and counts.total() >= _FEWEST_CHOICES
        for way in open_ways
    )
    return min(habits, key=lambda habit: habit.share, default=None)


def _choices(maze: Survey) -> Iterator[tuple[tuple[str, ...], str]]:
    linked: dict[Cell, set[Cell]] = defaultdict(set)
    for one, other in maze.links:
        linked[one].add(other)
        linked[other].add(one)
    # Number the cells so that each subtree has consecutive numbers, and find where each ends.
    number: dict[Cell, int] = {}
    steps, waiting = [], [(maze.start, maze.start)]
    while waiting:
        parent, cell = waiting.pop()
        number[cell] = len(number)
        steps.append((parent, cell))
        waiting += [(cell, other) for other in linked[cell] if other not in number]
    last = dict(number)
    for parent, cell in reversed(steps[1:]):
        last[parent] = max(last[parent], last[cell])
        x, y = parent
        beside = {way: number.get((x + dx, y + dy), -1) for (dx, dy), way in _WAYS.items()}
        open_ways = tuple(way for way, other in beside.items() if number[cell] <= other <= last[cell])
        yield open_ways, _WAYS[cell[0] - x, cell[1] - y]
