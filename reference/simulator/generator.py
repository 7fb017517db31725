"""Random boards that can always be played."""

import random
from collections.abc import Iterator

from reference.simulator.errors import LabyrinthError
from reference.simulator.limits import check_dimensions
from reference.simulator.matrix import MOST_ITEMS, SYMBOLS, Matrix

DEFAULT_WALLS = 0.15
DEFAULT_HAZARDS = 0.1

_DIGITS = MOST_ITEMS + 1


def random_matrices(
    size: int, count: int, *, seed: int, walls: float = DEFAULT_WALLS, hazards: float = DEFAULT_HAZARDS
) -> Iterator[Matrix]:
    """`walls` and `hazards` are each cell's chance of being one. The ten digits share the rest."""
    check_dimensions(size, count)
    if size < 2:
        raise LabyrinthError("the size must be at least 2, or no cell could serve as an entry")
    if not (walls >= 0 and hazards >= 0 and walls + hazards <= 1):
        raise LabyrinthError(
            f"the shares of walls ({walls}) and hazards ({hazards}) must be 0 or more and add up to 1 at most"
        )
    digit = max(0, 1 - walls - hazards) / _DIGITS
    weights = [{"#": walls, "*": hazards}.get(symbol, digit) for symbol in SYMBOLS]
    generator = random.Random(seed)
    return (_random_matrix(size, weights, generator) for _ in range(count))


def _random_matrix(size: int, weights: list[float], generator: random.Random) -> Matrix:
    rows = ("".join(generator.choices(SYMBOLS, weights, k=size)) for _ in range(size))
    matrix = Matrix.from_rows(size, rows)
    if not matrix.has_entry():
        # Drawing again might never succeed. Two open cells side by side always do.
        matrix.set_row(0, "00" + next(matrix.symbol_rows())[2:])
    return matrix
