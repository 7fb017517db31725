"""An assignment at the desk, indexed once for each change, so that no page has to go through the class."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

from grader.classroom.kept_findings import whole_findings
from grader.classroom.kept_work import KeptWork
from grader.classroom.readers import ReadersOfClass
from grader.classroom.records import RESULTS_FILE
from grader.classroom.store import Store
from grader.course.settings import Settings
from grader.desk.groups import Groups, StudentGroup
from grader.desk.pairs import Pairs, is_about_size
from grader.markbook.book import Markbook
from grader.markbook.marks import Marks
from grader.marks.late_work import standing_for
from grader.marks.review import Assessor, undecided
from grader.model.decisions import Decision, describe
from grader.model.register import Register
from grader.model.results import StudentResult
from grader.reasons import Words, key_of
from grader.reports import overview
from grader.reports.privacy import Classmates
from grader.text import file_stem, folded
from grader.words import student_result


class Book:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.key = settings, file_stem(settings.name or "class")
        self.markbook = Markbook(settings.out, settings.rubric, reports_wait=True)
        self.store = Store.of(settings)
        self.work = KeptWork(self.store)
        self._index = lru_cache(1)(lambda marks: Index(self, marks))
        self._sheet = lru_cache(1)(lambda marks: Sheet(self, marks, self._index(marks.as_read)))

    @property
    def is_graded(self) -> bool:
        return (self.settings.out / RESULTS_FILE).exists()

    def sheet(self) -> "Sheet":
        return self._sheet(self.markbook.marks())


class Index:
    """What no decision changes. Its students are as the grader left them."""

    def __init__(self, book: Book, marks: Marks) -> None:
        self.book, self._register, self._results = book, marks.register, marks.results
        self.students = [marks.as_graded[each.id] for each in marks.results.students]
        self.former_students = marks.results.former_students
        # Neither refers back to `self`, so a class that has been graded again is freed at once.
        self.words = lru_cache(2)(partial(_words, self.students))
        self.for_staff = lru_cache(16)(partial(_for_staff, book.store, marks.register))

    @cached_property
    def classmates(self) -> Classmates:
        return Classmates(self._results)

    @cached_property
    def ids(self) -> dict[str, str]:
        """By the name that a student has in an address."""
        return {file_stem(each.id): each.id for each in self.students}

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.students)

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.book.settings, self.book.work, self.students, self._register.students)


def _words(students: Sequence[StudentResult], who: Callable[[StudentResult], str]) -> dict[str, str]:
    """By id, the text to search in."""
    return {each.id: folded(f"{who(each)} {overview.causes(each)}") for each in students}


def _for_staff(store: Store, register: Register, id: str, commit: str | None) -> StudentResult:
    """With the runs of hidden cases, if the cache still has them."""
    entry = register.everyone[id]
    submission = entry.submission(commit)
    if (whole := whole_findings(store, submission)) is None:
        return student_result(undecided(entry, commit))
    entry = replace(entry, submissions=(replace(submission, findings=whole),))
    return student_result(undecided(entry, commit), "staff")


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
        self._undone: defaultdict[str, list[Decision]] = defaultdict(list)
        self._in_force: defaultdict[str, list[Decision]] = defaultdict(list)
        for each in marks.decisions.decisions:
            (self._undone if each.undone else self._in_force)[each.student].append(each)
        self._undecided: dict[tuple[StudentGroup, str | None], list[str]] = {}
        self.batches = _batches(marks.decisions.decisions)
        groups = index.groups.by_key.values()
        self.waiting = {group: sum(map(group.waits, self.members(group.members))) for group in groups}

    def for_staff(self, student: StudentResult) -> StudentResult:
        """As the grader left it."""
        return self.index.for_staff(student.id, student.commit)

    def reasons_about(self, student: StudentResult) -> list[Words]:
        """For review, before they are put into words, and whether or not they have been answered."""
        entry = self.marks.register.everyone[student.id]
        obstacle = entry.submission(student.commit).findings.obstacle
        found = [*undecided(entry, student.commit).review, *self._assessor.of(entry).review]
        return [*found, obstacle.reason] if obstacle else found

    @cached_property
    def _assessor(self) -> Assessor:
        return Assessor(self.marks.register, self.marks.decisions)

    @cached_property
    def fix_costs(self) -> dict[str, float]:
        """By the title of a fix, the latest cost at which it was accepted."""
        accepted = (each for theirs in self.standing.values() for each in theirs if each.fix)
        latest_last = sorted(accepted, key=lambda each: each.number)
        return {each.fix.title: each.points or 0 for each in latest_last if each.fix}

    def suspicions(self, student: StudentResult) -> dict[str, Words]:
        """By their keys, the reasons to think that the work is a copy, also those that have been seen."""
        reasons = self.marks.register.everyone[student.id].about_copying
        return {key_of(each): each for each in reasons if not is_about_size(each)}

    def open_suspicions(self, student: StudentResult) -> list[str]:
        return [key for key in self.suspicions(student) if key in student.review_keys]

    def readers(self) -> ReadersOfClass:
        return ReadersOfClass(self.book.settings.out, lambda: self._assessor)

    def decisions_on(self, student: StudentResult) -> Sequence[Decision]:
        """Those that make the mark of the commit that is shown."""
        entry = self.marks.register.everyone[student.id]
        if not entry.submissions[1:]:
            return self.standing.get(student.id, ())
        return standing_for(entry.submission(student.commit), entry, self._in_force[student.id])

    def all_that_count(self, student: StudentResult) -> list[Decision]:
        """With those on their other commit, which decide whether it is the better one."""
        entry, in_force = self.marks.register.everyone[student.id], self._in_force[student.id]
        counting = (each for work in entry.submissions for each in standing_for(work, entry, in_force))
        return list({each.number: each for each in counting}.values())

    def restorable(self, student: StudentResult) -> list[Decision]:
        """The last few points and words that were taken back, and have not been given again."""
        standing = {each.content for each in self.all_that_count(student)}
        latest = {
            each.subject: each
            for each in self._undone.get(student.id, ())
            if each.kind not in ("seen", "setting") and (each.kind != "fix" or each.commit == student.work)
        }
        gone = {each.content: each for each in latest.values() if each.content not in standing}
        return sorted(gone.values(), key=lambda each: (each.undone and each.undone.at, each.number))[::-1][:3]

    def members(self, students: Sequence[StudentResult]) -> list[StudentResult]:
        """A group's students, with the decisions so far."""
        return [self.marks.results.everyone[each.id] for each in students]

    def passed_over(self, group: StudentGroup, member: StudentResult, marker: str | None) -> str:
        """Why a decision for the group leaves them out unless they are ticked. Empty if it does not."""
        standing = self.decisions_on(member)
        if any(each.group == group.key for each in standing):
            return "Already decided with this group."
        for each in standing:
            if each.subject in group.subjects:
                clash = "counts in place of" if each.kind == "score" else "would be replaced by"
                return f"Their own {describe(each)} {clash} the group’s."
        theirs = self.marks.results.everyone[member.id].marker
        return f"In {theirs}’s share." if marker and theirs and theirs.casefold() != marker else ""

    def undecided(
        self, group: StudentGroup, marker: str | None, besides: Sequence[StudentResult]
    ) -> list[str]:
        """The ids of the other members, who are not passed over."""
        if (group, marker) not in self._undecided:
            ids = [each.id for each in group.members if not self.passed_over(group, each, marker)]
            self._undecided[group, marker] = ids
        shown = {each.id for each in besides}
        return [id for id in self._undecided[group, marker] if id not in shown]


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
