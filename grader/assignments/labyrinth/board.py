"""One game's input: the matrices and the start."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

from grader.api import Case
from grader.text import counted, one_line

INPUT, OUTPUT = "dataset/input.data", "dataset/output.data"
WALL, HAZARD = "#", "*"
NO_HAZARDS, NO_ITEMS, ONE_MATRIX = ODDITIES = ("no hazards", "no items", "one matrix")
SMALLEST = 3  # the least size with a cell that is on no border

Position = tuple[int, int]  # row and column, from 0
Matrix = tuple[str, ...]  # a row is its cells with nothing between them, such as `3#*0`

# A hash seed other than 0 starts Python anew for every game. A failure in a forked interpreter counts only
# if it happens again in a new one, and a random walk need never repeat its fault.
_FRESH = 1
_CELL = re.compile(r"[0-9#*]")
_NUMBER = re.compile(r"[0-9]{1,9}")


@dataclass(frozen=True)
class Board:
    matrices: tuple[Matrix, ...]
    start: Position = (1, 1)

    @classmethod
    def filled(cls, cell: str, size: int, count: int) -> Self:
        return cls(((cell * size,) * size,) * count)

    @classmethod
    def parse(cls, text: str, start: str) -> Self:
        """Raises ValueError with the cause."""
        numbered = enumerate(text.removeprefix("\N{BYTE ORDER MARK}").splitlines(), 1)
        lines = [(number, line.split()) for number, line in numbered if line.strip()]
        header = _numbers(lines[0][1]) if lines else []
        if len(header) not in (2, 3) or header[0] != header[1] or header[0] < SMALLEST:
            raise ValueError(
                f"{INPUT} must begin with the rows, the columns and the number of matrices, such as '7 7 3', "
                f"for square matrices of at least {SMALLEST} rows"
            )
        size = header[0]
        rows = [_row(number, cells, size) for number, cells in lines[1:]]
        count = max(1, header[2] if header[2:] else len(rows) // size)
        if len(rows) != size * count:
            raise ValueError(f"{INPUT} has {counted(len(rows), 'row')}, but should have {size * count}")
        position = _numbers(start.split())
        if len(position) != 2 or max(position) >= size:
            raise ValueError(f"stdin must be the start, a row and a column from 0 to {size - 1}")
        matrices = tuple(tuple(rows[top : top + size]) for top in range(0, len(rows), size))
        return cls(matrices, (position[0], position[1]))

    @property
    def size(self) -> int:
        return len(self.matrices[0])

    @property
    def count(self) -> int:
        return len(self.matrices)

    @property
    def cells(self) -> str:
        """In the order of the file."""
        return "".join(row for matrix in self.matrices for row in matrix)

    @property
    def items(self) -> int:
        return sum(int(cell) for cell in self.cells if cell.isdigit())

    @property
    def header(self) -> str:
        return f"{self.size} {self.size} {self.count}"

    @property
    def text(self) -> str:
        return f"{self.header}\n" + "\n".join(_lines(matrix) for matrix in self.matrices)

    @property
    def oddities(self) -> list[str]:
        """The ways in which it is unlike all the course's boards. Right programs may never end on these."""
        return list(compress(ODDITIES, (HAZARD not in self.cells, not self.items, self.count == 1)))

    @property
    def oddity(self) -> str:
        return next(iter(self.oddities), "")

    def is_all(self, cell: str) -> bool:
        return set(self.cells) == {cell}

    def place(self, index: int) -> tuple[int, int, int]:
        """The matrix, row and column of `cells[index]`, each counted from 0."""
        matrix, within = divmod(index, self.size**2)
        return matrix, *divmod(within, self.size)

    def case(self, name: str = "", family: str = "") -> Case:
        return Case(
            stdin="{} {}\n".format(*self.start),
            files={INPUT: self.text},
            data=self,
            size=len(self.cells),
            name=name,
            family=family or self.oddity,
            hash_seed=_FRESH,
        )


def positions(size: int) -> Iterator[Position]:
    return ((row, column) for row in range(size) for column in range(size))


def with_cell(matrix: Matrix, position: Position, cell: str) -> Matrix:
    row, column = position
    return (*matrix[:row], matrix[row][:column] + cell + matrix[row][column + 1 :], *matrix[row + 1 :])


def _lines(rows: Iterable[str]) -> str:
    return "".join(" ".join(row) + "\n" for row in rows)


def _numbers(words: Sequence[str]) -> list[int]:
    return list(map(int, words)) if all(map(_NUMBER.fullmatch, words)) else []


def _row(number: int, cells: Sequence[str], size: int) -> str:
    if len(cells) != size:
        raise ValueError(f"line {number} of {INPUT} has {counted(len(cells), 'cell')}, not {size}")
    for cell in cells:
        if not _CELL.fullmatch(cell):
            raise ValueError(f"line {number} of {INPUT} has {one_line(cell, 20)!r}, not '#', '*' or a digit")
    return "".join(cells)
