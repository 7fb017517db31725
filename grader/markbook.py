"""One output folder's marks: record, undo and list decisions, and keep the reports up to date.

Nothing here runs a student's code. Each change takes the folder's lock, and reads the files again if another
has written them. So any number of threads and processes, and a grading run, can write at once.
"""

import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from msgspec import structs

from grader.classroom.deciding import Sight, decided, require_valid, scale_of
from grader.classroom.falls import note_fall
from grader.classroom.merging import NOT_YET
from grader.classroom.overriding import take_overrides
from grader.classroom.records import (
    RESULTS_FILE,
    open_records,
    read_records,
    records_lock,
    save_decisions,
    state_of_records,
)
from grader.classroom.renames import left_behind
from grader.classroom.run import RosterRun
from grader.course.decisions import Change, Decision, Decisions, now, stamp, work_of
from grader.errors import InputError
from grader.marks import without_decisions
from grader.reports.output_folder import update_reports, write_reports
from grader.results import Results, RubricItem, StudentResult
from grader.text import one_line


@dataclass(frozen=True, eq=False)
class Marks:
    """The records at one moment. A later decision makes new `Marks`, and leaves these as they are."""

    results: Results  # as the decisions make them
    decisions: Decisions
    origin: "Marks | None" = None

    @property
    def as_read(self) -> "Marks":
        """The same object until the files are read again. What the grader found is the same as here."""
        return self.origin or self

    @cached_property
    def everyone(self) -> dict[str, StudentResult]:
        return _by_id(self.results)

    def named(self, ids: Collection[str]) -> list[StudentResult]:
        if strangers := [each for each in ids if each not in self.everyone]:
            raise InputError(f"There is no student {one_line(strangers[0])} in the results.")
        return [self.everyone[each] for each in dict.fromkeys(ids)]

    def with_teammates(self, ids: Collection[str]) -> list[StudentResult]:
        teammates = [id for each in self.named(ids) for id in each.teammates if id in self.everyone]
        return self.named([*ids, *teammates])

    def concerned(self, decision: Decision, ids: Collection[str]) -> list[StudentResult]:
        """A decision about the work also goes to the students' teammates."""
        return self.with_teammates(ids) if decision.is_for_the_team else self.named(ids)


