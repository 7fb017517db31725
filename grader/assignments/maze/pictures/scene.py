"""What a picture of a maze shows, whatever it is drawn on. x runs to the right and y downward."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.assignments.maze.links import Cell
from grader.assignments.maze.pictures.marks import START, Mark, faults
from grader.assignments.maze.survey import Survey


@dataclass(frozen=True)
class Scene:
    n: int
    start: Cell | None
    open_right: frozenset[Cell]  # cells linked to the one on their right
    open_down: frozenset[Cell]  # and to the one below
    faults: Sequence[Mark]

    @property
    def marks(self) -> list[Mark]:
        """The start, then the faults. Where two share a cell, the earlier matters more."""
        start = [] if self.start is None else [Mark(START, f"The start is {self.start}.", [self.start])]
        return [*start, *self.faults]

    @property
    def caption(self) -> str:
        origin = "" if self.start is None else f" that starts at {self.start}"
        sentences = [fault.sentence for fault in self.faults]
        return " ".join([f"The {self.n} by {self.n} maze{origin}.", *sentences])

    def wall_above(self, x: int, y: int) -> bool:
        return 0 <= x < self.n and (x, y - 1) not in self.open_down

    def wall_left(self, x: int, y: int) -> bool:
        return 0 <= y < self.n and (x - 1, y) not in self.open_right


def scene_of(survey: Survey, *, start_known: bool = True, line_numbers: Sequence[int] | None = None) -> Scene:
    """Depth first means nothing without a start, so it is judged only where the start is known."""
    if not start_known:
        survey = replace(survey, crossing=None)
    strays = set(survey.strays)
    steps = [link for position, link in enumerate(survey.links) if position not in strays]
    return Scene(
        n=survey.n,
        start=survey.start if start_known else None,
        open_right=frozenset(min(here, there) for here, there in steps if here[1] == there[1]),
        open_down=frozenset(min(here, there) for here, there in steps if here[0] == there[0]),
        faults=tuple(faults(survey, line_numbers)),
    )
