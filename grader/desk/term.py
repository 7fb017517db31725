"""One student's whole term, as staff need it for an appeal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.course.settings import Settings
from grader.desk.books import Book, Sheet
from grader.marks.arithmetic import TERM_MAXIMUM, term_shares, term_total
from grader.model.decisions import Change, Decision
from grader.model.points import shown
from grader.model.results import StudentResult
from grader.text import file_stem


@dataclass(frozen=True)
class TermPart:
    """One assignment."""

    settings: Settings
    worth: float  # of the term's total
    sheet: Sheet | None  # None until it is graded
    student: StudentResult | None  # None if they are not in its roster

    @property
    def name(self) -> str:
        return self.sheet.name if self.sheet else self.settings.name or ""

    @property
    def counts(self) -> float | None:
        """What it adds to the total."""
        share = self.student.share if self.student else None
        return None if share is None else shown(share * self.worth, self.worth)

    @property
    def decisions(self) -> Iterator[tuple[Decision, bool]]:
        """All that was ever decided, the earliest first, and whether each still counts."""
        if self.sheet and self.student:
            standing = self.sheet.all_that_count(self.student)
            for each in self.sheet.marks.decisions.decisions:
                if each.student == self.student.id:
                    yield each, each in standing

    @property
    def changes(self) -> list[Change]:
        history = self.sheet.marks.decisions.history if self.sheet else ()
        return [each for each in history if self.student and each.student == self.student.id]


class StudentTerm:
    def __init__(self, books: Sequence[Book], id: str) -> None:
        weights = {book.key: book.settings.weight for book in books}
        if not any(weights.values()):  # only outside a course, where the weight means nothing
            weights = dict.fromkeys(weights, 1)
        worths, parts = term_shares(weights), {}
        for book in books:
            sheet = book.sheet() if book.is_graded else None
            student = sheet.marks.results.everyone[id] if sheet and file_stem(id) in sheet.index.ids else None
            parts[book.key] = TermPart(book.settings, worths[book.key], sheet, student)
        self.parts = list(parts.values())
        shares = {key: each.student.share if each.student else None for key, each in parts.items()}
        total = term_total(shares, weights)
        self.total = None if total is None else shown(total, TERM_MAXIMUM)
        self.open = [each.name for each in self.parts if each.worth and each.counts is None]
