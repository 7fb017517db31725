"""The fixed cases, on which every maze program is run."""

from grader.api import Case
from grader.assignments.maze.arguments import OUTPUTS, Arguments

COURSE_EXAMPLE = "the course's example"
SEED_ZERO = "seed 0"
SEED_SERIES = "one of many seeds"

# Pairs that differ only at the end, at the beginning or in a high bit, to test that the whole seed is used.
NUMERIC_TWINS = [
    ("2015020601", "2015020602"),
    ("12345678901234567890", "12345678901234567891"),
    ("7", "1000000007"),
    ("5", str(5 + 2**30)),
]
TEXT_TWINS = ("a long seed that ends in A", "a long seed that ends in B")
SERIES_SIZE = 10

# The cases whose files are compared with the reference's, by name.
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
_TEXT = [
    *(Arguments(10, 5, 5, seed) for seed in ("abc", "Γειά σου", "Maze 2015!", *TEXT_TWINS)),
    Arguments(7, 6, 0, "Γειά"),
    Arguments(2, 0, 0, "abc"),
]


def series(n: int) -> list[Case]:
    """Cases with 32 different seeds on one grid and start, to test that the seed matters."""
    runs = [str(first + step) for first in (1, 20150201) for step in range(13)]
    seeds = dict.fromkeys([*runs, *(seed for twins in NUMERIC_TWINS for seed in twins)])
    return [Arguments(n, n * 2 // 5, n * 3 // 5, seed).case(SEED_SERIES) for seed in seeds]


FIXED = (
    *(arguments.case(name) for name, arguments in COMPARED.items()),
    Arguments(1, 0, 0, "1").case(),
    *(arguments.case() for arguments in _TEXT),
    *series(SERIES_SIZE),
)
