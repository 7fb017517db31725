"""Whether a search takes the neighbours in random order, judged from its mazes alone.

Root a maze at its start. For a cell and one of its children, the open ways are the cell's neighbours that lie
in that child's subtree: all of them were unvisited when the search took that step. In a random order, each is
as likely as the others to be the child, whatever came before and in whatever order the links are written.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.api import Failure, Judgement, Pass, Reason, Trial, reason
from grader.assignments.maze.search import Traversal, search_along
from grader.assignments.maze.survey import MazeSurvey

_WAYS = {
    "left": reason("maze.left"),
    "right": reason("maze.right"),
    "up": reason("maze.up"),
    "down": reason("maze.down"),
}
_NUMBERS = {2: reason("maze.two"), 3: reason("maze.three"), 4: reason("maze.four")}

_FEWEST_CHOICES = 200
# A way's count, as a share of what chance would give. Below the first the check fails. Below the second it
# only says so, because the course asked for a random order, not a uniform one.
_HARDLY_EVER, _UNEVEN = 0.26, 0.68


@dataclass(frozen=True)
class Habit:
    """Of the `choices` moves at which exactly `open_ways` were open, `taken` went this `way`."""

    open_ways: tuple[str, ...]
    way: str
    taken: int
    choices: int

    @property
    def share(self) -> float:
        return self.taken * len(self.open_ways) / self.choices

    @property
    def words(self) -> Reason:
        facts: dict[str, Reason | tuple[Reason, ...] | int] = {
            "number": _NUMBERS[len(self.open_ways)],
            "ways": tuple(_WAYS[way] for way in self.open_ways),
            "way": _WAYS[self.way],
            "choices": self.choices,
            "expected": round(self.choices / len(self.open_ways)),
        }
        if self.taken:
            return reason("maze.seldom-went", taken=self.taken, **facts)
        return reason("maze.never-went", **facts)


def random_order(trials: Sequence[Trial]) -> Judgement:
    # Runs with one seed make the same first choices, so only the largest of them counts.
    by_seed = {trial.case.data.seed: trial for trial in sorted(trials, key=lambda trial: trial.case.bulk)}
    habit = rarest_way(trial.reading.survey for trial in by_seed.values())
    if habit is None or habit.share >= _UNEVEN:
        return None
    if habit.share >= _HARDLY_EVER:
        return Pass(reason("maze.order-uneven", habit=habit.words))
    return Failure(reason("maze.order-not-random", habit=habit.words), cause="order-not-random")


def rarest_way(mazes: Iterable[MazeSurvey]) -> Habit | None:
    """The way that the depth-first mazes avoid most. None if they hold too few choices to tell."""
    choices: Counter[tuple[int, str]] = Counter()
    for maze in mazes:
        if maze.is_tree and maze.crossing is None and maze.reached == maze.n**2:
            choices.update(_choices(maze.search or search_along(maze.n, maze.start, maze.links)))
    taken: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for (bits, way), count in choices.items():
        taken[tuple(each for place, each in enumerate(_WAYS) if bits >> place & 1)][way] = count
    habits = (
        Habit(open_ways, way, counts[way], counts.total())
        for open_ways, counts in taken.items()
        if len(open_ways) > 1 and counts.total() >= _FEWEST_CHOICES
        for way in open_ways
    )
    return min(habits, key=lambda habit: habit.share, default=None)


def _choices(search: Traversal) -> Iterator[tuple[int, str]]:
    """For each move: the ways that were open, as one bit for each of `_WAYS`, and the way taken."""
    stride = search.numbering.stride
    ways = dict(zip((-stride, stride, -1, 1), _WAYS, strict=True))
    # Go through the moves backwards. The neighbours that were visited from this move on lie in this child's
    # subtree, except for those already counted for a later child of the same cell.
    later, had = search.numbering.grid(0), search.numbering.grid(0)
    for cell, child in reversed(search.moves):
        later[child] = 1
        beside = later[cell - stride] + 2 * later[cell + stride] + 4 * later[cell - 1] + 8 * later[cell + 1]
        yield beside - had[cell], ways[child - cell]
        had[cell] = beside