class Markbook:
    def __init__(self, out: Path, rubric: tuple[RubricItem, ...] = (), *, reports_wait: bool = False) -> None:
        """A `rubric` takes the place of the last run's, until there is another run.

        With `reports_wait`, a change writes only `decisions.json`, and `catch_up` writes the rest.
        """
        self.out, self._rubric, self._reports_wait = out, rubric, reports_wait
        self._turn = threading.Lock()
        self._known: tuple[object, Marks] | None = None  # with the state of the files that hold them
        self._reported: Results | None = None  # what `results.json` holds

    def read(self) -> tuple[Results, Decisions]:
        """The results as the decisions make them, and every decision and change of mark so far."""
        marks = self.marks()
        return marks.results, marks.decisions

    def marks(self) -> Marks:
        """With all that has been saved. It waits for a writer only if the files have changed."""
        if (known := self._known) and known[0] == state_of_records(self.out):
            return known[1]
        with self._open() as marks:
            return marks

    def record(
        self,
        students: Collection[str],
        decisions: Sequence[Decision],
        by: str | None = None,
        sight: Sight | None = None,
    ) -> list[int]:
        """Make each decision for each student, and give their numbers. If one is refused, nothing changes."""
        with self._open() as marks:
            log, standing, made, numbers = marks.decisions.copy(), marks.decisions.standing(), stamp(by), []
            for decision in decisions:
                concerned = marks.concerned(decision, students)
                for student in concerned:
                    require_valid(decision, student)
                    if sight:
                        sight.require_latest(decision, standing[student.id])
                seen = map(sight.of, concerned) if sight else concerned
                out_of = {each.id: scale_of(decision, each) for each in concerned}
                numbers.append(log.add(decision, seen, made, out_of))
            self._save(marks, log, students, f"decision {', '.join(map(str, numbers))}")
            return numbers

    def carry(self, old_id: str, new_id: str) -> None:
        """Give a student the decisions of their former id. None replaces one of their own."""
        with self._open() as marks:
            old, _ = marks.named([old_id]), marks.named([new_id])
            if old[0] in marks.results.students:
                raise InputError(f"{one_line(old_id)} is still in the roster. Nothing was changed.")
            log, theirs = marks.decisions.copy(), marks.decisions.by_student()
            if not (left := left_behind(theirs[old_id], theirs[new_id])):
                raise InputError(f"{one_line(old_id)} has no decisions that {one_line(new_id)} lacks.")
            log.decisions += [structs.replace(each, student=new_id, from_overrides=False) for each in left]
            self._save(marks, log, [new_id], f"decisions carried over from {old_id}")

    def undo(
        self, numbers: Collection[int], students: Collection[str] | None = None, by: str | None = None
    ) -> list[Decision]:
        """Take decisions back, for `students` or for all who have them. What they replaced counts again."""
        with self._open() as marks:
            in_force = {each.number for each in _in_force(marks, students)}
            if missing := set(numbers) - in_force:
                raise InputError(f"There is no decision {min(missing)} to undo. Nothing was changed.")
            return self._undo(marks, lambda decision: decision.number in numbers, students, by)

    def withdraw(self, student: str, decision: Decision, by: str | None, sight: Sight) -> list[Decision]:
        """Take back all that was decided on the subject of `decision`."""
        with self._open() as marks:
            sight.require_latest(decision, marks.decisions.standing()[student])
            return self._undo(marks, lambda each: each.subject == decision.subject, [student], by)

    def clear(self, students: Collection[str], by: str | None = None) -> list[Decision]:
        """Take back every decision about these students, their own settings too."""
        with self._open() as marks:
            return self._undo(marks, lambda decision: True, students, by)

    def catch_up(self) -> bool:
        """Write the reports that lack a decision. False if none does."""
        with self._open() as marks:
            return self._report(marks)

    def refresh(self) -> Results:
        """Write every report again from the two records."""
        with self._open() as marks:
            save_decisions(marks.decisions, self.out)
            write_reports(marks.results, self.out)
            self._known, self._reported = (state_of_records(self.out), marks), marks.results
            return marks.results

    def save_run(self, run: RosterRun) -> Results:
        """Add the decisions, also those made during the run, to its results."""
        results = run.results()
        with open_records(self.out, results.assignment) as records:
            # An override answers only the reasons for review that its author could have read.
            read = {id: each.review for id, each in _by_id(run.previous).items()}
            students = {id: replace(each, review=read.get(id, ())) for id, each in _by_id(results).items()}
            roster = {each.id for each in results.students}
            take_overrides(records.decisions, run.overrides, students, roster, run.plan)
            records.decisions.follow_checks(results.students)
            for new in results.students:
                if (old := run.earlier.get(new.id)) and (graded := run.graded.get(new.id)):
                    note_fall(records.decisions, old, new, work_is_gone=graded.work_is_gone)
            results = decided(results, records.decisions)
            _note_changes(records.decisions, _by_id(records.results), results, "graded again")
            records.save_decisions()
            write_reports(results, self.out)
            return results

    def save_copies(self, run: RosterRun) -> Results:
        """Compare the class's programs. That can take long, so it follows `save_run`, and holds no lock."""
        students = run.with_copies_noted([without_decisions(each) for each in self.marks().results.students])
        with self._open() as marks:
            results = decided(replace(marks.results, students=tuple(students)), marks.decisions)
            self._report(Marks(results, marks.decisions))
            return results

    @contextmanager
    def _open(self) -> Iterator[Marks]:
        if not (self.out / RESULTS_FILE).exists():
            raise InputError(f"There is no {self.out / RESULTS_FILE}. Grade the class first, or give --out.")
        with self._turn, records_lock(self.out):
            files = state_of_records(self.out)
            if self._known is None or self._known[0] != files:
                self._known = files, self._load()
            yield self._known[1]

    def _load(self) -> Marks:
        records = read_records(self.out)
        assert records.results
        rubric = records.results.rubric if self._known else self._rubric or records.results.rubric
        results = decided(replace(records.results, rubric=rubric), records.decisions)
        # Such as from a new rubric. These are stored with the next change, or with the reports.
        _note_changes(records.decisions, _by_id(records.results), results, "reports made again")
        self._reported = records.results
        return Marks(results, records.decisions)

    def _undo(
        self,
        marks: Marks,
        is_meant: Callable[[Decision], bool],
        students: Collection[str] | None,
        by: str | None,
    ) -> list[Decision]:
        team = [each.id for each in marks.with_teammates(students or ())]
        theirs = [each for each in _in_force(marks, students) if is_meant(each)]
        meant = {(each.number, each.student) for each in theirs}
        meant |= {(each.number, member) for each in theirs if each.is_for_the_team for member in team}
        log = marks.decisions.copy()
        undone = log.undo(lambda each: (each.number, each.student) in meant, stamp(by))
        numbers = dict.fromkeys(str(each.number) for each in undone)
        concerned = {each.student for each in undone} & marks.everyone.keys()
        self._save(marks, log, concerned, f"decision {', '.join(numbers)} undone")
        return undone

    def _save(self, marks: Marks, log: Decisions, students: Collection[str], why: str) -> None:
        """The decisions go first: if anything fails after that, `catch_up` makes the rest."""
        concerned = {each.id for each in marks.with_teammates(students)}
        log.follow_checks(marks.everyone.values())
        anew = decided(_only(marks.results, concerned), log)
        _note_changes(log, marks.everyone, anew, why)
        save_decisions(log, self.out)
        is_same_work = all(each.commit == marks.everyone[id].commit for id, each in _by_id(anew).items())
        saved = Marks(_with(marks.results, anew), log, marks.as_read if is_same_work else None)
        self._known = state_of_records(self.out), saved
        if not self._reports_wait:
            self._report(saved)

    def _report(self, marks: Marks) -> bool:
        if marks.results == self._reported:
            return False
        save_decisions(marks.decisions, self.out)
        reported = _by_id(self._reported)
        unchanged = {id for id, each in marks.everyone.items() if each == reported.get(id)}
        update_reports(marks.results, self.out, unchanged)
        self._known, self._reported = (state_of_records(self.out), marks), marks.results
        return True


