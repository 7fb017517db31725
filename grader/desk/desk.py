"""The books that are open, and the writing of their reports."""

import threading
import time
from functools import lru_cache

from grader.course.term import Term
from grader.desk.books import Book, Sheet
from grader.desk.queue import Queue
from grader.errors import GraderError
from grader.termbook import write_term

_LEAST_PAUSE = 0.1  # seconds


class Desk:
    """A decision is on the disk before its request is answered. The class's reports follow in a pause."""

    def __init__(self, term: Term, by: str | None) -> None:
        self.term, self.by = term, by
        self.books = {book.key: book for book in map(Book, term.chosen)}
        self.trouble = ""  # why the reports could not be written
        self._queue = lru_cache(len(self.books) + 1)(Queue)
        self._writing, self._planning = threading.Lock(), threading.Lock()
        self._timer: threading.Timer | None = None
        self._pause, self._term_is_behind = _LEAST_PAUSE, True

    def sheets(self) -> tuple[Sheet, ...]:
        return tuple(book.sheet() for book in self.books.values() if book.is_graded)

    def queue(self, only: str | None = None) -> Queue:
        return self._queue(tuple(each for each in self.sheets() if only in (None, each.book.key)))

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
                write_term(self.term)
                # Saving waits while reports are written, so those of a large class need a longer pause.
                self._pause = max(_LEAST_PAUSE, time.monotonic() - started)
            self._term_is_behind, self.trouble = False, ""

    def _report_or_note(self) -> None:
        try:
            self.report()
        except (GraderError, OSError) as error:
            self.trouble = f"Your decisions are saved, but the reports are behind. {error}"
