"""Hypothesis strategies for a maze program's arguments."""

from string import ascii_letters, digits

from hypothesis import strategies as st

from grader.assignments.maze.arguments import LARGEST_N, Arguments
from grader.assignments.maze.links import Cell

_LETTERS = ascii_letters + "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώΑΓΔΘΛΞΠΣΦΩ"


def sizes(smallest: int = 2, largest: int = LARGEST_N) -> st.SearchStrategy[int]:
    return st.integers(smallest, largest)


def starts(n: int) -> st.SearchStrategy[Cell]:
    """Any cell, with corners and borders more often than by chance."""
    coordinate = st.integers(0, n - 1) | st.sampled_from([0, n - 1])
    return st.tuples(coordinate, coordinate)


def numeric_seeds() -> st.SearchStrategy[str]:
    return st.integers(0, 2**32 - 1).map(str)


def text_seeds() -> st.SearchStrategy[str]:
    """Text that a person would type. It begins with a letter, so it is neither an option nor a number."""
    rest = st.text(st.sampled_from(_LETTERS + digits + " _.-!"), max_size=11)
    return st.builds(lambda first, more: (first + more).rstrip(), st.sampled_from(_LETTERS), rest)


@st.composite
def arguments(draw: st.DrawFn, smallest: int = 2, largest: int = LARGEST_N) -> Arguments:
    n = draw(sizes(smallest, largest))
    return Arguments(n, *draw(starts(n)), draw(numeric_seeds() | text_seeds()))
