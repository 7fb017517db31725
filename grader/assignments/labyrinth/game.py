"""One game, as far as it can be made out from what the program left."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from grader.api import Failure
from grader.assignments.labyrinth.board import OUTPUT, Board
from grader.assignments.labyrinth.matrices import Rows, wrong_shape
from grader.assignments.labyrinth.totals import Totals
from grader.text import one_line

_LINES_SHOWN = 40


@dataclass(frozen=True)
class Game:
    board: Board
    totals: Totals | Failure
    rows: Rows | Failure
    written: bytes  # the output file

    @property
    def is_readable(self) -> bool:
        return not (isinstance(self.totals, Failure) or isinstance(self.rows, Failure))

    @cached_property
    def cells(self) -> list[tuple[str, str]] | None:
        """Each cell before and after, if the final matrices have the input's shape."""
        if isinstance(self.rows, Failure) or wrong_shape(self.board, self.rows):
            return None
        return list(zip(self.board.cells, (cell for row in self.rows for cell in row), strict=True))

    @cached_property
    def drops(self) -> list[int] | None:
        """By how much each changed digit fell. None if any digit did something other than fall."""
        if self.cells is None:
            return None
        digits = [(int(before), after) for before, after in self.cells if before.isdigit()]
        if not all(after.isdigit() and int(after) <= before for before, after in digits):
            return None
        return [before - int(after) for before, after in digits if int(after) < before]

    @property
    def took_something(self) -> bool:
        return bool(self.drops) or (isinstance(self.totals, Totals) and self.totals.items > 0)

    def failure(self, cause: str, message: str, hint: str, *, needs_review: bool = False) -> Failure:
        """With this run's own output, since another run may take another walk."""
        parts = [f"In this run your program reported: {self.totals}."] * isinstance(self.totals, Totals)
        if lines := self.written.decode(errors="replace").rstrip().splitlines():
            shown = [one_line(line.rstrip().expandtabs()) for line in lines[:_LINES_SHOWN]]
            parts.append("\n".join([f"{OUTPUT}:", *shown, *["…"] * (len(lines) > _LINES_SHOWN)]))
        return Failure(message, hint, cause, "\n\n".join(parts), needs_review=needs_review)


def digest(totals: Totals, written: bytes) -> str:
    """What a student kit holds in place of the reference's output."""
    return hashlib.sha256(f"{totals}\n".encode() + written).hexdigest()
