"""Which of a student's commits counts. Nothing is graded here.

`CommitChooser` gives the candidates: one commit, or the last on time and then a late one. A roster run grades
them all, and the marks name the better (`marks/late_work.py`). Every other command asks `CountedWork`, which
takes the commit that the marks name, or else the first candidate.
In a download, an attempt stands for a commit.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any

from grader.classroom.own_settings import own_settings
from grader.classroom.records import SNAPSHOT_FOLDER, read_records
from grader.classroom.teams import Team, form_teams
from grader.course.deadlines import LatePolicy, is_later, parse_deadline, parse_zone
from grader.course.roster import Roster
from grader.course.settings import Settings
from grader.marks.review import assess_class
from grader.model.results import StudentResult
from grader.model.tree import Tree
from grader.reasons import Words, reason
from grader.repos.address import redact
from grader.repos.errors import RepositoryError
from grader.repos.git_source import GitSource
from grader.repos.history import Commit
from grader.repos.snapshots import Record, Snapshot, read_snapshot
from grader.repos.source import Fetches, FolderSource, Source, UploadSource, open_work
from grader.repos.uploads import Attempt
from grader.words import class_results

_NO_LATE_WORK = LatePolicy(share_per_day=1, max_days=0)


@dataclass(frozen=True)
class Candidate:
    commit: Commit
    note: Words = ""  # for the student
    share_lost: float = 0


@dataclass(frozen=True)
class Work:
    """`source.tree(candidate.commit)` gives a candidate's files."""

    source: Source
    candidates: list[Candidate]  # the commit on time, then a late one. Either may be missing
    doubts: tuple[Words, ...]  # for the instructor

    def grew_from(self, commit_id: str) -> bool:
        """Whether that commit is still in the history of this work."""
        source, tips = self.source, {each.commit.id or each.commit.content_id for each in self.candidates}
        if commit_id in tips:
            return True
        if not isinstance(source, GitSource):
            return False
        with suppress(RepositoryError):  # a roster's ref needs no default branch
            tips.add(str(source.head().id))
        return any(commit.id == commit_id for tip in tips for commit in source.history.first_parents(tip))


@dataclass(frozen=True)
class CommitChooser:
    settings: Settings
    roster_folder: Path
    snapshot: Snapshot | None
    deadline: datetime | None
    fetches: Fetches | None = None

    @contextmanager
    def open(self, team: Team) -> Iterator[Work]:
        """Raises `RepositoryError` if the work cannot be had."""
        timeout = self.settings.git_timeout
        student_id, record = self._recorded(team)
        extension = self._extension(team, record)
        in_snapshot = self.snapshot and not (team.ref or extension)
        if self.snapshot and in_snapshot and record:
            source = self.snapshot.source(student_id, timeout=timeout)
            note = reason("class.snapshot", taken=when(record.taken))
            yield Work(source, [Candidate(source.head(), note)], source.notices)
            return
        clones, owner = self.settings.repos, team.members[0]
        with open_work(owner.work, self.roster_folder, clones, owner.id, timeout, self.fetches) as source:
            candidates = self._candidates(team, source, extension)
            doubts: list[Words] = [*source.notices]
            if in_snapshot:
                doubts.append(reason("class.not-in-snapshot"))
            if isinstance(source, FolderSource) and (extension or self.deadline):
                doubts.append(reason("class.folder-has-no-dates"))
            yield Work(source, candidates, tuple(doubts))

    def _recorded(self, team: Team) -> tuple[str, Record | None]:
        """A member's record in the snapshot, best one of this repository: a newcomer's is of other work."""
        records = self.snapshot.records if self.snapshot else {}
        found = [
            (member.id, record)
            for member in team.members
            if (record := records.get(member.id)) and record.state != "not-recorded"
        ]
        addresses = {redact(member.repo) for member in team.members}
        return min(found, key=lambda each: each[1].repo not in addresses) if found else ("", None)

    def _extension(self, team: Team, record: Record | None) -> datetime | None:
        """An extension never leaves anyone with less time than the class has."""
        extension = team.deadline
        if extension is None or (self.deadline and is_later(self.deadline, extension)):
            return None
        last_commit = record.commit.time if record and record.commit else None
        if record and last_commit and is_later(min(last_commit, record.taken), extension):
            return None
        return extension

    def _candidates(self, team: Team, source: Source, extension: datetime | None) -> list[Candidate]:
        """The ref, the extension, the deadline, or else the latest commit."""
        if team.ref:
            return [Candidate(source.resolve(team.ref), reason("class.ref", ref=team.ref))]
        deadline, name = self.deadline, reason("class.the-deadline")
        if extension:
            theirs = (
                reason("class.your-teams-extension") if team.members[1:] else reason("class.your-extension")
            )
            deadline, name = extension, theirs
        if deadline and isinstance(source, GitSource):
            return _by_deadline(source, deadline, self.settings.late, name)
        if deadline and isinstance(source, UploadSource) and source.uploads.latest().time:
            zone = parse_zone(self.settings.timezone) if self.settings.timezone else deadline.tzinfo
            terms = _Terms(deadline, name, self.settings.late or _NO_LATE_WORK, zone, bool(extension))
            return _by_time_of_upload(source, terms)
        return [Candidate(source.head())]


