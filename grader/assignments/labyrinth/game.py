"""One game, as far as it can be made out from what the program left."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from grader.api import Failure, Run
from grader.assignments.labyrinth.board import OUTPUT, Board
from grader.assignments.labyrinth.matrices import Final, find_final, wrong_shape
from grader.assignments.labyrinth.totals import Labels, Totals, in_words
from grader.assignments.labyrinth.transcript import PRINTED, is_cut, texts_left
from grader.assignments.labyrinth.vocabulary import COUNTS, ITEMS
from grader.text import one_line

# A variety of its own keeps what is meant for a person from being shrunk into a plain failure.
UNSURE = "unsure"

_ROWS_SHOWN, _LINES_SHOWN, _FILES_SHOWN = 40, 15, 3


@dataclass(frozen=True)
class Game:
    board: Board
    totals: Totals
    final: Final | None
    wrong_shape: str | None  # of the output file, if no matrices were found
    written: bytes | None  # the output file
    endings: Mapping[str, Sequence[str]]  # the last lines of each text that the run left
    exact: bool  # the course prescribes five totals, the outcome and the output file
    is_cut: bool  # some of what it wrote was not kept

    @classmethod
    def read(cls, board: Board, run: Run, labels: Labels, *, exact: bool) -> Self:
        texts = texts_left(run)
        totals = labels.read(texts)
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
        return [name for name in (*COUNTS, "outcome") if name not in self.totals.values]

    @property
    def drops(self) -> list[int]:
        return self.final.drops if self.final else []

    @property
    def shows_matrices(self) -> bool:
        """Not just a copy of the input, such as one printed before the game."""
        return bool(
            self.wrong_shape or (self.final and (self.final.is_changed or self.final.source == OUTPUT))
        )

    def reported(self, total: str) -> int | None:
        return max(self.totals.counts[total].values) if total in self.totals.counts else None

    @property
    def lines_read(self) -> str:
        counts = self.totals.counts
        read = [
            f"{name} {count.value}, from: {one_line(' / '.join(count.lines))}"
            for name in COUNTS
            if name in counts
            for count in (counts[name], counts[name].rival)
            if count
        ]
        return "\n".join(["What was read in this run:", *read]) if read else ""

    def failure(self, cause: str, message: str, hint: str) -> Failure:
        """With this run's own output, since another run may take another walk."""
        return Failure(message, hint, cause, _paragraphs(self.lines_read, self._matrices))

    def for_a_person(self, failure: Failure) -> Failure:
        """The failure as a question, with this game as the sample."""
        names = [name for name in self.endings if name != PRINTED][:_FILES_SHOWN]
        shown = [
            _quoted(f"The end of {name}", self.endings[name])
            if name in self.endings
            else "It printed nothing."
            for name in (PRINTED, *names)
        ]
        detail = _paragraphs(self.lines_read, *shown)
        return replace(failure, detail=detail, variety=UNSURE, needs_review=True)

    @property
    def _matrices(self) -> str:
        if self.final and not self.final.is_the_output_file:
            cells, size = [after for _, after in self.final.cells], self.board.size
            rows = [" ".join(cells[start : start + size]) for start in range(0, len(cells), size)]
            return _quoted(f"The matrices, as read from {self.final.source}", rows)
        lines = (self.written or b"").decode(errors="replace").rstrip().splitlines()
        return _quoted(OUTPUT, lines) if lines else ""


def digest(values: Mapping[str, object], written: bytes) -> str:
    """What a student kit holds in place of the reference's output."""
    return hashlib.sha256(f"{in_words(values)}\n".encode() + written).hexdigest()


def _quoted(title: str, lines: Sequence[str]) -> str:
    shown = [one_line(line.rstrip().expandtabs()) for line in lines[:_ROWS_SHOWN]]
    return "\n".join([f"{one_line(title)}:", *shown, *["…"] * (len(lines) > _ROWS_SHOWN)])


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
