"""What feedback calls the labyrinth's totals, cells, boards and texts."""

from collections.abc import Iterable

from grader.api import Reason, Words, reason
from grader.assignments.labyrinth.board import HAZARD, NO_HAZARDS, NO_ITEMS, ONE_MATRIX, WALL
from grader.assignments.labyrinth.transcript import ERRORS, PRINTED
from grader.assignments.labyrinth.vocabulary import HAZARDS, ITEMS, OUTCOME, STEPS, UNVISITED, VISITED
from grader.text import one_line

TOTALS = {
    STEPS: reason("labyrinth.steps"),
    ITEMS: reason("labyrinth.items"),
    HAZARDS: reason("labyrinth.hazards"),
    VISITED: reason("labyrinth.visited"),
    UNVISITED: reason("labyrinth.unvisited"),
    OUTCOME: reason("labyrinth.outcome"),
}
OUTCOMES = {
    "won": reason("labyrinth.won"),
    "died": reason("labyrinth.died"),
    "trapped": reason("labyrinth.trapped"),
    "step-limit": reason("labyrinth.step-limit"),
}
_ODDITIES = {
    NO_HAZARDS: reason("labyrinth.with-no-hazards"),
    NO_ITEMS: reason("labyrinth.with-no-items"),
    ONE_MATRIX: reason("labyrinth.with-one-matrix"),
}
_TERRAIN = {WALL: reason("labyrinth.wall"), HAZARD: reason("labyrinth.hazard")}
_STREAMS = {PRINTED: reason("labyrinth.standard-output"), ERRORS: reason("labyrinth.standard-error")}


def oddities(keys: Iterable[str]) -> tuple[Reason, ...]:
    return tuple(_ODDITIES[key] for key in keys)


def cell(sign: str) -> Words:
    return _TERRAIN.get(sign, sign)


def source(name: str) -> Words:
    """A stream, or a file that the program wrote."""
    return _STREAMS.get(name) or one_line(name)
