"""How large a board and how long a game may be."""

from reference.simulator.errors import LabyrinthError

MAX_SIZE = 5_000
MAX_MATRICES = 1_000_000
MAX_CELLS = 1_000_000_000
MAX_LINE_LENGTH = 100_000
MAX_GAMES = 1_000_000

# A walk ends with probability 1, but a winding corridor can outlast anyone's patience, and a
# generator with a period could in principle circle for ever. This makes the end certain.
DEFAULT_MAX_STEPS = 10_000_000_000


def check_dimensions(size: int, count: int) -> None:
    if size < 1 or count < 1:
        raise LabyrinthError("rows, columns and matrices must each number at least 1")
    if size > MAX_SIZE:
        raise LabyrinthError(f"{size} rows and columns are above the limit of {MAX_SIZE:,}")
    if count > MAX_MATRICES:
        raise LabyrinthError(f"{count} matrices are above the limit of {MAX_MATRICES:,}")
    if size * size * count > MAX_CELLS:
        raise LabyrinthError(f"{size} x {size} x {count} cells are above the limit of {MAX_CELLS:,}")
