"""Writing a board the way that the student's own input.data is written.

Many programs read only the layout that they were tried on: a space after every cell, or a last blank line.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import mode
from typing import Self

from grader.assignments.labyrinth.board import Board

_HEADER = re.compile(r"\s*(?P<numbers>\d+(?:[ \t]+\d+){1,2})(?P<end>\s*\n)")
_ROW = re.compile(r"(?<![ \t])(?P<start>[ \t]*)(?P<cells>[\d#*](?:[ \t]*[\d#*])+)(?P<end>\s*\n|\s*\Z)")
_LONGEST_READ, _LONGEST_GAP = 100_000, 40


@dataclass(frozen=True)
class Layout:
    header: str  # a format, with `size` and `count`
    row_start: str
    between_cells: str
    between_rows: str
    between_matrices: str
    ending: str

    @classmethod
    def of(cls, example: bytes) -> Self | None:
        """None if the example is not a board."""
        text = example.decode("utf-8-sig", errors="replace")
        header = _HEADER.match(text)
        if not header or re.search(rf"\s{{{_LONGEST_GAP}}}", text[:_LONGEST_READ]):
            return None
        rows = list(_ROW.finditer(text[header.end() : _LONGEST_READ]))
        numbers = header["numbers"].split()
        size = int(numbers[0][:9])
        if not 1 < size <= len(rows):
            return None
        ends = [row["end"] for row in rows[:-1]]
        between_rows = mode(ends)
        newline = "\r\n" if "\r" in between_rows else "\n"
        return cls(
            header=_header_format(numbers) + header["end"],
            row_start=mode(row["start"] for row in rows),
            between_cells=mode(re.split(r"[\d#*]+", row["cells"])[1] for row in rows),
            between_rows=between_rows,
            between_matrices=mode(ends[size - 1 :: size] or [between_rows + newline]),
            ending=text[len(text.rstrip()) :][:_LONGEST_GAP],
        )

    def write(self, board: Board) -> str:
        matrices = self.between_matrices.join(map(self._matrix, board.matrices))
        return self.header.format(size=board.size, count=board.count) + matrices + self.ending

    def _matrix(self, rows: Iterable[str]) -> str:
        return self.between_rows.join(self.row_start + self.between_cells.join(row) for row in rows)


def _header_format(numbers: list[str]) -> str:
    if len(numbers) == 3:
        return "{size} {size} {count}"
    return "{size} {size}" if numbers[0] == numbers[1] else "{size} {count}"
