"""Which of a student's commits counts. Nothing is graded here.

`CommitChooser` gives the candidates: one commit, or the last on time and then a late one. A roster run grades
them all, and the marks name the better (`marks/late_work.py`). Every other command asks `CountedWork`, which
takes the commit that the marks name, or else the first candidate.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from grader.classroom.own_settings import own_settings
from grader.classroom.records import SNAPSHOT_FOLDER, read_records
from grader.classroom.teams import Team, form_teams
from grader.course.deadlines import LatePolicy, is_later, parse_deadline
from grader.course.roster import Roster
from grader.course.settings import Settings
from grader.model.results import StudentResult
from grader.model.tree import Tree
from grader.reasons import Words, reason
from grader.repos.address import parse_address, redact
from grader.repos.errors import RepositoryError
from grader.repos.git_source import GitSource
from grader.repos.history import Commit
from grader.repos.snapshots import Record, Snapshot, read_snapshot
from grader.repos.source import Fetches, Source, open_source
from grader.words import class_results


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
        source, tips = self.source, {str(each.commit.id) for each in self.candidates}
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
        address = parse_address(team.repo, self.roster_folder)
        clones, owner = self.settings.repos, team.members[0].id
        with open_source(address, clones, owner, timeout=timeout, fetches=self.fetches) as source:
            candidates = self._candidates(team, source, extension)
            doubts: list[Words] = [*source.notices]
            if in_snapshot:
                doubts.append(reason("class.not-in-snapshot"))
            if source.is_folder and (extension or self.deadline):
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
        if extension and not source.is_folder:
            name = (
                reason("class.your-teams-extension") if team.members[1:] else reason("class.your-extension")
            )
            return _by_deadline(source, extension, self.settings.late, name)
        if self.deadline and not source.is_folder:
            return _by_deadline(source, self.deadline, self.settings.late, reason("class.the-deadline"))
        return [Candidate(source.head())]


class CountedWork:
    """The work that counts for each team of a class, whether or not the class has been graded."""

    def __init__(self, settings: Settings, roster: Roster, assignment: str) -> None:
        records = read_records(settings.out, assignment)
        marks = class_results(records.register, records.decisions).students if records.register else ()
        deadline = parse_deadline(settings.deadline, settings.timezone) if settings.deadline else None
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
            if result and result.commit:
                return work.source.tree(work.source.resolve(result.commit))
            if not work.candidates:
                raise RepositoryError("after-deadline", reason("class.all-too-late"))
            return work.source.tree(work.candidates[0].commit)


def when(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} {time:%z}"


def _by_deadline(source: Source, deadline: datetime, late: LatePolicy | None, name: Words) -> list[Candidate]:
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
