"""Who waits for a person across the course, most urgent first, and why."""

import shlex
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from grader.desk.books import Sheet
from grader.desk.groups import StudentGroup
from grader.desk.names import Names
from grader.model.results import StudentResult
from grader.reports import overview, wording
from grader.text import folded, listed

Place = tuple[int, ...]
NOBODY = "-"  # in place of a marker. In a roster it stands for an empty cell, so it is no name


class Urgency(IntEnum):
    NOT_GRADED = 0
    POINTS_WAIT = 1
    NEEDS_A_LOOK = 2
    RUBRIC = 3
    NOT_DUE_YET = 4
    DONE = 5

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()


@dataclass(frozen=True)
class QueueEntry:
    sheet: Sheet
    student: StudentResult
    urgency: Urgency
    place: Place  # the queue is sorted by it


def urgency_of(student: StudentResult) -> Urgency:
    if not overview.needs_a_look(student):
        return Urgency.DONE
    if student.score is None and student.earned is None:
        return Urgency.NOT_GRADED
    if student.provisional:
        return Urgency.NOT_DUE_YET
    if student.score is None and student.cause != "rubric":
        return Urgency.POINTS_WAIT
    return Urgency.NEEDS_A_LOOK if student.review else Urgency.RUBRIC


def reasons(student: StudentResult, sheet: Sheet, names: Names, *, with_rubric: bool = True) -> Iterator[str]:
    """All that keeps them in the queue."""
    checks = [check for check in student.checks if check.unjudged]
    items = [item.title or item.id for item in student.rubric if item.points is None]
    if student.score is None and checks:
        points = wording.points(sum(check.unjudged for check in checks))
        cause = next((check.message for check in checks if check.cause), checks[0].message)
        told = names.in_work(cause, student)
        which = f"{len(checks)} checks" if checks[3:] else listed(check.id for check in checks)
        yield f"The grader could not judge {which}, worth {points}, and told the student: {told}"
    elif student.score is None and student.cause != "rubric":
        assignment = ["--assignment", sheet.name] if sheet.book.settings.course else []
        regrade = shlex.join(["grade", *assignment, *([] if names.are_hidden else ["--only", student.id])])
        why = names.masked(wording.why(student), sheet, student)
        yield f"{why} Give a total, or mend that and run `{regrade}`."
    yield from (names.masked(each, sheet, student) for each in student.review)
    if with_rubric and student.score is None and student.earned is not None and items:
        yield f"Left to mark: {'; '.join(items)}."


def _waited(student: StudentResult) -> bool:
    """Whether the grader left anything to a person."""
    found = student.automatic
    if found is None or found.status == "no-submission":
        return bool(found and found.review)
    return bool(found.review or student.rubric) or found.status != "graded"


class Share:
    """A part of the queue, such as one marker's."""

    def __init__(self, marker: str, everyone: Sequence[QueueEntry]) -> None:
        self.marker, self.everyone = marker, everyone
        waiting = (each for each in everyone if each.urgency < Urgency.DONE)
        self.waiting = sorted(waiting, key=lambda each: each.place)
        self.counts = Counter(each.urgency for each in self.waiting)
        self.waiting_in = Counter(each.sheet for each in self.waiting)
        self._done = [each for each in everyone if each.urgency == Urgency.DONE and _waited(each.student)]
        self.finished, self.size = len(self._done), len(self._done) + len(self.waiting)

    @cached_property
    def done(self) -> list[QueueEntry]:
        """The latest first."""
        return sorted(self._done, key=_last_decided, reverse=True)

    def after(self, place: Place) -> Iterator[QueueEntry]:
        """Round again at the end. The student at `place` is passed over, wherever they stand by now."""
        start = bisect_right(self.waiting, place, key=lambda each: each.place)
        rest = self.waiting[start:] + self.waiting[:start]
        return (each for each in rest if each.place[1::2] != place[1::2])


class Queue(Share):
    """Everyone's."""

    def __init__(self, sheets: Sequence[Sheet], names: Names) -> None:
        self.sheets, self._names = sheets, names
        entries = [
            _entry(sheet, student, order, names.row(student.id, row))
            for order, sheet in enumerate(sheets)
            for row, student in enumerate(sheet.marks.results.students)
        ]
        super().__init__(
            "", sorted(entries, key=lambda each: each.place[1::2]) if names.are_hidden else entries
        )
        self._places = {(each.sheet.book, each.student.id): each.place for each in entries}
        groups = ((sheet, group) for sheet in sheets for group in sheet.waiting)
        self.groups: list[tuple[Sheet, StudentGroup]] = sorted(
            groups, key=lambda each: (-each[0].waiting[each[1]], -len(each[1].members))
        )

    def search(self, text: str) -> list[QueueEntry]:
        found = self._with_words
        for word in folded(text).split():
            found = [each for each in found if word in each[0]]
        return [entry for _, entry in found]

    @cached_property
    def _with_words(self) -> list[tuple[str, QueueEntry]]:
        words = {sheet: sheet.index.words(self._names.searchable) for sheet in self.sheets}
        return [(words[each.sheet][each.student.id], each) for each in self.everyone]

    def place_of(self, sheet: Sheet, student: StudentResult) -> Place:
        return self._places.get((sheet.book, student.id), ())

    @cached_property
    def shares(self) -> dict[str, Share]:
        """By the marker's name in lower case, or `NOBODY`. Empty if the class has no markers."""
        theirs = defaultdict(list)
        for each in self.everyone:
            theirs[(each.student.marker or NOBODY).casefold()].append(each)
        if theirs.keys() <= {NOBODY}:
            return {}
        shares = {key: Share(entries[0].student.marker or "", entries) for key, entries in theirs.items()}
        return dict(sorted(shares.items(), key=lambda each: (each[0] == NOBODY, each[0])))

    @cached_property
    def comments(self) -> list[tuple[str, str, int]]:
        """Each comment that stands, the most used first: folded, as written, and how often."""
        uses = Counter(
            each.text
            for sheet in self.sheets
            for standing in reversed(sheet.standing.values())
            for each in standing
            if each.kind == "comment"
        )
        return [(folded(text), text, count) for text, count in uses.most_common()]


def _entry(sheet: Sheet, student: StudentResult, order: int, row: int) -> QueueEntry:
    urgency = urgency_of(student)
    at_stake = round(sum(check.unjudged for check in student.checks)) if urgency == Urgency.POINTS_WAIT else 0
    return QueueEntry(sheet, student, urgency, (urgency, order, -at_stake, row))


def _last_decided(entry: QueueEntry) -> tuple[float, int]:
    made = (
        (each.made.at.timestamp(), each.number)
        for each in entry.sheet.decisions_on(entry.student)
        if each.made
    )
    return max(made, default=(0, 0))
