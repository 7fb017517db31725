"""A roster run: what is checked before it starts, the grading, and the record that it leaves."""

import operator
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from grader.api import Assignment
from grader.classroom.cluster import ClusterPool
from grader.classroom.code import KeptCode
from grader.classroom.commits import CommitChooser, when
from grader.classroom.copies import Copies
from grader.classroom.downloads.class_list import roster_from
from grader.classroom.earlier_findings import merge, was_graded
from grader.classroom.kept_findings import KeptFindings, Keys
from grader.classroom.kept_fixes import KeptFixes
from grader.classroom.mender import FOR_NEAR_MISSES, Mender, is_near_miss
from grader.classroom.overrides import check_overrides
from grader.classroom.own_settings import (
    PERSONAL,
    about_own_settings,
    keep_own_settings,
    own_settings,
    plan_with,
    values_of,
)
from grader.classroom.readers import Locales, gaps_in, locales_of
from grader.classroom.records import LOCK_FILE, SNAPSHOT_FOLDER, Records, open_records, save_decisions
from grader.classroom.team_grader import Graded, TeamGrader
from grader.classroom.teams import Team, authors, form_teams, with_teams_noted
from grader.classroom.threads import SPARE_THREADS, for_each
from grader.course.deadlines import is_later, parse_deadline
from grader.course.roster import Roster, Student, read_roster, require_on_a_roster
from grader.course.settings import FILE_NAME, Settings
from grader.errors import GraderError, InputError
from grader.formats.catalogue import find_source
from grader.marks.late_work import ranked
from grader.marks.overrides_file import read_overrides
from grader.model.findings import Findings
from grader.model.register import Entry, Register
from grader.model.results import Override, Results, StudentResult
from grader.plan.plan import Plan
from grader.plan.starter import starter_tree
from grader.pool import LocalPool, Pool, share_of_cores
from grader.reasons import Words, reason
from grader.repos.address import parse_address
from grader.repos.errors import RepositoryError
from grader.repos.snapshots import Snapshot, read_snapshot
from grader.repos.source import Fetches
from grader.repos.uploads import Expected
from grader.sandbox.scratch import remove_abandoned
from grader.storage import locked, to_json, write_atomically
from grader.toolchains.language import C_HEADERS

_EARLIER_SETTINGS, _UNCLAIMED = "earlier_settings", "files_of_nobody"


