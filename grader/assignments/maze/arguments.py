"""A maze program's arguments, and simpler ones to try when they show a fault."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.api import Case
from grader.assignments.maze.links import LARGEST_N, Cell

USUAL_OUTPUT = "maze.txt"
# More than one name, so that a program with the name written into it is noticed.
OUTPUTS = (USUAL_OUTPUT, "maze_10x10.txt", "links.out")
TEXT_SEED, SINGLE_CELL = "text-seed", "single-cell"

_NUMERIC = re.compile(r"0|[1-9][0-9]*")
_SIMPLEST_SEEDS = {True: ("1", "2", "3"), False: ("abc", "Γειά", "two words")}


def is_ordinary(case: Case) -> bool:
    return not case.family


class Arguments(NamedTuple):
    n: int
    x: int
    y: int
    seed: str
    output: str = USUAL_OUTPUT

    @classmethod
    def parse(cls, words: Sequence[str]) -> "Arguments":
        if len(words) not in (4, 5) or not all(_NUMERIC.fullmatch(word) for word in words[:3]):
            raise ValueError("args must be n, start_x, start_y and the seed")
        arguments = cls(int(words[0]), int(words[1]), int(words[2]), *words[3:])
        if not (arguments.n <= LARGEST_N and max(arguments.start) < arguments.n):
            raise ValueError(f"n must be from 1 to {LARGEST_N}, and the start inside the grid")
        if not arguments.seed or not arguments.seed.isprintable() or arguments.seed.startswith("-"):
            raise ValueError("the seed must be printable, not empty, and not begin with -")
        if arguments.output not in OUTPUTS:
            raise ValueError(f"leave out the output file, or call it {USUAL_OUTPUT}")
        return arguments

    @property
    def start(self) -> Cell:
        return self.x, self.y

    @property
    def is_numeric(self) -> bool:
        return bool(_NUMERIC.fullmatch(self.seed))

    def case(self, name: str = "") -> Case:
        family = SINGLE_CELL if self.n == 1 else "" if self.is_numeric else TEXT_SEED
        return Case(tuple(map(str, self)), data=self, size=self.n, name=name, family=family)

    def simpler(self) -> Iterator["Arguments"]:
        """Simpler arguments to try. A text seed stays text and n stays above 1, so the same checks apply."""
        n, x, y, seed, _ = self
        for smaller in sorted({2, 3, 4, 5, n // 2, n - 3, n - 2, n - 1} & set(range(2, n))):
            last, lost = smaller - 1, n - smaller
            kept = [(min(x, last), min(y, last)), (max(x - lost, 0), max(y - lost, 0))]
            for start in dict.fromkeys([*kept, (0, 0), (last, 0), (0, last), (last // 2, last // 2)]):
                yield self._replace(n=smaller, x=start[0], y=start[1])
        for start in sorted({(a, b) for a in (0, x // 2, x - 1, x) for b in (0, y // 2, y - 1, y)}):
            if min(start) >= 0 and start != self.start:
                yield self._replace(x=start[0], y=start[1])
        for simple in _SIMPLEST_SEEDS[self.is_numeric]:
            if simple == seed:
                break
            yield self._replace(seed=simple)
        if self.output != USUAL_OUTPUT:
            yield self._replace(output=USUAL_OUTPUT)
