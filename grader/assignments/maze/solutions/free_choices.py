"""Working out which of the choices left free would make the reference write a student's bytes.

There are too many neighbour orders to try: 24 for each of nine parts of the grid. But the student's own
walk says how long each shuffled list was, and so what the generator did to it. Replaying that walk strikes
out, part by part, every order that would have led elsewhere.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations, product

from grader.assignments.maze.links import Cell
from grader.assignments.maze.output import Output
from reference.make_maze import as_text

Step = tuple[int, int]
Order = tuple[Step, ...]
Part = tuple[int, int]  # for x and y: -1 on the first line, 1 on the last, 0 between

_STEP_NAMES = {(0, 1): "(x, y+1)", (-1, 0): "(x-1, y)", (0, -1): "(x, y-1)", (1, 0): "(x+1, y)"}
_STEPS: Order = tuple(_STEP_NAMES)
_PARTS = {
    (0, 0): "inside",
    (0, -1): "top border",
    (0, 1): "bottom border",
    (-1, 0): "left border",
    (1, 0): "right border",
    (-1, -1): "top left corner",
    (1, -1): "top right corner",
    (-1, 1): "bottom left corner",
    (1, 1): "bottom right corner",
}


@dataclass(frozen=True)
class Method:
    integer_seed: bool
    call: str  # sample, shuffle or choice
    among: str  # in-bounds, unvisited or all four
    from_end: bool = False

    def __str__(self) -> str:
        seed = "the seed as an integer" if self.integer_seed else "the seed as text"
        if self.call == "choice":
            return f"{seed}; choice among the unvisited neighbours at each step"
        return (
            f"{seed}; {self.call} over {self.among} neighbours, taken from the "
            f"{'end' if self.from_end else 'front'}"
        )


_METHODS = [
    *(
        Method(integer, call, among, from_end)
        for call, among, from_end, integer in product(
            ("sample", "shuffle"), ("in-bounds", "unvisited", "all four"), (False, True), (False, True)
        )
    ),
    *(Method(integer, "choice", "unvisited") for integer in (False, True)),
]


@dataclass(frozen=True)
class Moment:
    """The search stands in a cell, and takes one step from it."""

    part: Part
    open_on_entry: Order | None  # set only on first entering the cell
    open_now: Order
    step: Step | None  # None when it entered a dead end
    cell: Cell


def infer_choices(outputs: Sequence[Output]) -> str | None:
    """The choices in words, or None if no one set of them explains every output."""
    survivors = {method: _all_orders(method) for method in _METHODS}
    for output in outputs:
        moments = _replay(output)
        if moments is None:
            return None
        seed = output.arguments.seed
        survivors = {
            method: orders for method, orders in survivors.items() if _narrow(method, orders, seed, moments)
        }
        if not survivors:
            return None
    method, orders = next(iter(survivors.items()))
    return f"{method}; {_describe(orders)}"


def _replay(output: Output) -> list[Moment] | None:
    """None unless the file is a whole depth-first walk, written as the reference writes one."""
    maze = output.survey
    whole = len(maze.links) == maze.n**2 - 1 and maze.reached == maze.n**2 and not maze.strays
    if not whole or output.content.replace(b"\r\n", b"\n") != as_text(list(maze.links)).encode():
        return None
    unvisited = set(product(range(maze.n), repeat=2)) - {maze.start}
    links, path, entering, moments = iter(maze.links), [maze.start], True, []
    while path:
        x, y = cell = path[-1]
        steps = tuple([step for step in _STEPS if (x + step[0], y + step[1]) in unvisited])
        taken = None
        if steps:
            parent, child = next(links)
            if parent != cell or child not in unvisited:
                return None
            taken = child[0] - x, child[1] - y
            unvisited.remove(child)
            path.append(child)
        else:
            path.pop()
        if entering or steps:
            part = (x == maze.n - 1) - (x == 0), (y == maze.n - 1) - (y == 0)
            moments.append(Moment(part, steps if entering else None, steps, taken, cell))
        entering = bool(steps)
    return moments


def _narrow(method: Method, orders: dict[Part, list[Order]], seed: str, moments: list[Moment]) -> bool:
    """Strike out the orders that this walk rules out, and say whether each part has one left."""
    generator = random.Random(int(seed) if method.integer_seed else seed)
    shuffled: dict[Cell, tuple[Order, Sequence[int]]] = {}
    for moment in moments:
        if method.call == "choice":
            if moment.step:
                shuffled[moment.cell] = moment.open_now, [generator.choice(range(len(moment.open_now)))]
        elif moment.open_on_entry is not None:
            listed = moment.open_on_entry if method.among == "unvisited" else orders[moment.part][0]
            shuffled[moment.cell] = listed, _positions(method, generator, len(listed))
        if len(moment.open_now) > 1:
            left = orders[moment.part]
            left[:] = [order for order in left if _leads_here(order, *shuffled[moment.cell], moment)]
            if not left:
                return False
    return True


def _positions(method: Method, generator: random.Random, length: int) -> list[int]:
    positions = list(range(length))
    if method.call == "sample":
        positions = generator.sample(positions, length)
    else:
        generator.shuffle(positions)
    return positions[::-1] if method.from_end else positions


def _leads_here(order: Order, listed: Order, positions: Sequence[int], moment: Moment) -> bool:
    in_order = [step for step in order if step in listed]
    return moment.step == next(in_order[place] for place in positions if in_order[place] in moment.open_now)


def _all_orders(method: Method) -> dict[Part, list[Order]]:
    return {
        part: list(permutations(_STEPS if method.among == "all four" else _in_bounds(part)))
        for part in _PARTS
    }


@cache
def _in_bounds(part: Part, order: Order = _STEPS) -> Order:
    return tuple(step for step in order if step not in ((part[0], 0), (0, part[1])))


def _describe(orders: dict[Part, list[Order]]) -> str:
    def exceptions(usual: Order) -> list[Part]:
        return [part for part in _PARTS if {usual, _in_bounds(part, usual)}.isdisjoint(orders[part])]

    def named(order: Order) -> str:
        return ", ".join(_STEP_NAMES[step] for step in order)

    usual = min(orders[0, 0], key=lambda order: len(exceptions(order)))
    others = "".join(f"; {_PARTS[part]}: {named(orders[part][0])}" for part in exceptions(usual))
    return f"neighbours in the order {named(usual)}{others}"