@dataclass
class RosterRun:
    plan: Plan
    roster: Roster
    deadline: datetime | None
    teams: list[Team]  # all of the roster
    chosen: list[Team]  # those to grade now
    previous: Register | None
    reported: Results | None  # the marks as they were last reported
    snapshot: Snapshot | None
    overrides: Mapping[str, Override] | None
    class_settings: Mapping[str, Any]
    notices: list[str]
    cache: KeptFindings
    locales: Locales
    own_settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by a team's first id
    graded: dict[str, Graded] = field(default_factory=dict)
    reasons: Mapping[str, Words] = field(default_factory=dict)  # by id, a further reason for review

    def __post_init__(self) -> None:
        self._keys = self._prepared(self.plan)
        self._code = KeptCode(self.cache.store)
        self._graders: list[tuple[Team, TeamGrader]] = []
        self._starter = starter_tree(self.plan.settings, self.plan.assignment)

    @property
    def students(self) -> list[Student]:
        return [student for team in self.chosen for student in team.members]

    @cached_property
    def earlier(self) -> dict[str, Entry]:
        """By id in the roster, the last run's entry. For a new id, that of the id which it may replace."""
        stored = self.previous.everyone if self.previous else {}
        students, _ = merge(self.plan.scheme, self.roster.students, {}, self.previous)
        found = ((each.id, stored.get(id)) for each in students for id in (*each.former_ids, each.id))
        return {id: entry for id, entry in found if entry and was_graded(entry)}

    def chooser(self, fetches: Fetches | None = None) -> CommitChooser:
        """Finds each team's work without grading it."""
        return CommitChooser(self.plan.settings, self.roster.folder, self.snapshot, self.deadline, fetches)

    def grade(self, pool: Pool, on_graded: Callable[[str], None], fetches: Fetches | None = None) -> None:
        """A course's assignments share `fetches`, so that each repository is fetched once."""
        early = {
            member.id for team in self.chosen if self._is_before_deadline(team) for member in team.members
        }

        def done(members: list[Graded]) -> None:
            for each in members:
                id, reasons = each.entry.id, each.entry.about_repository
                reasons += (self.reasons[id],) if id in self.reasons else ()
                entry = replace(each.entry, provisional=id in early, about_repository=reasons)
                self.graded[id] = replace(each, entry=entry)
                on_graded(id)

        plan = replace(self.plan, cores=share_of_cores, for_staff=True)
        usual = TeamGrader(
            plan, pool, self.cache, self.chooser(fetches), self._code, self._keys, self.earlier
        )
        for team in self.chosen:
            try:
                self._graders.append((team, self._grader_for(team, usual)))
            except GraderError as error:
                why = reason("class.own-settings-unusable", error=str(error))
                done(usual.stopped(team, Findings.stopped_by("grader-error", "own-settings", why)))
        work = [partial(grader.grade, team) for team, grader in self._graders]
        for_each(work, operator.call, done, pool.size + SPARE_THREADS, pool.close)

    def mend_near_misses(self, pool: Pool) -> None:
        """Search for their fixes, and keep what is found. This changes no finding."""
        mender = Mender(self.plan, pool, FOR_NEAR_MISSES)
        work = [
            partial(mender.for_near_miss, grader.plan, each, partial(grader.tree_of, team, each))
            for team, grader in self._graders
            for each in filter(is_near_miss, self.graded[team.members[0].id].entry.submissions)
        ]
        for_each(work, operator.call, lambda _: None, pool.size + 1, pool.close)

    def _is_before_deadline(self, team: Team) -> bool:
        return any(due and is_later(due, datetime.now(UTC)) for due in (self.deadline, team.deadline))

    def _grader_for(self, team: Team, usual: TeamGrader) -> TeamGrader:
        own = self.own_settings.get(team.members[0].id, {})
        plan = plan_with(usual.plan, own, self.cache.reference_runs)
        if plan is usual.plan:
            return replace(usual, own_settings=own)
        return replace(usual, plan=plan, keys=self._prepared(plan), own_settings=own)

    def _prepared(self, plan: Plan) -> Keys:
        """Keep the plan's drawn cases, and give its keys in the store."""
        out = plan.settings.out
        if plan.draws.cases and not (out / plan.draws.file_name).exists():
            write_atomically(out / plan.draws.file_name, plan.draws.stored(plan.assignment))
        return Keys.of(plan)

    def register(self) -> Register:
        """Before the class is compared. It is whole also if the grading was cut short."""
        students, former = merge(self.plan.scheme, self.roster.students, self.graded, self.previous)
        students = with_teams_noted(students, self.teams)
        students = list(map(KeptFixes(self.plan.settings.out).noted_in, students))
        fresh = {each.id for each in students if each.id in self.graded and not each.about_last_run}
        kept = [each.id for each in students + former if each.id not in fresh and ranked(each)[0].is_settled]
        unclaimed = self.roster.unclaimed
        return Register(
            self.plan.assignment.name,
            self.plan.isolation.backend,
            self._settings(sorted(fresh), kept) | ({_UNCLAIMED: unclaimed} if unclaimed else {}),
            tuple(students),
            tuple(former),
            self.plan.settings.rubric,
            self.class_settings,
            self.plan.settings.name,
        )

    def with_copies_noted(
        self, students: Sequence[Entry], results: Sequence[StudentResult]
    ) -> tuple[Entry, ...]:
        copies = Copies(self.plan, self.roster.folder, authors(self.teams), self._starter, self._code)
        return copies.noted(students, results)

    def _settings(self, fresh: list[str], kept: list[str]) -> dict[str, Any]:
        """The class's, with those of other runs, where they differ and some of their marks still stand."""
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
        last = {key: value for key, value in self.previous.settings.items() if key != _UNCLAIMED}
        runs = [*last.pop(_EARLIER_SETTINGS, []), {"students": kept, "settings": last}]
        is_for_a_few = self.class_settings != values_of(self.plan, self.deadline)
        usual = last if is_for_a_few and self.previous.class_settings else now
        unplaced, groups = {*fresh, *kept}, []
        for group in [{"students": fresh, "settings": now}, *runs]:
            ids = [each for each in group["students"] if each in unplaced]
            unplaced -= set(ids)
            if ids and to_json(group["settings"]) != to_json(usual):
                groups.append({"students": ids, "settings": group["settings"]})
        return usual | ({_EARLIER_SETTINGS: groups} if groups else {})


def open_pool(plan: Plan) -> Pool:
    remove_abandoned()
    scheduler = plan.settings.scheduler
    return ClusterPool(scheduler, plan) if scheduler else LocalPool(plan.settings.cores)


