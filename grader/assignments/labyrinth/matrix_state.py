"""A grid from a program's output, compared cell by cell with a matrix of its input."""

from dataclasses import dataclass
from functools import cached_property
from statistics import mode
from typing import Self

from grader.assignments.labyrinth.board import HAZARD, WALL
from grader.assignments.labyrinth.grids import Grid

UNKNOWN = "?"  # a cell that is covered by a marker, such as the boy's, or that was not saved
TERRAIN = (WALL, HAZARD)

_DIGITS = tuple("0123456789")
_CODES = {str(ord(sign)): sign for sign in (*_DIGITS, *TERRAIN, "/")}  # a char that was printed with %d
_BELOW_ZERO = "/"  # the char before 0


@dataclass(frozen=True)
class MatrixState:
    cells: tuple[tuple[str, str], ...]  # before and after, with the program's own signs turned into ours

    @classmethod
    def of(cls, matrix: str, grid: Grid) -> Self:
        if all(cell in _CODES for cell in grid):
            grid = tuple(_CODES[cell] for cell in grid)
        pairs = list(zip(matrix, grid, strict=True))
        signs = {sign: sign for sign in TERRAIN}
        for terrain in (HAZARD, WALL):
            if own := [after for before, after in pairs if before == terrain and after not in _DIGITS]:
                signs.setdefault(mode(own), terrain)
        return cls(tuple((before, _usual_sign(before, after, signs)) for before, after in pairs))

    @classmethod
    def unsaved(cls, matrix: str) -> Self:
        return cls(tuple((before, UNKNOWN) for before in matrix))

    @cached_property
    def faults(self) -> list[int]:
        """The cells that changed in a way that no step explains."""
        return [index for index, (before, after) in enumerate(self.cells) if not _is_lawful(before, after)]

    @cached_property
    def drops(self) -> list[int]:
        """By how much each lower digit fell."""
        digits = ((before, after) for before, after in self.cells if before in _DIGITS and after in _DIGITS)
        return [int(before) - int(after) for before, after in digits if after < before]

    @property
    def items_left(self) -> int:
        return sum(int(before) for before, _ in self.cells if before in _DIGITS) - sum(self.drops)

    @property
    def items_covered(self) -> int:
        return sum(int(before) for before, after in self.cells if before in _DIGITS and after == UNKNOWN)

    @property
    def markers(self) -> int:
        return sum(after == UNKNOWN for _, after in self.cells)

    @property
    def could_be_visited_map(self) -> bool:
        return all(after in ("0", "1", UNKNOWN, *TERRAIN) for _, after in self.cells)


def _usual_sign(before: str, after: str, signs: dict[str, str]) -> str:
    if after in _DIGITS:
        return after
    if before in TERRAIN:  # any other sign will do, also one that counts the visits
        return after if after in TERRAIN else before
    if after == _BELOW_ZERO:
        return "-1"
    return after if after.removeprefix("-").isdecimal() else signs.get(after, UNKNOWN)


def _is_lawful(before: str, after: str) -> bool:
    return after in (before, UNKNOWN) or (before in _DIGITS and after in _DIGITS and after < before)
