"""One output folder's marks: record, undo and list decisions, and keep the reports up to date.

Nothing here runs a student's code. Each call takes the folder's lock and reads the files afresh, so any
number of threads and processes, and a grading run, can write at once.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from grader.classroom.deciding import decided, require_valid
from grader.classroom.merging import NOT_YET
from grader.classroom.overriding import take_overrides
from grader.classroom.records import RESULTS_FILE, Records, open_records
from grader.classroom.run import RosterRun
from grader.course.decisions import Change, Decision, Decisions, now, stamp, work_of
from grader.errors import InputError
from grader.reports.output_folder import write_reports
from grader.results import Results, RubricItem, StudentResult
from grader.text import one_line


@dataclass(frozen=True)
class Markbook:
    out: Path
    rubric: tuple[RubricItem, ...] = ()  # if there is none, that of the last run

    def read(self) -> tuple[Results, Decisions]:
        """The results as the decisions make them, and every decision and change of mark so far."""
        with self._open() as (records, results):
            return results, records.decisions

    def record(
        self, students: Collection[str], decisions: Sequence[Decision], by: str | None = None
    ) -> list[int]:
        """Make each decision for each student, and give their numbers. If one is refused, nothing changes.

        A decision about the work also goes to the students' teammates.
        """
        with self._open() as (records, results):
            everyone, made, numbers = _by_id(results), stamp(by), []
            named, team = _named(everyone, students), _with_teammates(everyone, students)
            for decision in decisions:
                concerned = team if decision.is_for_the_team else named
                for student in concerned:
                    require_valid(decision, student)
                numbers.append(records.decisions.add(decision, concerned, made))
            self._save(records, results, f"decision {', '.join(map(str, numbers))}")
            return numbers

    def undo(
        self, numbers: Collection[int], students: Collection[str] | None = None, by: str | None = None
    ) -> list[Decision]:
        """Take decisions back, for `students` or for all who have them. What they replaced counts again."""
        return self._undo(lambda decision: decision.number in numbers, students, by, numbers)

    def clear(self, students: Collection[str], by: str | None = None) -> list[Decision]:
        """Take back every decision about these students, their own settings too."""
        return self._undo(lambda decision: True, students, by, ())

    def refresh(self) -> Results:
        """Write every report again from the two records."""
        with self._open() as (records, results):
            return self._save(records, results, "reports made again", every_page=True)

    def save_run(self, run: RosterRun) -> Results:
        """Add the decisions, also those made during the run, to its results."""
        results = run.results()
        with open_records(self.out, results.assignment) as records:
            # An override answers only the reasons for review that its author could have read.
            read = {id: each.review for id, each in _by_id(run.previous).items()}
            students = {id: replace(each, review=read.get(id, ())) for id, each in _by_id(results).items()}
            roster = {each.id for each in results.students}
            take_overrides(records.decisions, run.overrides, students, roster, run.plan.settings.show_reasons)
            return self._save(records, results, "graded again", every_page=True)

    @contextmanager
    def _open(self) -> Iterator[tuple[Records, Results]]:
        if not (self.out / RESULTS_FILE).exists():
            raise InputError(f"There is no {self.out / RESULTS_FILE}. Grade the class first, or give --out.")
        with open_records(self.out) as records:
            assert records.results
            results = replace(records.results, rubric=self.rubric or records.results.rubric)
            yield records, decided(results, records.decisions)

    def _undo(
        self,
        is_meant: Callable[[Decision], bool],
        students: Collection[str] | None,
        by: str | None,
        required: Collection[int],
    ) -> list[Decision]:
        with self._open() as (records, results):
            everyone = _by_id(results)
            team = {each.id for each in _with_teammates(everyone, students or ())}
            theirs = [
                each
                for each in records.decisions.decisions
                if is_meant(each) and not each.undone and (students is None or each.student in students)
            ]
            if missing := set(required) - {each.number for each in theirs}:
                raise InputError(f"There is no decision {min(missing)} to undo. Nothing was changed.")
            meant = {(each.number, each.student) for each in theirs}
            meant |= {(each.number, member) for each in theirs if each.is_for_the_team for member in team}
            undone = records.decisions.undo(lambda each: (each.number, each.student) in meant, stamp(by))
            numbers = dict.fromkeys(str(each.number) for each in undone)
            self._save(records, results, f"decision {', '.join(numbers)} undone")
            return undone

    def _save(self, records: Records, results: Results, why: str, *, every_page: bool = False) -> Results:
        """The decisions go first: if anything fails after that, `refresh` makes the rest."""
        results, stored = decided(results, records.decisions), _by_id(records.results)
        records.decisions.history += _changes(records.decisions, stored, results, why)
        records.save_decisions()
        unchanged = {id for id, each in _by_id(results).items() if not every_page and each == stored.get(id)}
        write_reports(results, self.out, unchanged)
        return results


def _changes(
    decisions: Decisions, stored: dict[str, StudentResult], results: Results, why: str
) -> list[Change]:
    """A first mark is no change. The history knows the last mark even if `results.json` was lost."""
    before = {id: each.score for id, each in stored.items() if each.cause != NOT_YET or each.override}
    before |= {change.student: change.after for change in decisions.history}
    changes = []
    for student in _by_id(results).values():
        if before.get(student.id, student.score) != student.score:
            old = stored.get(student.id)
            moved = old and work_of(old) and work_of(student) and work_of(old) != work_of(student)
            cause = f"{why}, on other work" if moved else why
            changes.append(Change(student.id, before[student.id], student.score, now(), cause))
    return changes


def _by_id(results: Results | None) -> dict[str, StudentResult]:
    return {each.id: each for each in results.students + results.former_students} if results else {}


def _named(everyone: dict[str, StudentResult], ids: Collection[str]) -> list[StudentResult]:
    if strangers := [each for each in ids if each not in everyone]:
        raise InputError(f"There is no student {one_line(strangers[0])} in the results.")
    return [everyone[each] for each in dict.fromkeys(ids)]


def _with_teammates(everyone: dict[str, StudentResult], ids: Collection[str]) -> list[StudentResult]:
    teammates = [id for each in _named(everyone, ids) for id in each.teammates if id in everyone]
    return _named(everyone, [*ids, *teammates])
