"""One student, from their row in the roster to the commit that is graded, and its result."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from grader import marks
from grader.classroom.cache import Cache
from grader.course.deadlines import LatePolicy
from grader.course.roster import Student
from grader.judge.plan import Plan
from grader.judge.pool import Pool
from grader.judge.submission import NO_PROGRAM, grade_submission, our_fault, ungraded
from grader.repos.address import parse_address, redact
from grader.repos.errors import RepositoryError
from grader.repos.history import Commit
from grader.repos.snapshots import Snapshot
from grader.repos.source import Source, open_source
from grader.results import StudentResult


@dataclass(frozen=True)
class Candidate:
    commit: Commit
    note: str = ""
    share_lost: float = 0


@dataclass(frozen=True)
class StudentGrader:
    plan: Plan
    pool: Pool
    cache: Cache
    roster_folder: Path
    snapshot: Snapshot | None
    deadline: datetime | None

    def grade(self, student: Student) -> StudentResult:
        """One student's trouble is their result, and never stops the class."""
        try:
            with self._source(student) as (source, recorded):
                result = self._best(source, self._candidates(student, source, recorded))
                result = replace(result, review=(*result.review, *self._doubts(student, source, recorded)))
        except RepositoryError as error:
            result = ungraded(self.plan, error.status, error.cause, error.message)
        except Exception as error:
            result = our_fault(self.plan, error)
            result = replace(result, message=redact(result.message))
        return replace(result, id=student.id, name=student.name, repo=redact(student.repo))

    def _uses_snapshot(self, student: Student) -> bool:
        return self.snapshot is not None and not (student.ref or student.deadline)

    @contextmanager
    def _source(self, student: Student) -> Iterator[tuple[Source, datetime | None]]:
        """The work, and when it was recorded if it comes from the snapshot."""
        settings = self.plan.settings
        if self.snapshot and self._uses_snapshot(student):
            record = self.snapshot.records.get(student.id)
            if record and record.state != "not-recorded":
                yield self.snapshot.source(student.id, timeout=settings.git_timeout), record.taken
                return
        address = parse_address(student.repo, self.roster_folder)
        with open_source(address, settings.repos, student.id, timeout=settings.git_timeout) as source:
            yield source, None

    def _candidates(self, student: Student, source: Source, recorded: datetime | None) -> list[Candidate]:
        """The ref, the extension, the snapshot, the deadline, or else the latest commit."""
        late = self.plan.settings.late
        if student.ref:
            return [Candidate(source.resolve(student.ref), f"{student.ref} was graded, as the roster asks.")]
        if recorded:
            note = f"The work was graded as it stood in the snapshot of {when(recorded)}."
            return [Candidate(source.head(), note)]
        if student.deadline and not source.is_folder:
            return _by_deadline(source, student.deadline, late, "your extended deadline")
        if self.deadline and not source.is_folder:
            return _by_deadline(source, self.deadline, late, "the deadline")
        return [Candidate(source.head())]

    def _doubts(self, student: Student, source: Source, recorded: datetime | None) -> Iterator[str]:
        yield from source.notices
        if self._uses_snapshot(student) and not recorded:
            yield "Not in the snapshot, so graded from the repository as it is now."
        if source.is_folder and not recorded and (student.deadline or self.deadline):
            yield "A plain folder has no dates, so it was graded as it stands, whatever the deadline."

    def _best(self, source: Source, candidates: list[Candidate]) -> StudentResult:
        if not candidates:
            return ungraded(
                self.plan, "no-submission", "after-deadline", "Every commit was made after the deadline."
            )
        results = [self._grade_commit(source, candidate) for candidate in candidates]
        # With one of the two marks unknown, the better one is unknown too.
        if unknown := [result for result in results if result.score is None]:
            return unknown[-1]
        best = max(reversed(results), key=lambda result: result.score or 0)
        if best is results[-1]:
            return best
        note = f"A late commit would have earned {results[-1].score} after the penalty, so this one counts."
        return replace(best, notes=(*best.notes, note))

    def _grade_commit(self, source: Source, candidate: Candidate) -> StudentResult:
        commit = candidate.commit
        result = self.cache.get(commit.content_id)
        if result is None:
            result = self.pool.call(grade_submission, self.plan, source.tree(commit))
            self.cache.put(commit.content_id, result)
        name = posixpath.basename(self.plan.assignment.program)
        lacks_it = result.cause == NO_PROGRAM or posixpath.basename(result.program or name) != name
        if lacks_it and (place := source.elsewhere(name, commit)):
            found = f"There is a {name} {place}. Only the graded commit counts."
            result = replace(result, review=(*result.review, found))
            if result.cause == NO_PROGRAM:
                result = replace(result, message=f"{result.message} {found}")
            else:
                result = replace(result, notes=(*result.notes, found))
        result = replace(result, commit=commit.id, notes=(*filter(None, [candidate.note]), *result.notes))
        return marks.with_late_penalty(result, candidate.share_lost)


def when(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} {time:%z}"


def _by_deadline(source: Source, deadline: datetime, late: LatePolicy | None, name: str) -> list[Candidate]:
    """The last commit on time, then the last in the late window. Either may be missing."""
    due = f"{name}, {when(deadline)}"
    grace = timedelta(minutes=late.grace_minutes if late else 0)
    on_time = source.last_before(deadline.astimezone(UTC) + grace)
    candidates = [Candidate(on_time, f"The last commit made by {due}, was graded.")] if on_time else []
    last = source.last_before(late.window_end(deadline)) if late else None
    if late and last and last.time and last != on_time:
        share = late.share_lost(deadline, last.time)
        made = when(last.time.astimezone(deadline.tzinfo))
        note = f"The commit graded was made at {made}, after {due}. That costs {share * 100:g}% of its mark."
        candidates.append(Candidate(last, note, share))
    return candidates
