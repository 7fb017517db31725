"""Who waits for a person across the course, most urgent first, and why."""

import shlex
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from grader.desk.books import Sheet
from grader.desk.groups import StudentGroup
from grader.model.results import StudentResult
from grader.reports import overview, wording
from grader.text import listed

Place = tuple[int, ...]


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
    words: str  # to search in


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


def reasons(student: StudentResult, *, with_rubric: bool = True) -> Iterator[str]:
    """All that keeps them in the queue."""
    checks = [check for check in student.checks if check.unjudged]
    items = [item.title or item.id for item in student.rubric if item.points is None]
    if student.score is None and checks:
        points = wording.points(sum(check.unjudged for check in checks))
        cause = next((check.message for check in checks if check.cause), checks[0].message)
        which = f"{len(checks)} checks" if checks[3:] else listed(check.id for check in checks)
        yield f"The grader could not judge {which}, worth {points}, and told the student: {cause}"
    elif student.score is None and student.cause != "rubric":
        regrade = f"grade --only {shlex.quote(student.id)}"
        yield f"{wording.why(student)} Give a total, or mend that and run `{regrade}`."
    yield from student.review
    if with_rubric and student.score is None and student.earned is not None and items:
        yield f"Left to mark: {'; '.join(items)}."


def _waited(student: StudentResult) -> bool:
    """Whether the grader left anything to a person."""
    found = student.automatic
    if found is None or found.status == "no-submission":
        return bool(found and found.review)
    return bool(found.review or student.rubric) or found.status != "graded"


class Queue:
    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self.sheets = sheets
        self.everyone = [
            _entry(sheet, student, order, row)
            for order, sheet in enumerate(sheets)
            for row, student in enumerate(sheet.marks.results.students)
        ]
        self._places = {(each.sheet.book, each.student.id): each.place for each in self.everyone}
        waiting = (each for each in self.everyone if each.urgency < Urgency.DONE)
        self.waiting = sorted(waiting, key=lambda each: each.place)
        self.counts = Counter(each.urgency for each in self.waiting)
        self.waiting_in = Counter(each.sheet for each in self.waiting)
        done = (each for each in self.everyone if each.urgency == Urgency.DONE and _waited(each.student))
        self.done = sorted(done, key=_last_decided, reverse=True)
        groups = ((sheet, group) for sheet in sheets for group in sheet.waiting)
        self.groups: list[tuple[Sheet, StudentGroup]] = sorted(
            groups, key=lambda each: (-each[0].waiting[each[1]], -len(each[1].members))
        )

    def place_of(self, sheet: Sheet, student: StudentResult) -> Place:
        return self._places.get((sheet.book, student.id), ())

    def after(self, place: Place) -> QueueEntry | None:
        """Round again at the end. The student at `place` is passed over, wherever they stand by now."""
        start = bisect_right(self.waiting, place, key=lambda each: each.place)
        nearest = self.waiting[start : start + 2] + self.waiting[:2]
        return next((each for each in nearest if each.place[1::2] != place[1::2]), None)

    @cached_property
    def comments(self) -> list[tuple[str, str, int]]:
        """Each comment that stands, the most used first: in lower case, as written, and how often."""
        uses = Counter(
            each.text
            for sheet in self.sheets
            for standing in reversed(sheet.standing.values())
            for each in standing
            if each.kind == "comment"
        )
        return [(text.casefold(), text, count) for text, count in uses.most_common()]


def _entry(sheet: Sheet, student: StudentResult, order: int, row: int) -> QueueEntry:
    urgency = urgency_of(student)
    at_stake = round(sum(check.unjudged for check in student.checks)) if urgency == Urgency.POINTS_WAIT else 0
    words = f"{student.id} {student.name} {student.team or ''}".casefold()
    return QueueEntry(sheet, student, urgency, (urgency, order, -at_stake, row), words)


def _last_decided(entry: QueueEntry) -> tuple[float, int]:
    made = (
        (each.made.at.timestamp(), each.number)
        for each in entry.sheet.decisions_on(entry.student)
        if each.made
    )
    return max(made, default=(0, 0))
