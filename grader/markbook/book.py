"""One output folder's marks: record and undo decisions, and keep the reports up to date.

Nothing here runs a student's code. Each change takes the folder's lock, and reads the files again if another
writer has changed them. So any number of threads and processes, and a grading run, can write at once.
"""

import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs

from grader.classroom.kept_fixes import KeptFixes
from grader.classroom.overrides import take_overrides
from grader.classroom.readers import ReadersOfClass, read_locales, save_locales
from grader.classroom.records import (
    FINDINGS_FILE,
    RESULTS_FILE,
    open_records,
    read_records,
    records_lock,
    save_decisions,
    save_register,
    state_of_records,
)
from grader.classroom.run import RosterRun
from grader.course.settings import Settings
from grader.errors import InputError
from grader.markbook.marks import Marks
from grader.marks.falls import note_fall
from grader.marks.fixes import accepted
from grader.marks.former_ids import left_behind
from grader.marks.late_work import shown_with
from grader.marks.review import Assessment, Assessor
from grader.marks.validation import Sight, require_valid
from grader.model.decisions import Change, Decision, Decisions, now, stamp
from grader.model.findings import NOT_GRADED_YET
from grader.model.register import Entry, Register, RubricItem
from grader.model.results import Results
from grader.reasons import key_of
from grader.reports.output_folder import update_reports, write_reports
from grader.text import one_line


class Markbook:
    def __init__(self, out: Path, rubric: tuple[RubricItem, ...] = (), *, reports_wait: bool = False) -> None:
        """A `rubric` takes the place of the last run's, until there is another run.

        With `reports_wait`, a change writes only `decisions.json`, and `catch_up` writes the rest.
        """
        self.out, self._rubric, self._reports_wait = out, rubric, reports_wait
        self._turn = threading.Lock()
        self._known: tuple[Mapping[str, object], Marks] | None = None  # with the state of their files
        self._reported: Results | None = None  # what `results.json` holds
        self._stored: Register | None = None  # what `findings.json` holds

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
            log, assessor = marks.decisions.copy(), Assessor(marks.register, marks.decisions)
            made, numbers = stamp(by), []
            for decision in decisions:
                entries = (
                    marks.with_teammates(students) if decision.is_for_the_team else marks.named(students)
                )
                numbers.append(
                    log.add([_filed(decision, assessor.of(each), sight) for each in entries], made)
                )
            log.follow_checks(marks.with_teammates(students))
            self._save(marks, log, students, f"decision {', '.join(map(str, numbers))}")
            return numbers

    def carry(self, old_id: str, new_id: str) -> None:
        """Give a student the decisions of their former id. None replaces one of their own."""
        with self._open() as marks:
            if marks.named([old_id, new_id])[0] in marks.register.students:
                raise InputError(f"{one_line(old_id)} is still in the roster. Nothing was changed.")
            log, theirs = marks.decisions.copy(), marks.decisions.by_student()
            if not (left := left_behind(theirs[old_id], theirs[new_id])):
                raise InputError(f"{one_line(old_id)} has no decisions that {one_line(new_id)} lacks.")
            log.decisions += [structs.replace(each, student=new_id, from_overrides=False) for each in left]
            log.follow_checks(marks.named([new_id]))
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
        """Take back all that was decided on the subject of `decision`, for the commit that was shown."""
        with self._open() as marks:
            sight.require_latest(decision, marks.decisions.standing()[student])
            [entry] = marks.named([student])
            theirs = [each for each in _in_force(marks, [student]) if each.subject == decision.subject]
            meant = shown_with(sight.works[student], entry, theirs)
            return self._undo(marks, meant.__contains__, [student], by)

    def clear(self, students: Collection[str], by: str | None = None) -> list[Decision]:
        """Take back every decision about these students, their own settings too."""
        with self._open() as marks:
            return self._undo(marks, lambda decision: True, students, by)

    def deal(self, markers_for: Callable[[Marks], Mapping[str, str]]) -> Marks:
        """Give students to markers. `markers_for` is asked under the lock, so it sees every decision."""
        with self._open() as marks:
            log = replace(marks.decisions.copy(), markers=markers_for(marks))
            dealt = marks.after(log, marks.changed_by(log))
            save_decisions(dealt.decisions, self.out)
            self._known = state_of_records(self.out), dealt
            self._report(dealt)
            return dealt

    def catch_up(self) -> bool:
        """Write the reports that lack a decision. False if none does."""
        with self._open() as marks:
            return self._report(marks)

    def refresh(self) -> Results:
        """Write every report again from the records."""
        with self._open() as marks:
            self._write(marks, lambda: write_reports(marks.results, self.out, self._readers(marks)))
            return marks.results

    def use_locale(self, settings: Settings) -> None:
        """Write the feedback again, if the settings give the class another language than its last run did."""
        if (locales := read_locales(self.out, settings.locale)) != read_locales(self.out):
            with self._open():
                save_locales(locales, self.out, settings.translations)
            self.refresh()

    def save_run(self, run: RosterRun) -> Results:
        """Store a run's findings, and report them with the decisions, also those made during the run."""
        register = run.register()
        with self._turn, open_records(self.out, register.assignment) as records:
            log = records.decisions
            take_overrides(log, run.overrides, register, run.previous, run.plan)
            log.follow_checks(register.students)
            for new in register.students:
                if (old := run.earlier.get(new.id)) and (graded := run.graded.get(new.id)):
                    note_fall(log, old, new, work_is_gone=graded.work_is_gone)
            marks = Marks.of(register, log)
            _note_changes(log, records.reported, marks.results, "graded again")
            save_locales(run.locales, self.out, run.plan.settings.translations)
            self._write(marks, lambda: write_reports(marks.results, self.out, self._readers(marks)))
            return marks.results

    def save_copies(self, run: RosterRun) -> Results:
        """Compare the class's programs. That can take long, so it follows `save_run`, and holds no lock."""
        before = self.marks()
        students = run.with_copies_noted(before.register.students, before.results.students)
        with self._open() as marks:
            return self._with_students(marks, students)

    def save_fixes(self) -> Results:
        """Offer the fixes that have been found. No mark changes."""
        with self._open() as marks:
            students = tuple(map(KeptFixes(self.out).noted_in, marks.register.students))
            return self._with_students(marks, students)

    def _with_students(self, marks: Marks, students: tuple[Entry, ...]) -> Results:
        if students != marks.register.students:
            marks = Marks.of(replace(marks.register, students=students), marks.decisions)
            self._report(marks)
        return marks.results

    @contextmanager
    def _open(self) -> Iterator[Marks]:
        if not (self.out / RESULTS_FILE).exists():
            raise InputError(f"There is no {self.out / RESULTS_FILE}. Grade the class first, or give --out.")
        with self._turn, records_lock(self.out):
            files = state_of_records(self.out)
            if self._known is None or self._known[0] != files:
                self._known = files, self._load(files)
            yield self._known[1]

    def _load(self, files: Mapping[str, object]) -> Marks:
        """After another marker's decision, only the students whom it concerns are worked out again."""
        before, known = self._known or ({}, None)
        same = {name for name, state in files.items() if before.get(name) == state}
        records = read_records(
            self.out,
            register=self._stored if FINDINGS_FILE in same else None,
            reported=self._reported if RESULTS_FILE in same else None,
        )
        assert records.register
        register, self._reported = records.register, records.reported
        self._stored = register if (self.out / FINDINGS_FILE).exists() else None
        if self._known is None and self._rubric not in ((), register.rubric):
            register = replace(register, rubric=self._rubric)
        log = records.decisions
        marks = (
            known.after(log, known.changed_by(log))
            if known and known.register is register
            else Marks.of(register, log)
        )
        # Such as from a new rubric. These are stored with the next change, or with the reports.
        _note_changes(marks.decisions, records.reported, marks.results, "reports made again")
        return marks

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
        concerned = {each.student for each in undone} & marks.register.everyone.keys()
        self._save(marks, log, concerned, f"decision {', '.join(numbers)} undone")
        return undone

    def _save(self, marks: Marks, log: Decisions, students: Collection[str], why: str) -> None:
        """The decisions go first: if anything fails after that, `catch_up` makes the rest."""
        saved = marks.after(log, students)
        _note_changes(log, marks.results, saved.results, why)
        save_decisions(log, self.out)
        self._known = state_of_records(self.out), saved
        if not self._reports_wait:
            self._report(saved)

    def _report(self, marks: Marks) -> bool:
        if marks.results == self._reported:
            return False
        reported = self._reported.everyone if self._reported else {}
        unchanged = {
            id
            for id, each in marks.results.everyone.items()
            if id in reported
            and each == replace(reported[id], fingerprint=each.fingerprint, marker=each.marker)  # on no page
        }
        self._write(marks, lambda: update_reports(marks.results, self.out, unchanged, self._readers(marks)))
        return True

    def _readers(self, marks: Marks) -> ReadersOfClass:
        return ReadersOfClass(self.out, partial(Assessor, marks.register, marks.decisions))

    def _write(self, marks: Marks, write_the_reports: Callable[[], None]) -> None:
        """What cannot be made again goes first."""
        save_decisions(marks.decisions, self.out)
        if marks.register is not self._stored:
            save_register(marks.register, self.out)
        write_the_reports()
        self._known = state_of_records(self.out), marks
        self._reported, self._stored = marks.results, marks.register