def load_roster(settings: Settings, *, trusted_config: bool) -> Roster:
    """The class, and where each student's work is: in a download, or else in a repository."""
    here = Path.cwd()
    if settings.submissions:
        _require_own_settings(trusted_config, settings.submissions.resolve() in here.parents)
        assignment = find_source(settings).assignment()
        home = assignment.home if settings.ignore_folders else None
        expected = Expected(assignment.program, home, () if home is None else _headers_of(assignment, home))
        return roster_from(settings.submissions, settings, expected)
    if settings.roster is None:
        raise InputError("Give a roster with --roster FILE, or a download with --submissions ZIP.")
    roster = read_roster(
        settings.roster,
        template=settings.repo_template,
        encoding=settings.encoding,
        timezone=settings.timezone,
        columns=settings.columns,
        course=settings.course,
    )
    _require_own_settings(trusted_config, any(map(here.is_relative_to, local_folders(roster))))
    return roster


def _headers_of(assignment: Assignment, home: str) -> tuple[str, ...]:
    paths = sorted({*assignment.starter().files, *assignment.reference().files})
    return tuple(path.removeprefix(f"{home}/") for path in paths if path.endswith(C_HEADERS))


def _require_own_settings(trusted_config: bool, is_in_students_work: bool) -> None:
    if is_in_students_work and not trusted_config and Path(FILE_NAME).exists():
        raise InputError(
            f"The {FILE_NAME} here lies inside a student's work. Run from elsewhere, or use --config."
        )


def local_folders(roster: Roster) -> Iterator[Path]:
    """The roster's folders on this machine that hold students' work."""
    for student in roster.students:
        with suppress(RepositoryError):
            if not student.uploads and (path := parse_address(student.repo, roster.folder).path):
                yield path.resolve()


@contextmanager
def open_run(
    plan: Plan, roster: Roster, only: Collection[str], cache: KeptFindings, given: Collection[str] = ()
) -> Iterator[RosterRun]:
    """Other runs are kept off the output folder until the block ends. Decisions can still be made.

    `given` names the settings that were given for this run. With `only`, they become those students' own.
    """
    settings = plan.settings
    deadline = settings.parsed_deadline()
    spreadsheet = settings.out / "grades.csv"
    for path in (settings.roster, settings.overrides):
        if path and path.exists() and spreadsheet.exists() and path.samefile(spreadsheet):
            raise InputError(f"The marks would overwrite {path}. Rename it, or give another --out.")
    require_on_a_roster(only, [roster])
    with locked(settings.out / LOCK_FILE, wait=False), cache.in_use():
        with open_records(settings.out, plan.assignment.name) as records:
            run = _prepare(plan, roster, deadline, only, records, cache)
            _settle_own_settings(run, records, given if only else ())
            save_decisions(records.decisions, settings.out)
        yield run


def _prepare(
    plan: Plan,
    roster: Roster,
    deadline: datetime | None,
    only: Collection[str],
    records: Records,
    cache: KeptFindings,
) -> RosterRun:
    settings, notices, previous = plan.settings, list(roster.notices), records.register
    notices += filter(None, [plan.notice])
    overrides = None
    if settings.overrides:
        overrides, remarks = read_overrides(settings.overrides, encoding=settings.encoding)
        notices += remarks
        notices += check_overrides(plan, overrides, roster, records)
    snapshot = read_snapshot(settings.out / SNAPSHOT_FOLDER)
    if snapshot:
        instead = ", in place of the deadline" if deadline else ""
        notices.append(f"Grading the snapshot taken at {when(snapshot.taken)}{instead}.")
    elif not settings.submissions and (deadline or any(student.deadline for student in roster.students)):
        notices.append(
            "Deadlines go by commit dates, which students can set. `grade snapshot` does not rely on them."
        )
    locales = locales_of(roster.students, settings)
    notices += gaps_in(locales, settings.translations)
    teams = form_teams(roster)
    chosen = [team for team in teams if not only or any(each.id in only for each in team.members)]
    usual = (
        {key: previous.class_settings.get(key) for key in PERSONAL}
        if only and previous
        else values_of(plan, deadline)
    )
    return RosterRun(
        plan,
        roster,
        deadline,
        teams,
        chosen,
        previous,
        records.reported,
        snapshot,
        overrides,
        usual,
        notices,
        cache,
        locales,
    )


def _settle_own_settings(run: RosterRun, records: Records, given: Collection[str]) -> None:
    """Record those that this run gives, and have each team graded by its own."""
    now = values_of(run.plan, run.deadline)
    new = {
        key: now[key] for key in PERSONAL if key in given and now[key] not in (None, run.class_settings[key])
    }
    keep_own_settings(records.decisions, new, run.students)
    standing = records.decisions.standing()
    for place, team in enumerate(run.chosen):
        if own := own_settings(each for member in team.members for each in standing[member.id]):
            run.own_settings[team.members[0].id] = own
            if "deadline" in own:
                extension = parse_deadline(own["deadline"], run.plan.settings.timezone)
                run.chosen[place] = team.extended_to(extension)
            run.notices.append(about_own_settings(team.members[0].id, own))