def _note_changes(log: Decisions, stored: Mapping[str, StudentResult], results: Results, why: str) -> None:
    """A first mark is no change. The history knows the last mark even if `results.json` was lost."""
    before = {id: each.score for id, each in stored.items() if each.cause != NOT_YET or each.override}
    before |= {change.student: change.after for change in log.history}
    for student in _by_id(results).values():
        if before.get(student.id, student.score) != student.score:
            old = stored.get(student.id)
            moved = old and work_of(old) and work_of(student) and work_of(old) != work_of(student)
            cause = f"{why}, on other work" if moved else why
            log.history.append(Change(student.id, before[student.id], student.score, now(), cause))


def _in_force(marks: Marks, students: Collection[str] | None) -> Iterator[Decision]:
    decisions = marks.decisions.decisions
    return (each for each in decisions if not each.undone and (students is None or each.student in students))


def _by_id(results: Results | None) -> dict[str, StudentResult]:
    return {each.id: each for each in results.students + results.former_students} if results else {}


def _only(results: Results, ids: Collection[str]) -> Results:
    return replace(
        results,
        students=tuple(each for each in results.students if each.id in ids),
        former_students=tuple(each for each in results.former_students if each.id in ids),
    )


def _with(results: Results, changed: Results) -> Results:
    anew = _by_id(changed)
    return replace(
        results,
        students=tuple(anew.get(each.id, each) for each in results.students),
        former_students=tuple(anew.get(each.id, each) for each in results.former_students),
        last_decision=changed.last_decision,
    )
