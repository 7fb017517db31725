"""What a picture points out: where each fault lies, and a sentence that names it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.assignments.maze.links import Cell
from grader.assignments.maze.survey import Survey
from grader.text import counted

# More links of one kind than this would hide the maze. The sentence still counts them all.
MOST_DRAWN = 60
_MOST_NAMED = 4


@dataclass(frozen=True)
class Kind:
    name: str
    symbol: str  # colour is never the only sign
    colour: str


START = Kind("start", "S", "#15803d")
JUMP = Kind("jump", "J", "#dc2626")
EXIT = Kind("leaves the grid", "X", "#be185d")
REPEAT = Kind("repeated link", "R", "#0e7490")
CYCLE = Kind("cycle", "o", "#ea580c")
CUT_OFF = Kind("cut off", "#", "#fcd9a0")
CROSSING = Kind("not depth first", "!", "#7c3aed")


@dataclass(frozen=True)
class Mark:
    kind: Kind
    sentence: str
    cells: Sequence[Cell]  # inside the grid
    routes: Sequence[Sequence[Cell]] = ()  # may lead outside it


def faults(survey: Survey, line_numbers: Sequence[int] | None = None) -> Iterator[Mark]:
    """One mark for each kind of fault. `line_numbers` holds the line of each link, where it is known."""
    jumps: list[int] = []
    exits: list[int] = []
    for position in survey.strays:
        (jumps if all(map(survey.inside, survey.links[position])) else exits).append(position)
    for kind, positions, one, many in (
        (JUMP, jumps, "link jumps", "links jump"),
        (EXIT, exits, "link leaves the grid", "links leave the grid"),
        (REPEAT, survey.repeats, "link is repeated", "links are repeated"),
    ):
        if positions:
            yield _links(survey, kind, positions, counted(len(positions), one, many), line_numbers)

    whole = survey.reached == survey.n**2
    if not (whole and survey.is_tree) and (cycle := _cycle(survey, jumps)):
        yield Mark(CYCLE, f"A cycle runs through {_some(cycle)}.", cycle, [[*cycle, cycle[0]]])
    if not whole:
        cells = survey.cut_off()
        subject = counted(len(cells), "cell is", "cells are")
        yield Mark(CUT_OFF, f"{subject} cut off from {survey.start}: {_some(cells)}.", cells)
    if survey.crossing:
        yield _crossing(survey, *survey.crossing)


def _links(
    survey: Survey, kind: Kind, positions: list[int], subject: str, line_numbers: Sequence[int] | None
) -> Mark:
    drawn = [survey.links[position] for position in positions[:MOST_DRAWN]]
    here, there = drawn[0]
    lead = ":" if len(positions) == 1 else ", first"
    line = f", on line {line_numbers[positions[0]]}" if line_numbers else ""
    ends = sorted({cell for link in drawn for cell in link if survey.inside(cell)})
    return Mark(kind, f"{subject}{lead} {_cell(here)} to {_cell(there)}{line}.", ends, drawn)


def _cycle(survey: Survey, jumps: list[int]) -> list[Cell]:
    if len(jumps) <= MOST_DRAWN:
        return survey.cycle()
    # Among a flood of jumps the search is slow, and the cycle that it finds would teach nothing.
    strays = set(survey.strays)
    steps = [link for position, link in enumerate(survey.links) if position not in strays]
    return replace(survey, links=steps).cycle()


def _crossing(survey: Survey, one: Cell, other: Cell) -> Mark:
    import networkx as nx

    tree: nx.Graph[Cell] = nx.Graph([link for link in survey.links if all(map(survey.inside, link))])
    sentence = f"Cells {one} and {other} are side by side but on different branches: not depth first."
    return Mark(CROSSING, sentence, [one, other], [nx.shortest_path(tree, one, other)])


def _some(cells: Sequence[Cell]) -> str:
    names = [str(cell) for cell in cells[:_MOST_NAMED]]
    if len(cells) > _MOST_NAMED:
        names.append(f"{len(cells) - _MOST_NAMED:,} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _cell(cell: Cell) -> str:
    """A stray coordinate can have 200 digits."""
    return "({}, {})".format(*(each if abs(each) < 10**10 else f"{each:.2g}" for each in cell))
