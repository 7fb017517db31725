"""The test of randomness, on orders that are right and orders that are too weak."""

import itertools
import random

import pytest

from grader.api import Failure, Pass, Run, Trial
from grader.assignments.maze.cases import FIXED
from grader.assignments.maze.output import MazeOutput
from grader.assignments.maze.randomness import random_order
from grader.assignments.maze.survey import MazeSurvey
from reference.make_maze import make_maze


def swapped(chance, cells, step):
    for place in range(len(cells)):
        other = chance.randrange(len(cells))
        cells[place], cells[other] = cells[other], cells[place]
    return cells


def rotated(chance, cells, step):
    turn = chance.randrange(len(cells))
    return cells[turn:] + cells[:turn]


def never_in_place(chance, cells, step):
    for place in range(1, len(cells)):
        other = chance.randrange(place)
        cells[place], cells[other] = cells[other], cells[place]
    return cells


def sampled(chance, cells, step):
    return chance.sample(cells, len(cells))


EVEN = {
    "sample": sampled,
    "sort on random": lambda chance, cells, step: sorted(cells, key=lambda _: chance.random()),
    "swaps": swapped,
}
UNEVEN = {
    "sort on randint": lambda chance, cells, step: sorted(cells, key=lambda _: chance.randint(0, 3)),
    "rotation": rotated,
}
WEAK = {
    "15% of the time": lambda chance, cells, step: (
        sampled(chance, cells, step) if chance.random() < 0.15 else cells
    ),
    "a coin toss": lambda chance, cells, step: cells[:: chance.choice((1, -1))],
    "the first 8 cells": lambda chance, cells, step: sampled(chance, cells, step) if step < 8 else cells,
    "never in place": never_in_place,
}


def judged(order, number):
    """The fixed cases, as one program would do them. Each `number` is another program."""
    trials = []
    for case in (case for case in FIXED if case.name):
        n, start, chance, steps = (
            case.data.n,
            case.data.start,
            random.Random(f"{number} {case.data.seed}"),
            itertools.count(),
        )
        links = make_maze(
            n, start, lambda cells, chance=chance, steps=steps: order(chance, cells, next(steps))
        )
        maze = MazeSurvey(n, start, links, [], [], n * n, is_tree=True, crossing=None)
        trials.append(Trial(case, Run(), reading=MazeOutput(case.data, "", b"", None, maze)))
    return random_order(trials)


@pytest.mark.parametrize("name", EVEN)
def test_an_even_order_passes(name):
    assert [judged(EVEN[name], number) for number in range(3)] == [None] * 3


@pytest.mark.parametrize("name", UNEVEN)
def test_an_uneven_order_passes_with_a_remark(name):
    assert all(isinstance(judged(UNEVEN[name], number), Pass) for number in range(3))


@pytest.mark.parametrize("name", WEAK)
def test_a_weak_order_fails(name):
    assert all(isinstance(judged(WEAK[name], number), Failure) for number in range(3))


def test_the_message_says_what_was_seen():
    assert "With three ways open (" in judged(WEAK["a coin toss"], 0).text
    assert "it never went " in judged(WEAK["a coin toss"], 0).text
