"""An output folder's two records, `results.json` and `decisions.json`, read and changed under one lock."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.deciding import decided
from grader.classroom.upgrade import rests_on_decisions, upgraded, upgraded_decisions
from grader.course.decisions import FILE_NAME, Decisions, read_decisions
from grader.errors import InputError
from grader.repos.snapshots import read_snapshot
from grader.results import Results, read_results
from grader.storage import locked, write_atomically

RESULTS_FILE, SNAPSHOT_FOLDER = "results.json", "snapshot"
LOCK_FILE = ".lock"  # held for a whole run or snapshot
_RECORDS_LOCK = ".records.lock"  # held only while files are read and written


@dataclass
class Records:
    out: Path
    results: Results | None
    decisions: Decisions

    def save_decisions(self) -> None:
        save_decisions(self.decisions, self.out)


def save_decisions(decisions: Decisions, out: Path) -> None:
    if decisions.decisions or decisions.history or decisions.falls or (out / FILE_NAME).exists():
        write_atomically(out / FILE_NAME, decisions.to_json())


@contextmanager
def open_records(out: Path, assignment: str | None = None) -> Iterator[Records]:
    """Waits for other writers. Given an assignment, it refuses the folder of another."""
    with records_lock(out):
        records = read_records(out, assignment)
        if assignment:
            snapshot = read_snapshot(out / SNAPSHOT_FOLDER)
            for found in (records.results, records.decisions, snapshot):
                _require(out, found.assignment if found else None, assignment)
        yield records


def records_lock(out: Path) -> AbstractContextManager[None]:
    return locked(out / _RECORDS_LOCK, wait=True)


def read_records(out: Path, assignment: str | None = None) -> Records:
    """A caller who will write holds the lock."""
    results = upgraded(read_results(out / RESULTS_FILE)) if (out / RESULTS_FILE).exists() else None
    is_kept = (out / FILE_NAME).exists()
    decisions = read_decisions(out / FILE_NAME) if is_kept else Decisions(assignment or "")
    if results is None:
        return Records(out, results, decisions)
    if decisions.latest < (results.last_decision or 0) or (not is_kept and rests_on_decisions(results)):
        fault = f"lacks the decisions after number {decisions.latest}" if is_kept else "is missing"
        raise InputError(
            f"{out / FILE_NAME} {fault}, and the marks in {RESULTS_FILE} rest on it. Restore it. "
            f"To give up those decisions, move {RESULTS_FILE} away."
        )
    decisions = upgraded_decisions(decisions if is_kept else None, results)
    decisions.follow_checks(results.students + results.former_students)
    return Records(out, results, decisions)


def state_of_records(out: Path) -> list[object]:
    """Changes whenever either file is written."""
    found = (path.stat() for path in (out / RESULTS_FILE, out / FILE_NAME) if path.exists())
    return [(each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in found]


def read_marks(out: Path) -> Results:
    """With every decision, also those that a desk has saved and not yet put into `results.json`."""
    if not (out / FILE_NAME).exists():
        return upgraded(read_results(out / RESULTS_FILE))
    records = read_records(out)
    assert records.results
    return decided(records.results, records.decisions)


def assignment_in(out: Path) -> str | None:
    """The assignment that the folder is for. A damaged file must not hold up a snapshot at the deadline."""
    with suppress(InputError):
        return read_results(out / RESULTS_FILE).assignment
    with suppress(InputError):
        return read_decisions(out / FILE_NAME).assignment
    snapshot = read_snapshot(out / SNAPSHOT_FOLDER)
    return snapshot.assignment if snapshot else None


def require_assignment(out: Path, assignment: str) -> None:
    _require(out, assignment_in(out), assignment)


def _require(out: Path, found: str | None, assignment: str) -> None:
    if found and found != assignment:
        raise InputError(
            f"{out} holds the marks for {found}. Give this assignment another --out. If it is {found} "
            f'under a new name, keep its marks and decisions with name = "{found}" in its assignment.toml.'
        )
