"""One matrix, at a byte a cell.

The rows lie end to end inside a border of walls. A place is thus one index, a move is one
addition, and the edge needs no test of its own.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

Position = tuple[int, int]  # row and column, from 0

# The low bits of a cell are its content: 0 to 9 items, a hazard or a wall.
SYMBOLS = "0123456789*#"
MOST_ITEMS = 9
HAZARD = SYMBOLS.index("*")
WALL = SYMBOLS.index("#")
CONTENT = 0b1111

# The high bits are flags. A wall never carries one.
EXIT = 1 << 4  # in the last row or column
ENTERED = 1 << 5  # he came into the matrix here
VISITED = 1 << 6

# Right, left, up, down, up-left, up-right, down-left, down-right.
DIRECTIONS = ((0, 1), (0, -1), (-1, 0), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1))

OPEN_RUN = re.compile(b"[^%c]+" % WALL)

_FROM_SYMBOL = bytes.maketrans(SYMBOLS.encode(), bytes(range(len(SYMBOLS))))
_TO_SYMBOL = SYMBOLS.ljust(CONTENT + 1, "?").encode() * (256 // (CONTENT + 1))
_AS_EXIT = bytes(cell if cell == WALL else cell | EXIT for cell in range(256))


@dataclass
class Matrix:
    size: int
    cells: bytearray

    @classmethod
    def of_walls(cls, size: int) -> Self:
        return cls(size, bytearray([WALL]) * (size + 2) ** 2)

    @classmethod
    def from_rows(cls, size: int, rows: Iterable[str]) -> Self:
        """Each row is its symbols with nothing between them, such as `3#*0`."""
        matrix = cls.of_walls(size)
        for row, symbols in enumerate(rows):
            matrix.set_row(row, symbols)
        return matrix

    @property
    def width(self) -> int:
        return self.size + 2

    def place(self, row: int, column: int) -> int:
        return (row + 1) * self.width + column + 1

    def position(self, place: int) -> Position:
        row, column = divmod(place, self.width)
        return row - 1, column - 1

    def moves(self) -> tuple[int, ...]:
        """What each of the eight directions adds to a place."""
        width = self.width
        return tuple(down * width + right for down, right in DIRECTIONS)

    def row(self, row: int) -> bytearray:
        first = self.place(row, 0)
        return self.cells[first : first + self.size]

    def set_row(self, row: int, symbols: str) -> None:
        cells = symbols.encode().translate(_FROM_SYMBOL)
        exits_from = 0 if row == self.size - 1 else -1
        first = self.place(row, 0)
        self.cells[first : first + self.size] = cells[:exits_from] + cells[exits_from:].translate(_AS_EXIT)

    def symbol_rows(self) -> Iterator[str]:
        return (self.row(row).translate(_TO_SYMBOL).decode() for row in range(self.size))

    def serves_as_entry(self, place: int) -> bool:
        cell = self.cells[place]
        if cell == WALL or cell & EXIT:
            return False
        return any(self.cells[place + move] != WALL for move in self.moves())

    def has_entry(self) -> bool:
        return any(self.serves_as_entry(run.start()) for run in OPEN_RUN.finditer(self.cells))
