"""The cases that a maze program is run on."""

from dataclasses import replace

from grader.assignments import generation
from grader.assignments.interface import Case
from grader.assignments.maze.arguments import LARGEST_N, OUTPUTS, Arguments

COURSE_EXAMPLE = "the course's example"
SEED_ZERO = "seed 0"
SEED_SERIES = "one of many seeds"

COMPARED = {
    COURSE_EXAMPLE: Arguments(10, 5, 5, "20150206", OUTPUTS[1]),
    "smallest grid": Arguments(2, 0, 0, "1"),
    "smallest grid, other corner": Arguments(2, 1, 0, "2"),
    "centre of three": Arguments(3, 1, 1, "1"),
    "another file name": Arguments(4, 1, 2, "44", OUTPUTS[2]),
    "top left corner": Arguments(5, 0, 0, "7"),
    "top right corner": Arguments(7, 6, 0, "42"),
    "bottom left corner": Arguments(6, 0, 5, "1000"),
    "bottom right corner": Arguments(8, 7, 7, "31337"),
    "top border": Arguments(9, 4, 0, "99"),
    "left border": Arguments(11, 0, 7, "2015"),
    "right border": Arguments(13, 12, 3, "65536"),
    "bottom border": Arguments(12, 10, 11, "123456789"),
    "above the diagonal": Arguments(15, 11, 2, "8"),
    "below the diagonal": Arguments(20, 3, 16, "271828"),
    SEED_ZERO: Arguments(10, 2, 7, "0"),
    "long seed": Arguments(6, 3, 2, "12345678901234567890"),
    "largest grid, first corner": Arguments(30, 0, 0, "20150206"),
    "largest grid, last corner": Arguments(30, 29, 29, "1"),
    "largest grid, border": Arguments(30, 29, 13, "2"),
    "largest grid, inside": Arguments(30, 14, 21, "3"),
}
# Each shares its grid and start with a numeric case, so that a fault of the grid is not blamed on the text.
_TEXT = [Arguments(10, 5, 5, seed) for seed in ("abc", "Γειά σου", "Maze 2015!")] + [
    Arguments(7, 6, 0, "Γειά")
]
_SERIES = [Arguments(10, 4, 6, str(first + step)) for first in (1, 20150201) for step in range(16)]

_SIZES = range(2, LARGEST_N + 1)
_SIZE_STRIDE = 12  # spreads even a few cases over all sizes
# Where x and y lie: on the first line, on the last, or between (None). Eleven places against 29 sizes meet
# in every combination within 319 cases.
_PLACES = [
    *[(None, None), (0, 0), (None, 0), (-1, -1), (0, None), (None, None)],
    *[(-1, 0), (None, -1), (None, None), (0, -1), (-1, None)],
]
_TEXT_PER_HUNDRED = 13  # which leaves three numeric cases for each size


def fixed_cases() -> list[Case]:
    return [
        Arguments(1, 0, 0, "1").case(),
        *(arguments.case(name) for name, arguments in COMPARED.items()),
        *(arguments.case() for arguments in _TEXT),
        *(arguments.case(SEED_SERIES) for arguments in _SERIES),
    ]


def generated_cases(seed: int, count: int) -> list[Case]:
    """Left to itself Hypothesis misses sizes. So sizes and places take turns, and it draws the rest."""
    if count == 0:
        return []
    from hypothesis import strategies as st

    from grader.assignments.maze.strategies import numeric_seeds, text_seeds

    along = st.integers(0, LARGEST_N - 1)
    text_count = count * _TEXT_PER_HUNDRED // 100
    numeric = []
    draws = generation.draw(st.tuples(along, along, numeric_seeds()), seed, count - text_count)
    for turn, (*offsets, maze_seed) in enumerate(draws):
        n = _SIZES[turn * _SIZE_STRIDE % len(_SIZES)]
        place = _PLACES[(turn + seed) % len(_PLACES)]
        x, y = (_coordinate(line, offset, n) for line, offset in zip(place, offsets, strict=True))
        numeric.append(Arguments(n, x, y, maze_seed))
    texts = generation.draw(text_seeds(), seed, text_count) if text_count else []
    twins = [arguments._replace(seed=text) for arguments, text in zip(numeric, texts, strict=False)]
    return [replace(arguments.case(), origin="generated") for arguments in numeric + twins]


def _coordinate(line: int | None, offset: int, n: int) -> int:
    if line is not None:
        return line % n
    return 1 + offset % (n - 2) if n > 2 else offset % n
