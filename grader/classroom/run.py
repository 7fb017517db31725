"""A roster run: what is checked before it starts, the grading, and the record that it leaves."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from grader.classroom.cache import Cache
from grader.classroom.cluster import ClusterPool
from grader.classroom.merging import merge
from grader.classroom.similarity import with_copies_noted
from grader.classroom.student import StudentGrader, when
from grader.classroom.threads import SPARE_THREADS, for_each
from grader.course.deadlines import parse_time
from grader.course.overrides import read_overrides
from grader.course.roster import Roster, Student, read_roster
from grader.course.settings import FILE_NAME, Settings
from grader.errors import InputError
from grader.judge.plan import Plan
from grader.judge.pool import LocalPool, Pool
from grader.repos.address import parse_address
from grader.repos.errors import RepositoryError
from grader.repos.snapshots import Snapshot, read_snapshot
from grader.results import Override, Results, StudentResult, read_results, to_json
from grader.sandbox.scratch import remove_abandoned
from grader.storage import locked, write_atomically
from grader.text import one_line

SNAPSHOT_FOLDER, CACHE_FOLDER, LOCK_FILE = "snapshot", ".cache", ".lock"
_EARLIER_SETTINGS = "earlier_settings"


@dataclass
class RosterRun:
    plan: Plan
    roster: Roster
    deadline: datetime | None
    students: list[Student]  # those to grade now
    previous: Results | None
    snapshot: Snapshot | None
    overrides: Mapping[str, Override] | None
    cache: Cache
    notices: list[str]
    graded: dict[str, StudentResult] = field(default_factory=dict)

    def grade(self, on_result: Callable[[StudentResult], None]) -> None:
        def done(result: StudentResult) -> None:
            self.graded[result.id] = result
            on_result(result)

        remove_abandoned()
        scheduler, jobs = self.plan.settings.scheduler, self.plan.settings.jobs
        pool: Pool = ClusterPool(scheduler, self.plan) if scheduler else LocalPool(jobs)
        with closing(pool):
            grader = StudentGrader(
                self.plan, pool, self.cache, self.roster.folder, self.snapshot, self.deadline
            )
            for_each(self.students, grader.grade, done, pool.size + SPARE_THREADS, pool.close)

    def results(self) -> Results:
        """Whole also when the grading was cut short."""
        students, former = merge(self.plan, self.roster.students, self.graded, self.previous, self.overrides)
        students = with_copies_noted(students, self.plan, self.roster.folder)
        kept = [
            each.id
            for each in students + former
            if each.id not in self.graded and each.auto_score is not None
        ]
        name, sandbox = self.plan.assignment.name, self.plan.isolation.backend
        return Results(name, sandbox, self._settings(kept), tuple(students), tuple(former))

    def _settings(self, kept: list[str]) -> dict[str, Any]:
        """With the settings of earlier runs, where they differ and some of their marks still stand."""
        late = self.plan.settings.late
        now = self.plan.record() | {
            "sandbox": self.plan.isolation.backend,
            "deadline": self.deadline and self.deadline.isoformat(),
            "timezone": self.plan.settings.timezone,
            "late": late and vars(late),
            "snapshot": self.snapshot and self.snapshot.taken.isoformat(),
        }
        if self.previous is None:
            return now
        last = dict(self.previous.settings)
        unplaced, groups = set(kept), []
        for group in [*last.pop(_EARLIER_SETTINGS, []), {"students": kept, "settings": last}]:
            ids = [each for each in group["students"] if each in unplaced]
            unplaced -= set(ids)
            if ids and to_json(group["settings"]) != to_json(now):
                groups.append({"students": ids, "settings": group["settings"]})
        return now | ({_EARLIER_SETTINGS: groups} if groups else {})


def load_roster(settings: Settings, *, trusted_config: bool) -> Roster:
    if settings.roster is None:
        raise InputError("Give a roster with --roster FILE.")
    roster = read_roster(
        settings.roster,
        template=settings.repo_template,
        encoding=settings.encoding,
        timezone=settings.timezone,
        columns=settings.columns,
    )
    if not trusted_config and Path(FILE_NAME).exists():
        here = Path.cwd()
        if any(here.is_relative_to(folder) for folder in local_folders(roster)):
            raise InputError(
                f"The {FILE_NAME} here lies inside a student's work. Run from elsewhere, or use --config."
            )
    return roster


def local_folders(roster: Roster) -> Iterator[Path]:
    """The folders on this machine that hold students' work."""
    for student in roster.students:
        with suppress(RepositoryError):
            if path := parse_address(student.repo, roster.folder).path:
                yield path.resolve()


@contextmanager
def open_run(plan: Plan, roster: Roster, only: Collection[str], *, use_cache: bool) -> Iterator[RosterRun]:
    """The output folder is locked until the block ends."""
    settings = plan.settings
    deadline = parse_time(settings.deadline, settings.timezone) if settings.deadline else None
    spreadsheet = settings.out / "grades.csv"
    for given in (settings.roster, settings.overrides):
        if given and given.exists() and spreadsheet.exists() and given.samefile(spreadsheet):
            raise InputError(f"The marks would overwrite {given}. Rename it, or give another --out.")
    with locked(settings.out / LOCK_FILE, wait=False):
        run = _prepare(plan, roster, deadline, only, use_cache=use_cache)
        yield run
        run.cache.finish()


def _prepare(
    plan: Plan, roster: Roster, deadline: datetime | None, only: Collection[str], *, use_cache: bool
) -> RosterRun:
    settings, notices = plan.settings, list(roster.notices)
    ids = {student.id for student in roster.students}
    if strangers := sorted(set(only) - ids):
        raise InputError(f"--only {one_line(strangers[0])}: the roster has no such id.")
    results_file = settings.out / "results.json"
    previous = read_results(results_file) if results_file.exists() else None
    if previous and previous.assignment != plan.assignment.name:
        raise InputError(
            f"{settings.out} holds the marks for {previous.assignment}. Give this assignment another --out."
        )
    overrides = None
    if settings.overrides:
        overrides, remarks = read_overrides(settings.overrides, encoding=settings.encoding)
        notices += remarks
        former = {each.id for each in previous.former_students + previous.students} if previous else set()
        _check_overrides(plan, overrides, ids | former)
    snapshot = read_snapshot(settings.out / SNAPSHOT_FOLDER)
    if snapshot:
        instead = ", in place of the deadline" if deadline else ""
        notices.append(f"Grading the snapshot taken at {when(snapshot.taken)}{instead}.")
    elif deadline or any(student.deadline for student in roster.students):
        notices.append(
            "Deadlines go by commit dates, which students can set. `grade snapshot` does not rely on them."
        )
    students = [student for student in roster.students if not only or student.id in only]
    if plan.draws.cases and not (settings.out / plan.draws.file_name).exists():
        write_atomically(settings.out / plan.draws.file_name, plan.draws.stored(plan.assignment))
    cache = Cache(settings.out / CACHE_FOLDER, plan.identity(), reuse=use_cache)
    return RosterRun(plan, roster, deadline, students, previous, snapshot, overrides, cache, notices)


def _check_overrides(plan: Plan, overrides: Mapping[str, Override], ids: set[str]) -> None:
    for student_id, override in overrides.items():
        place = f"{plan.settings.overrides}: {one_line(student_id)}"
        if student_id not in ids:
            raise InputError(f"{place} is not in the roster.")
        if override.score > plan.max_score:
            raise InputError(f"{place} is given {override.score:g}, but the maximum is {plan.max_score:g}.")
