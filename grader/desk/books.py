"""An assignment at the desk, indexed once for each change, so that no page has to go through the class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from grader.classroom.kept_findings import whole_findings
from grader.classroom.kept_work import KeptWork
from grader.classroom.records import RESULTS_FILE
from grader.classroom.store import Store
from grader.course.settings import Settings
from grader.desk.groups import Groups, StudentGroup
from grader.desk.pairs import Pairs
from grader.markbook import Markbook, Marks
from grader.marks.review import undecided
from grader.model.decisions import Decision
from grader.model.results import StudentResult
from grader.reasons import key_of
from grader.reports.privacy import Classmates
from grader.text import file_stem
from grader.words import student_result


class Book:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.key = settings, file_stem(settings.name or "class")
        self.markbook = Markbook(settings.out, settings.rubric, reports_wait=True)
        self.store = Store.of(settings)
        self.work = KeptWork(self.store)
        self._index = lru_cache(1)(
            lambda marks: Index(
                self, [*map(marks.as_graded, marks.results.students)], Classmates(marks.results)
            )
        )
        self._sheet = lru_cache(1)(lambda marks: Sheet(self, marks, self._index(marks.as_read)))

    @property
    def is_graded(self) -> bool:
        return (self.settings.out / RESULTS_FILE).exists()

    def sheet(self) -> "Sheet":
        return self._sheet(self.markbook.marks())


@dataclass(frozen=True, eq=False)
class Index:
    """What no decision changes."""

    book: Book
    students: Sequence[StudentResult]  # as the grader left them
    classmates: Classmates

    @cached_property
    def ids(self) -> dict[str, str]:
        """By the name that a student has in an address."""
        return {file_stem(each.id): each.id for each in self.students}

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.students)

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.book.settings, self.book.work, self.students)


@dataclass(frozen=True)
class Batch:
    """The decisions that were made for a group in one go."""

    group: str
    decisions: Sequence[Decision]  # one for each number
    students: int


class Sheet:
    """A book at one moment."""

    def __init__(self, book: Book, marks: Marks, index: Index) -> None:
        self.book, self.marks, self.index = book, marks, index
        self.name = book.settings.name or marks.results.assignment
        self.latest = marks.decisions.latest
        self.standing = dict(marks.decisions.standing())
        self._undone = defaultdict(list)
        for each in marks.decisions.decisions:
            if each.undone:
                self._undone[each.student].append(each)
        self.batches = _batches(marks.decisions.decisions)
        groups = index.groups.by_key.values()
        self.waiting = {group: sum(map(group.waits, self.members(group.members))) for group in groups}
        self.open = {group: len(self.undecided(group, group.members)) for group in groups}

    def student(self, key: str) -> StudentResult | None:
        return self.marks.results.everyone.get(self.index.ids.get(key, ""))

    def for_staff(self, student: StudentResult) -> StudentResult:
        """As the grader left it, with the runs of hidden cases if the cache still has them."""
        entry = self.marks.register.everyone[student.id]
        submission = entry.submission(student.commit)
        if (whole := whole_findings(self.book.store, submission)) is None:
            return self.marks.as_graded(student)
        entry = replace(entry, submissions=(replace(submission, findings=whole),))
        return student_result(undecided(entry, student.commit), "staff")

    def may_be_a_copy(self, student: StudentResult) -> bool:
        reasons = self.marks.register.everyone[student.id].about_copying
        return any(key_of(each) in student.review_keys for each in reasons)

    def decisions_on(self, student: StudentResult) -> Sequence[Decision]:
        return self.standing.get(student.id, ())

    def restorable(self, student: StudentResult) -> list[Decision]:
        """The last few points and words on this work that were taken back, and have not been given again."""
        standing = {each.content for each in self.decisions_on(student)}
        latest = {
            each.subject: each
            for each in self._undone.get(student.id, ())
            if each.kind not in ("seen", "setting") and each.commit == student.work
        }
        gone = {each.content: each for each in latest.values() if each.content not in standing}
        return sorted(gone.values(), key=lambda each: (each.undone and each.undone.at, each.number))[::-1][:3]

    def members(self, students: Sequence[StudentResult]) -> list[StudentResult]:
        """A group's students, with the decisions so far."""
        return [self.marks.results.everyone[each.id] for each in students]

    def undecided(self, group: StudentGroup, members: Sequence[StudentResult]) -> list[str]:
        """The ids of those for whom nobody has decided this. A group's decision passes over the rest."""
        subjects = {("score", ""), *(("check", check.id) for check in group.checks)}
        return [
            member.id
            for member in members
            if not any(
                each.group == group.key or each.subject in subjects for each in self.decisions_on(member)
            )
        ]


def _batches(decisions: Sequence[Decision]) -> list[Batch]:
    """The latest first."""
    together = defaultdict(list)
    for each in decisions:
        if each.group and not each.undone:
            together[each.group, each.made].append(each)
    return [
        Batch(
            batch[0].group,
            [*{each.number: each for each in batch}.values()],
            len({each.student for each in batch}),
        )
        for batch in reversed(together.values())
    ]
