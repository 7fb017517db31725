"""What a picture of a maze shows, whatever it is drawn on. x runs to the right and y downward."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.api import Reason, Words, joined, reason
from grader.assignments.maze.links import Cell, Link
from grader.assignments.maze.survey import MazeSurvey

# More links of one kind than this would hide the maze. The sentence still counts them all.
MOST_DRAWN = 60
_MOST_NAMED = 4


@dataclass(frozen=True)
class Kind:
    name: Reason
    symbol: str  # colour is never the only sign
    colour: str


START = Kind(reason("maze.key-start"), "S", "#15803d")
JUMP = Kind(reason("maze.key-jump"), "J", "#dc2626")
EXIT = Kind(reason("maze.key-exit"), "X", "#be185d")
REPEAT = Kind(reason("maze.key-repeat"), "R", "#0e7490")
CYCLE = Kind(reason("maze.key-cycle"), "o", "#ea580c")
CUT_OFF = Kind(reason("maze.key-cut-off"), "#", "#fcd9a0")
CROSSING = Kind(reason("maze.key-crossing"), "!", "#7c3aed")


@dataclass(frozen=True)
class Marker:
    kind: Kind
    words: Reason
    cells: Sequence[Cell]  # inside the grid
    routes: Sequence[Sequence[Cell]] = ()  # may lead outside it

    @property
    def sentence(self) -> str:
        return str(self.words)


@dataclass(frozen=True)
class Scene:
    n: int
    start: Cell | None
    open_right: frozenset[Cell]  # cells linked to the one on their right
    open_down: frozenset[Cell]  # and to the one below
    faults: Sequence[Marker]

    @property
    def marks(self) -> list[Marker]:
        """The start, then the faults. Where two share a cell, the earlier matters more."""
        if self.start is None:
            return [*self.faults]
        return [Marker(START, reason("maze.drawn-start", start=str(self.start)), [self.start]), *self.faults]

    @property
    def caption(self) -> Reason:
        code = "maze.drawn" if self.start is None else "maze.drawn-from"
        return joined(reason(code, n=self.n, start=str(self.start)), *(fault.words for fault in self.faults))

    def wall_above(self, x: int, y: int) -> bool:
        return 0 <= x < self.n and (x, y - 1) not in self.open_down

    def wall_left(self, x: int, y: int) -> bool:
        return 0 <= y < self.n and (x - 1, y) not in self.open_right


def scene_of(
    survey: MazeSurvey, *, start_known: bool = True, line_numbers: Sequence[int] | None = None
) -> Scene:
    """Depth first means nothing without a start, so it is judged only where the start is known."""
    if not start_known:
        survey = replace(survey, crossing=None)
    steps = _steps(survey)
    return Scene(
        n=survey.n,
        start=survey.start if start_known else None,
        open_right=frozenset(min(here, there) for here, there in steps if here[1] == there[1]),
        open_down=frozenset(min(here, there) for here, there in steps if here[0] == there[0]),
        faults=tuple(_faults(survey, line_numbers)),
    )


def _steps(survey: MazeSurvey) -> list[Link]:
    strays = set(survey.strays)
    return [link for position, link in enumerate(survey.links) if position not in strays]


def _faults(survey: MazeSurvey, line_numbers: Sequence[int] | None) -> Iterator[Marker]:
    """One mark for each kind of fault. `line_numbers` holds the line of each link, where it is known."""
    jumps: list[int] = []
    exits: list[int] = []
    for position in survey.strays:
        (jumps if all(map(survey.inside, survey.links[position])) else exits).append(position)
    for kind, positions, code in (
        (JUMP, jumps, "maze.drawn-jumps"),
        (EXIT, exits, "maze.drawn-exits"),
        (REPEAT, survey.repeats, "maze.drawn-repeats"),
    ):
        if positions:
            yield _links(survey, kind, positions, code, line_numbers)

    whole = survey.reached == survey.n**2
    # Among a flood of jumps the search is slow, and the cycle that it finds would teach nothing.
    searched = survey if len(jumps) <= MOST_DRAWN else replace(survey, links=_steps(survey))
    if not (whole and survey.is_tree) and (cycle := searched.cycle()):
        yield Marker(CYCLE, reason("maze.drawn-cycle", cells=_some(cycle)), cycle, [[*cycle, cycle[0]]])
    if not whole:
        cells = survey.cut_off()
        words = reason("maze.drawn-cut-off", count=len(cells), start=str(survey.start), cells=_some(cells))
        yield Marker(CUT_OFF, words, cells)
    if survey.crossing:
        yield _crossing(survey, *survey.crossing)


def _links(
    survey: MazeSurvey, kind: Kind, positions: list[int], code: str, line_numbers: Sequence[int] | None
) -> Marker:
    drawn = [survey.links[position] for position in positions[:MOST_DRAWN]]
    here, there = map(_cell, drawn[0])
    first = reason("maze.drawn-link", here=here, there=there)
    if line_numbers:
        first = reason("maze.drawn-link-on-line", here=here, there=there, line=line_numbers[positions[0]])
    ends = sorted({cell for link in drawn for cell in link if survey.inside(cell)})
    return Marker(kind, reason(code, count=len(positions), link=first), ends, drawn)


def _crossing(survey: MazeSurvey, one: Cell, other: Cell) -> Marker:
    import networkx as nx

    tree: nx.Graph[Cell] = nx.Graph([link for link in survey.links if all(map(survey.inside, link))])
    words = reason("maze.drawn-crossing", one=str(one), other=str(other))
    return Marker(CROSSING, words, [one, other], [nx.shortest_path(tree, one, other)])


def _some(cells: Sequence[Cell]) -> tuple[Words, ...]:
    more = [reason("common.more", count=len(cells) - _MOST_NAMED)] if len(cells) > _MOST_NAMED else []
    return (*map(str, cells[:_MOST_NAMED]), *more)


def _cell(cell: Cell) -> str:
    """A stray coordinate can have 200 digits."""
    return "({}, {})".format(*(each if abs(each) < 10**10 else f"{each:.2g}" for each in cell))
