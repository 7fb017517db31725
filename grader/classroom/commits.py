"""Which commit is graded: the ref, the extension, the snapshot, the deadline, or else the latest."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from grader.course.deadlines import LatePolicy
from grader.repos.source import Commit, Source


@dataclass(frozen=True)
class Candidate:
    commit: Commit
    note: str = ""
    share_lost: float = 0


def when(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} {time:%z}"


def by_deadline(source: Source, deadline: datetime, late: LatePolicy | None, name: str) -> list[Candidate]:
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