def _filed(decision: Decision, assessment: Assessment, sight: Sight | None) -> Decision:
    """For one student, under the work and the reasons for review that the person was looking at."""
    student, mark = assessment.entry.id, assessment.mark
    require_valid(decision, student, mark)
    work, reasons = mark.submission.work, tuple(map(key_of, assessment.review))
    if sight:
        sight.require_latest(decision, assessment.decisions)
        reasons = tuple(each for each in reasons if each in sight.reasons)
        if sight.works.get(student) not in (None, work or ""):
            work, reasons = sight.works[student], ()
    if decision.kind == "fix":
        return accepted(structs.replace(decision, student=student, commit=work), mark, reasons)
    return structs.replace(
        decision,
        student=student,
        commit=work,
        reasons=reasons if decision.kind in ("seen", "score") else (),
        out_of=mark.most_for(decision.kind, decision.key)
        if decision.kind in ("rubric", "check", "score")
        else None,
    )


def _note_changes(log: Decisions, old: Results | None, new: Results, why: str) -> None:
    """A first mark is no change. The history knows the last mark even if `results.json` was lost."""
    stored = old.everyone if old else {}
    before = {id: each.score for id, each in stored.items() if each.cause != NOT_GRADED_YET or each.override}
    before |= {change.student: change.after for change in log.history}
    for student in new.everyone.values():
        if before.get(student.id, student.score) != student.score:
            earlier_work = stored[student.id].work if student.id in stored else None
            moved = earlier_work and student.work and earlier_work != student.work
            cause = f"{why}, on other work" if moved else why
            log.history.append(Change(student.id, before[student.id], student.score, now(), cause))


def _in_force(marks: Marks, students: Collection[str] | None) -> Iterator[Decision]:
    decisions = marks.decisions.decisions
    return (each for each in decisions if not each.undone and (students is None or each.student in students))
