"""Working out which of the choices left free would make the reference write a student's bytes.

There are too many neighbour orders to try: 24 for each of nine parts of the grid. But the student's own
walk says how long each shuffled list was, and so what the generator did to it. Replaying that walk strikes
out, part by part, every order that would have led elsewhere.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import compress, permutations, product

from grader.api import Reason, reason
from grader.assignments.maze.output import MazeOutput
from grader.assignments.maze.survey import MazeSurvey

Step = str
Order = tuple[Step, ...]
Part = tuple[int, int]  # for x and y: -1 on the first line, 1 on the last, 0 between

_CHANGES = {"(x, y+1)": (0, 1), "(x-1, y)": (-1, 0), "(x, y-1)": (0, -1), "(x+1, y)": (1, 0)}
_STEPS: Order = tuple(_CHANGES)
_ORDERS: list[Order] = list(permutations(_STEPS))
_OPEN_STEPS = {near: tuple(compress(_STEPS, near)) for near in product((0, 1), repeat=4)}
_PARTS = {
    (0, 0): reason("maze.inside"),
    (0, -1): reason("maze.top-border"),
    (0, 1): reason("maze.bottom-border"),
    (-1, 0): reason("maze.left-border"),
    (1, 0): reason("maze.right-border"),
    (-1, -1): reason("maze.top-left-corner"),
    (1, -1): reason("maze.top-right-corner"),
    (-1, 1): reason("maze.bottom-left-corner"),
    (1, 1): reason("maze.bottom-right-corner"),
}
_NEIGHBOURS = {
    "in-bounds": reason("maze.in-bounds-neighbours"),
    "unvisited": reason("maze.unvisited-neighbours"),
    "all four": reason("maze.all-four-neighbours"),
}


@dataclass(frozen=True)
class Method:
    integer_seed: bool
    call: str  # sample, shuffle or choice
    among: str  # a key of `_NEIGHBOURS`
    from_end: bool = False

    @property
    def words(self) -> Reason:
        if self.call == "choice":
            return reason("maze.by-choice")
        if self.from_end:
            return reason("maze.from-the-end", call=self.call, neighbours=_NEIGHBOURS[self.among])
        return reason("maze.from-the-front", call=self.call, neighbours=_NEIGHBOURS[self.among])


_METHODS = [
    *(
        Method(integer, call, among, from_end)
        for call, among, from_end, integer in product(
            ("sample", "shuffle"), _NEIGHBOURS, (False, True), (False, True)
        )
    ),
    *(Method(integer, "choice", "unvisited") for integer in (False, True)),
]


# One moment of the search: the cell, its part of the grid, whether this is the first visit, the steps that
# are open, and the step taken (None at a dead end).
Moment = tuple[int, Part, bool, Order, Step | None]


def infer_choices(outputs: Sequence[MazeOutput]) -> Reason | None:
    """The choices in words, or None if no one set of them explains every output."""
    if not all(map(_is_laid_out_as_the_references, outputs)):
        return None
    walks = [(each.arguments.seed, cache(partial(_replay, each.survey))) for each in outputs]
    for method in _METHODS:
        orders = dict.fromkeys(_PARTS, frozenset(_ORDERS))
        if all(_narrow(method, orders, seed, moments()) for seed, moments in walks):
            return _describe(method, orders)
    return None


def _is_laid_out_as_the_references(output: MazeOutput) -> bool:
    """The required form also allows spaces after a link, and more or fewer line ends after the last."""
    if not (output.survey.search and output.survey.search.as_written):
        return False
    content, lines = output.content.replace(b"\r\n", b"\n"), len(output.file.links)
    return not output.file.bad_lines and content.count(b")\n") == lines and content.endswith(b")\n")


def _replay(maze: MazeSurvey) -> list[Moment]:
    search = maze.search
    assert search
    numbering, last = search.numbering, maze.n - 1
    stride, unvisited = numbering.stride, numbering.grid(maze.n)
    steps = dict(zip((1, -stride, -1, stride), _STEPS, strict=True))
    sides = [(line == last) - (line == 0) for line in range(maze.n)]
    moments: list[Moment] = []

    def stand(cell: int, entering: bool, step: Step | None) -> None:
        near = unvisited[cell + 1], unvisited[cell - stride], unvisited[cell - 1], unvisited[cell + stride]
        part = sides[cell // stride - 1], sides[cell % stride]
        moments.append((cell, part, entering, _OPEN_STEPS[near], step))

    entered = numbering.number(maze.start)
    unvisited[entered] = 0
    for cell, child in search.moves:
        if cell != entered:
            stand(entered, True, None)
        stand(cell, cell == entered, steps[child - cell])
        entered, unvisited[child] = child, 0
    stand(entered, True, None)
    return moments


def _narrow(method: Method, orders: dict[Part, frozenset[Order]], seed: str, moments: list[Moment]) -> bool:
    """Strike out the orders that this walk rules out, and say whether each part has one left."""
    generator = random.Random(int(seed) if method.integer_seed else seed)
    shuffled: dict[int, tuple[Order, tuple[int, ...]]] = {}
    for cell, part, entering, open_now, step in moments:
        if method.call == "choice":
            if step:
                shuffled[cell] = open_now, (generator.choice(range(len(open_now))),)
        elif entering:
            listed = open_now if method.among == "unvisited" else _listed(method.among, part)
            shuffled[cell] = listed, _positions(method, generator, len(listed))
        if len(open_now) > 1:
            orders[part] &= _leading_to(step, *shuffled[cell], open_now)
            if not orders[part]:
                return False
    return True


def _positions(method: Method, generator: random.Random, length: int) -> tuple[int, ...]:
    positions = list(range(length))
    if method.call == "sample":
        positions = generator.sample(positions, length)
    else:
        generator.shuffle(positions)
    return tuple(positions[::-1] if method.from_end else positions)


@cache
def _leading_to(step: Step, listed: Order, positions: tuple[int, ...], open_now: Order) -> frozenset[Order]:
    """The orders under which `step` is the first that is open, when `listed` is taken in these positions."""
    return frozenset(
        order
        for order, in_order in _arrangements(listed)
        if step == next(in_order[place] for place in positions if in_order[place] in open_now)
    )


@cache
def _arrangements(listed: Order) -> list[tuple[Order, Order]]:
    """Each order of all four steps, with how it arranges these."""
    return [(order, tuple(step for step in order if step in listed)) for order in _ORDERS]


@cache
def _listed(among: str, part: Part) -> Order:
    beyond = () if among == "all four" else ((part[0], 0), (0, part[1]))
    return tuple(step for step, change in _CHANGES.items() if change not in beyond)


def _describe(method: Method, orders: dict[Part, frozenset[Order]]) -> Reason:
    def exceptions(usual: Order) -> list[Part]:
        return [part for part in _PARTS if usual not in orders[part]]

    def first(part: Part) -> Order:
        listed = _listed(method.among, part)
        fitting = {in_order for order, in_order in _arrangements(listed) if order in orders[part]}
        return next(each for each in permutations(listed) if each in fitting)

    fitting = (order for order in _ORDERS if order in orders[0, 0])
    usual = min(fitting, key=lambda order: len(exceptions(order)))
    seed = reason("maze.seed-as-integer") if method.integer_seed else reason("maze.seed-as-text")
    choices = reason("maze.choices", seed=seed, method=method.words, steps=usual)
    for part in exceptions(usual):
        choices = reason("maze.choices-with-exception", choices=choices, part=_PARTS[part], steps=first(part))
    return choices
