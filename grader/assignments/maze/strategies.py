"""Hypothesis strategies for a maze program's arguments."""

from string import ascii_letters, digits

from hypothesis import strategies as st

from grader.api import Case
from grader.assignments.maze.arguments import Arguments
from grader.assignments.maze.links import LARGEST_N, Cell

_LETTERS = ascii_letters + "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώΑΓΔΘΛΞΠΣΦΩ"

_SIZES = range(2, LARGEST_N + 1)
_SIZE_STRIDE = 12  # spreads even a few cases over all sizes
# Where x and y lie, as a share of the way across. None is anywhere between the borders.
_PLACES: list[tuple[float | None, float | None]] = [
    *[(None, None), (0, 0), (None, 0), (1, 1), (0, None), (0.5, 0.5)],
    *[(1, 0), (None, 1), (None, None), (0, 1), (1, None)],
]
_NUMBERS_FOR_EACH_TEXT = 7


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
    signs = st.sampled_from(_LETTERS) | st.sampled_from(digits) | st.sampled_from(" _.-!")
    rest = st.lists(signs, max_size=11).map("".join)
    return st.builds(lambda first, more: (first + more).rstrip(), st.sampled_from(_LETTERS), rest)


@st.composite
def arguments(draw: st.DrawFn, smallest: int = 2, largest: int = LARGEST_N) -> Arguments:
    n = draw(sizes(smallest, largest))
    return Arguments(n, *draw(starts(n)), draw(numeric_seeds() | text_seeds()))


def cases() -> list[st.SearchStrategy[Case]]:
    """The strategies that grading and fuzzing draw from in turn. One alone would miss a size in 100 draws.

    Any 100 in a row have every size three times, and the whole list has every size with every kind of start.
    """
    on_text = sizes().flatmap(lambda n: _cases(n, starts(n), text_seeds()))
    turns = []
    for turn in range(len(_SIZES) * len(_PLACES)):
        n, place = _SIZES[turn * _SIZE_STRIDE % len(_SIZES)], _PLACES[turn % len(_PLACES)]
        turns.append(_cases(n, st.tuples(*(_coordinates(line, n) for line in place)), numeric_seeds()))
        if (turn + 1) % _NUMBERS_FOR_EACH_TEXT == 0:
            turns.append(on_text)
    return turns


def _cases(n: int, cells: st.SearchStrategy[Cell], seeds: st.SearchStrategy[str]) -> st.SearchStrategy[Case]:
    return st.builds(lambda start, seed: Arguments(n, start[0], start[1], seed).case(), cells, seeds)


def _coordinates(line: float | None, n: int) -> st.SearchStrategy[int]:
    if line is not None:
        return st.just(round(line * (n - 1)))
    return st.integers(1, n - 2) if n > 2 else st.integers(0, 1)
