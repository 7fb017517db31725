"""Any set of free choices is recognised from the output, and nothing else is."""

import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignments.maze.cases import COMPARED
from grader.assignments.maze.output import MazeOutput
from grader.assignments.maze.solutions.free_choices import infer_choices
from reference.make_maze import as_text

STEPS = [(0, 1), (-1, 0), (0, -1), (1, 0)]
SMALL = [arguments for arguments in COMPARED.values() if arguments.n <= 12]
ORDERS = st.fixed_dictionaries({part: st.permutations(STEPS) for part in product((-1, 0, 1), repeat=2)})


def students_output(arguments, orders, call="sample", among="in-bounds", from_end=False, seed_type=str):
    n, generator = arguments.n, random.Random(seed_type(arguments.seed))
    grid, links = set(product(range(n), repeat=2)), []
    free = set(grid)

    def visit(cell):
        free.remove(cell)
        x, y = cell
        around = [(x + dx, y + dy) for dx, dy in orders[(x == n - 1) - (x == 0), (y == n - 1) - (y == 0)]]
        listed = [c for c in around if c in {"in-bounds": grid, "unvisited": free, "all four": around}[among]]
        if call == "sample":
            listed = generator.sample(listed, len(listed))
        elif call == "shuffle":
            generator.shuffle(listed)
        while options := [
            c for c in (listed[::-1] if from_end and call != "choice" else listed) if c in free
        ]:
            links.append((cell, generator.choice(options) if call == "choice" else options[0]))
            visit(links[-1][1])

    visit(arguments.start)
    return MazeOutput.of(arguments, arguments.output, as_text(links).encode())


@given(
    ORDERS,
    st.sampled_from(["sample", "shuffle", "choice"]),
    st.sampled_from(["in-bounds", "unvisited", "all four"]),
    st.booleans(),
    st.sampled_from([str, int]),
)
def test_every_combination_is_recognised(orders, call, among, from_end, seed_type):
    outputs = [students_output(each, orders, call, among, from_end, seed_type) for each in SMALL]
    choices = str(infer_choices(outputs))
    assert choices.startswith("the seed as text" if seed_type is str else "the seed as an integer")
    assert call in choices


@pytest.mark.parametrize("ending", [b"", b"\n\n", b" \n"])
def test_a_file_that_ends_otherwise_than_the_references_is_not_equivalent(ending):
    usual = students_output(SMALL[0], dict.fromkeys(product((-1, 0, 1), repeat=2), STEPS))
    assert infer_choices([usual])
    assert infer_choices([MazeOutput.of(usual.arguments, usual.name, usual.content[:-1] + ending)]) is None


def test_choices_that_change_between_cases_are_not_equivalent():
    one, other = (dict.fromkeys(product((-1, 0, 1), repeat=2), steps) for steps in (STEPS, STEPS[::-1]))
    assert infer_choices([students_output(each, one if each.n < 10 else other) for each in SMALL]) is None
    assert (
        infer_choices([students_output(each, one, seed_type=lambda seed: seed + "!") for each in SMALL])
        is None
    )
