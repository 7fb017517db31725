"""One game, as far as it can be made out from what the program left."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from grader.api import Failure, Reason, Run, Words, reason, stacked
from grader.assignments.labyrinth import names
from grader.assignments.labyrinth.board import OUTPUT, Board
from grader.assignments.labyrinth.matrices import Final, find_final, wrong_shape
from grader.assignments.labyrinth.totals import Totals, TotalsReader
from grader.assignments.labyrinth.transcript import PRINTED, is_cut, texts_left
from grader.assignments.labyrinth.vocabulary import COUNTS, ITEMS, OUTCOME
from grader.text import one_line

# The variety of failures that wait for a person. Shrinking keeps a failure's variety, so it cannot turn one
# of these into a certain failure.
UNSURE = "unsure"

_ROWS_SHOWN, _LINES_SHOWN, _FILES_SHOWN = 40, 15, 3


@dataclass(frozen=True)
class Game:
    board: Board
    totals: Totals
    final: Final | None
    wrong_shape: Reason | None  # of the output file, if no matrices were found
    written: bytes | None  # the output file
    endings: Mapping[str, Sequence[str]]  # the last lines of each text that the run left
    exact: bool  # the course prescribes five totals, the outcome and the output file
    is_cut: bool  # some of what it wrote was not kept

    @classmethod
    def read(cls, board: Board, run: Run, reader: TotalsReader, *, exact: bool) -> Self:
        texts = texts_left(run)
        totals = reader.read(texts)
        items = totals.counts[ITEMS].values if ITEMS in totals.counts else ()
        final = find_final(board, {OUTPUT: texts.get(OUTPUT, [])} if exact else texts, items)
        misshapen = None if final and final.is_changed else wrong_shape(board, texts.get(OUTPUT, []))
        endings = {name: [*filter(None, lines)][-_LINES_SHOWN:] for name, lines in texts.items()}
        return cls(board, totals, final, misshapen, run.files.get(OUTPUT), endings, exact, is_cut(run))

    @property
    def missing(self) -> list[str]:
        """What the course asks for and the game does not show."""
        return self.missing_from_the_original if self.exact else self.totals.missing

    @property
    def missing_from_the_original(self) -> list[str]:
        return [name for name in (*COUNTS, OUTCOME) if name not in self.totals.values]

    @property
    def drops(self) -> list[int]:
        return self.final.drops if self.final else []

    @property
    def shows_matrices(self) -> bool:
        """Whether the final matrices were found, and not just a copy of the input from before the game."""
        return bool(
            self.wrong_shape or (self.final and (self.final.is_changed or self.final.source == OUTPUT))
        )

    def reported(self, total: str) -> int | None:
        return max(self.totals.counts[total].values) if total in self.totals.counts else None

    @property
    def lines_read(self) -> Words:
        """Each total beside the line that it was read from, so that a person can check the reading."""
        counts = self.totals.counts
        read = tuple(
            reason(
                "labyrinth.total-read",
                total=names.TOTALS[name],
                value=count.value,
                lines=one_line(" / ".join(count.lines)),
            )
            for name in COUNTS
            if name in counts
            for count in (counts[name], counts[name].rival)
            if count
        )
        return reason("labyrinth.what-was-read", totals=read) if read else ""

    def failure(self, cause: str, message: Words, hint: Words = "") -> Failure:
        """A failure that quotes this run's output, since running it again may give another walk."""
        return Failure(message, hint, cause, stacked(self.lines_read, self._matrices))

    def for_a_person(self, failure: Failure) -> Failure:
        """Leave the failure for a person to decide, and show them how this game ended."""
        files = [name for name in self.endings if name != PRINTED][:_FILES_SHOWN]
        shown = [
            reason("labyrinth.last-lines", source=names.source(name), lines=_quoted(self.endings[name]))
            if name in self.endings
            else reason("labyrinth.printed-nothing")
            for name in (PRINTED, *files)
        ]
        return replace(failure, detail=stacked(self.lines_read, *shown), variety=UNSURE, needs_review=True)

    @property
    def _matrices(self) -> Words:
        if self.final and not self.final.is_the_output_file:
            cells, size = [after for _, after in self.final.cells], self.board.size
            rows = [" ".join(cells[start : start + size]) for start in range(0, len(cells), size)]
            source = names.source(self.final.source)
            return reason("labyrinth.matrices-as-read", source=source, lines=_quoted(rows))
        lines = (self.written or b"").decode(errors="replace").rstrip().splitlines()
        return f"{OUTPUT}:{_quoted(lines)}" if lines else ""


def digest(values: Mapping[str, object], written: bytes) -> str:
    """What a student kit holds in place of the reference's output."""
    totals = ", ".join(f"{name} {value}" for name, value in values.items())
    return hashlib.sha256(f"{totals}\n".encode() + written).hexdigest()


def _quoted(lines: Sequence[str]) -> str:
    """The first lines, to stand below a heading: each begins with a line break."""
    shown = [one_line(line.rstrip().expandtabs()) for line in lines[:_ROWS_SHOWN]]
    return "".join(f"\n{line}" for line in [*shown, *["…"] * (len(lines) > _ROWS_SHOWN)])