class CountedWork:
    """The work that counts for each team of a class, whether or not the class has been graded."""

    def __init__(self, settings: Settings, roster: Roster, assignment: str) -> None:
        records = read_records(settings.out, assignment)
        marks = (
            class_results(assess_class(records.register, records.decisions)).students
            if records.register
            else ()
        )
        deadline = settings.parsed_deadline()
        snapshot = read_snapshot(settings.out / SNAPSHOT_FOLDER)
        self.teams = form_teams(roster)
        self._chooser = CommitChooser(settings, roster.folder, snapshot, deadline)
        self._results = {(each.id, each.repo): each for each in marks if each.content_id}
        self._standing = dict(records.decisions.standing())

    def own_settings_of(self, team: Team) -> dict[str, Any]:
        """A team shares the settings that were given for any of its members."""
        return own_settings(each for member in team.members for each in self._standing.get(member.id, ()))

    def result_of(self, team: Team) -> StudentResult | None:
        """None if no work in the team's present repository has been graded."""
        return self._results.get((team.members[0].id, redact(team.repo)))

    def tree_of(self, team: Team) -> Tree:
        """Raises `RepositoryError` if there is no such work, or it cannot be fetched."""
        result = self.result_of(team)
        if extension := self.own_settings_of(team).get("deadline"):
            team = team.extended_to(parse_deadline(extension, self._chooser.settings.timezone))
        with self._chooser.open(team) as work:
            for candidate in work.candidates:
                if result and result.content_id == candidate.commit.content_id:
                    return work.source.tree(candidate.commit)
            if result and result.commit:
                return work.source.tree(work.source.resolve(result.commit))
            if not work.candidates:
                raise RepositoryError("after-deadline", reason("class.all-too-late"))
            return work.source.tree(work.candidates[0].commit)


def when(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} {time:%z}"


def _by_deadline(
    source: GitSource, deadline: datetime, late: LatePolicy | None, name: Words
) -> list[Candidate]:
    """The last commit on time, then the last in the late window. Either may be missing."""
    due = when(deadline)
    grace = timedelta(minutes=late.grace_minutes if late else 0)
    on_time = source.last_before(deadline.astimezone(UTC) + grace)
    candidates = [Candidate(on_time, reason("class.on-time", deadline=name, due=due))] if on_time else []
    last = source.last_before(late.window_end(deadline)) if late else None
    if late and last and last.time and last != on_time:
        share = late.share_lost(deadline, last.time)
        made = when(last.time.astimezone(deadline.tzinfo))
        note = reason("class.late", made=made, deadline=name, due=due, percent=share * 100)
        candidates.append(Candidate(last, note, share))
    return candidates


@dataclass(frozen=True)
class _Terms:
    deadline: datetime
    name: Words
    late: LatePolicy
    zone: tzinfo | None  # of a platform that names none
    is_extension: bool

    def time_of(self, attempt: Attempt) -> datetime:
        assert attempt.time
        return attempt.time.replace(tzinfo=attempt.time.tzinfo or self.zone).astimezone(UTC)

    def share_lost(self, attempt: Attempt) -> float:
        return self.late.share_lost(self.deadline, self.time_of(attempt))

    def is_on_time(self, attempt: Attempt) -> bool:
        return self.time_of(attempt) <= replace(self.late, max_days=0).window_end(self.deadline)


def _by_time_of_upload(source: UploadSource, terms: _Terms) -> list[Candidate]:
    """As `_by_deadline`. Work that is too late is graded all the same, since the platform accepted it."""
    attempts = source.uploads.attempts
    on_time = [each for each in attempts if terms.is_on_time(each)][-1:]
    late = [each for each in attempts if not terms.is_on_time(each) and terms.share_lost(each) < 1][-1:]
    candidates = [_candidate(source, each, terms) for each in on_time + late or attempts[-1:]]
    if len({each.commit.content_id for each in candidates}) == 1:
        return candidates[:1]
    # The marks tell two submissions apart by their commits.
    return [replace(each, commit=replace(each.commit, id=each.commit.content_id)) for each in candidates]


def _candidate(source: UploadSource, attempt: Attempt, terms: _Terms) -> Candidate:
    time, share = terms.time_of(attempt), terms.share_lost(attempt)
    made, due = when(time.astimezone(terms.deadline.tzinfo)), when(terms.deadline)
    # The platform's verdict checks our deadline and time zone, and shows an extension that was given there.
    if share == 1:
        source.notices += (reason("upload.too-late"),)
    elif share and attempt.is_late is False:
        source.notices += (reason("upload.not-flagged-late"),)
    elif attempt.is_late and not terms.is_extension and time <= terms.deadline:
        source.notices += (reason("upload.flagged-late"),)
    if terms.is_on_time(attempt):
        note = reason("upload.on-time", made=made, deadline=terms.name, due=due)
    else:
        note = reason("upload.late", made=made, deadline=terms.name, due=due, percent=share * 100)
    return Candidate(source.commit_of(attempt), note, share)
