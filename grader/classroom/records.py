"""An output folder's records, `findings.json` and `decisions.json`, read and changed under one lock."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError
from grader.marks.review import assess_class
from grader.model.decisions import Decisions, read_decisions
from grader.model.register import Register
from grader.model.results import Results, read_results
from grader.repos.snapshots import read_snapshot
from grader.storage import locked, read_json, to_json_lines, write_atomically
from grader.upgrade.results import register_from, rests_on_decisions, upgraded_decisions, with_shares
from grader.words import class_results

FINDINGS_FILE, DECISIONS_FILE, RESULTS_FILE = "findings.json", "decisions.json", "results.json"
SNAPSHOT_FOLDER = "snapshot"
LOCK_FILE = ".lock"  # held for a whole run or snapshot

_RECORDS_LOCK = ".records.lock"  # held only while files are read and written
_FINDINGS_FORMAT = 1


@dataclass
class Records:
    out: Path
    register: Register | None  # None until the first run
    decisions: Decisions
    reported: Results | None  # what `results.json` says, which may lack the latest decisions


def read_records(
    out: Path,
    assignment: str | None = None,
    register: Register | None = None,
    reported: Results | None = None,
) -> Records:
    """A caller who will write holds the lock. What it gives of the two large files is not read again."""
    reported = reported or (read_results(out / RESULTS_FILE) if (out / RESULTS_FILE).exists() else None)
    register = register or (_read_register(out) if (out / FINDINGS_FILE).exists() else None)
    stored = read_decisions(out / DECISIONS_FILE) if (out / DECISIONS_FILE).exists() else None
    if reported:
        register = register or register_from(reported)
        _require_all_decisions(stored, reported, out)
        stored = upgraded_decisions(stored, reported)
    decisions = stored or Decisions(register.assignment if register else assignment or "")
    if register:
        decisions.follow_checks(register.everyone.values())
    return Records(out, register, decisions, reported)


def _read_register(out: Path) -> Register:
    advice = f"Move it away. The marks are then taken from {RESULTS_FILE}."
    return read_json(out / FINDINGS_FILE, Register, _FINDINGS_FORMAT, advice)


def _require_all_decisions(stored: Decisions | None, reported: Results, out: Path) -> None:
    if stored is None:
        fault = "is missing" if rests_on_decisions(reported) else ""
    elif stored.latest < (reported.last_decision or 0):
        fault = f"lacks the decisions after number {stored.latest}"
    else:
        fault = "lacks an undo" if stored.undone < reported.undone_decisions else ""
    if fault:
        raise InputError(
            f"{out / DECISIONS_FILE} {fault}, and the marks in {RESULTS_FILE} rest on it. Restore it. "
            f"To give up those decisions, move {RESULTS_FILE} away."
        )


def read_marks(out: Path) -> Results:
    """With every decision, also those that a desk has saved and not yet put into `results.json`."""
    if not (out / DECISIONS_FILE).exists():
        return with_shares(read_results(out / RESULTS_FILE))
    records = read_records(out)
    assert records.register
    return class_results(assess_class(records.register, records.decisions))


def save_register(register: Register, out: Path) -> None:
    write_atomically(out / FINDINGS_FILE, to_json_lines(register, _FINDINGS_FORMAT))


def save_decisions(decisions: Decisions, out: Path) -> None:
    if decisions != Decisions(decisions.assignment) or (out / DECISIONS_FILE).exists():
        write_atomically(out / DECISIONS_FILE, decisions.to_json())


@contextmanager
def open_records(out: Path, assignment: str) -> Iterator[Records]:
    """Waits for other writers, and refuses the folder of another assignment."""
    with records_lock(out):
        records = read_records(out, assignment)
        for found in (records.register, records.decisions, read_snapshot(out / SNAPSHOT_FOLDER)):
            _require(out, found.assignment if found else None, assignment)
        yield records


def records_lock(out: Path) -> AbstractContextManager[None]:
    return locked(out / _RECORDS_LOCK, wait=True)


def state_of_records(out: Path) -> dict[str, object]:
    """By the name of each file, a value that changes whenever it is written."""
    state: dict[str, object] = {}
    for name in (FINDINGS_FILE, DECISIONS_FILE, RESULTS_FILE):
        with suppress(FileNotFoundError, NotADirectoryError):
            found = os.stat(f"{out}/{name}")  # every page of the desk asks, and pathlib takes longer
            state[name] = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
    return state


def holds_records(folder: Path) -> bool:
    names = FINDINGS_FILE, DECISIONS_FILE, RESULTS_FILE, f"{SNAPSHOT_FOLDER}/manifest.json"
    return any((folder / name).exists() for name in names)


def assignment_in(out: Path) -> str | None:
    """The assignment that the folder is for. A damaged file must not hold up a snapshot at the deadline."""
    with suppress(InputError):
        return read_results(out / RESULTS_FILE).assignment
    with suppress(InputError):
        return _read_register(out).assignment
    with suppress(InputError):
        return read_decisions(out / DECISIONS_FILE).assignment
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
