"""The books that are open, and the writing of their reports."""

import threading
import time
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from grader.course.term import Term
from grader.desk.books import Book, Sheet
from grader.desk.names import REAL_NAMES, Aliases, Names
from grader.desk.queue import Queue
from grader.errors import GraderError
from grader.model.decisions import stamp
from grader.model.results import Results
from grader.termbook import write_term

_LEAST_PAUSE = 0.1  # seconds


class Desk:
    """A decision is on the disk before its request is answered. The class's reports follow in a pause."""

    def __init__(self, term: Term, by: str | None) -> None:
        self.term, self.by = term, stamp(by).by
        # A changed rubric takes effect only in the assignments that this desk writes the reports of.
        everything = term.assignments.values() or [term.common]
        self.whole_term = [
            Book(each if each in term.chosen else replace(each, rubric=())) for each in everything
        ]
        self.books = {book.key: book for book in self.whole_term if book.settings in term.chosen}
        self.trouble = ""  # why the reports could not be written
        # Those of earlier sheets are let go, since each holds a whole class.
        self._queues_of = lru_cache(1)(lambda sheets: lru_cache(2 * (len(sheets) + 1))(Queue))
        self._aliases = lru_cache(1)(Aliases)
        self._writing, self._planning = threading.Lock(), threading.Lock()
        self._timer: threading.Timer | None = None
        self._pause, self._term_is_behind = _LEAST_PAUSE, True

    def sheets(self) -> tuple[Sheet, ...]:
        return tuple(book.sheet() for book in self.books.values() if book.is_graded)

    def queue(self, only: str | None = None, names: Names = REAL_NAMES) -> Queue:
        sheets = self.sheets()
        return self._queues_of(sheets)(tuple(each for each in sheets if only in (None, each.book.key)), names)

    def aliases(self) -> Aliases:
        return self._aliases(tuple(book.sheet().index for book in self.whole_term if book.is_graded))

    def report_soon(self) -> None:
        with self._planning:
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(self._pause, self._report_or_note)
            self._timer.start()

    def report(self) -> None:
        with self._planning:
            if self._timer:
                self._timer.cancel()
        with self._writing:
            started = time.monotonic()
            for book in self.books.values():
                self._term_is_behind |= book.is_graded and book.markbook.catch_up()
            if self._term_is_behind:
                write_term(self.term, self._marks_in)
                # Saving waits while reports are written, so those of a large class need a longer pause.
                self._pause = max(_LEAST_PAUSE, time.monotonic() - started)
            self._term_is_behind, self.trouble = False, ""

    def _marks_in(self, out: Path) -> Results:
        """The books have them at hand. Working a large course out again would take seconds, at each save."""
        return next(book for book in self.whole_term if book.settings.out == out).markbook.marks().results

    def _report_or_note(self) -> None:
        try:
            self.report()
        except (GraderError, OSError) as error:
            self.trouble = f"Your decisions are saved, but the reports are behind. {error}"
