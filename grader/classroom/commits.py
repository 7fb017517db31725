"""From a row of the roster to the commits that may count. Nothing is graded here."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from grader.classroom.teams import Team
from grader.course.deadlines import LatePolicy, is_later
from grader.course.settings import Settings
from grader.reasons import Words, reason
from grader.repos.address import parse_address, redact
from grader.repos.errors import RepositoryError
from grader.repos.git_source import GitSource
from grader.repos.history import Commit
from grader.repos.snapshots import Record, Snapshot
from grader.repos.source import Fetches, Source, open_source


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
        """Whether that commit is still a step on the way to this work."""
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
        """A member whom the snapshot holds. One who joined the team since has other work there."""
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
