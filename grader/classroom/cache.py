"""What need not be done again: each submission's runs and builds, and what was judged of them.

Each is kept as soon as it is known, which is also how an interrupted run carries on.
"""

import os
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from grader.api import Assignment
from grader.course.settings import Settings
from grader.errors import InputError
from grader.model.findings import Findings
from grader.model.register import Submission
from grader.model.results import FORMAT
from grader.model.run import MEGABYTE, Isolation
from grader.plan.identity import running_identity
from grader.sandbox.kept import KeptRuns
from grader.storage import digest, read_json, remove_unfinished, to_json, write_atomically

FOLDER = ".cache"

_JUDGED, _RUNS = ".json", ".runs"
STUDENTS_FILES = ".files"
_FIRST_TO_GO = {_RUNS: 2, STUDENTS_FILES: 1}  # they are large, and a rerun with no change needs neither
_ROOM_MADE = 0.1  # of the limit, so that a full folder is not listed again at each write

# Given the stored runs, it gives the findings and the runs to store, which are empty if none is new.
Assess = Callable[[bytes], tuple[Findings, bytes]]


def mark_used(*paths: Path) -> None:
    """The limit drops what has been unused for longest."""
    for path in paths:
        with suppress(OSError):
            os.utime(path)


@dataclass(frozen=True)
class _Entry:
    format: int
    run: str | None
    plan: str
    findings: Findings


class Cache:
    def __init__(self, settings: Settings, *, reuse: bool) -> None:
        """Without `reuse`, only what an unfinished run of the same kind left is used."""
        self.folder, self._limit = settings.out / FOLDER, settings.cache_limit * MEGABYTE
        self._reuse = reuse
        self._marker = self.folder / "unfinished-run"
        self._run: str | None = None
        self._size = 0
        self._lock = Lock()
        self._turns: defaultdict[str, Lock] = defaultdict(Lock)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Around a roster run, which holds the output folder's lock."""
        remove_unfinished(self.folder)
        self._size = self._trim(self._limit)
        if not self._reuse:
            if not (self._marker.exists() and self._marker.stat().st_size):
                write_atomically(self._marker, secrets.token_hex(8))
            self._run = self._marker.read_text("ascii", errors="replace")
        try:
            yield
        finally:
            self._trim(self._limit)
        self._marker.unlink(missing_ok=True)

    def findings(self, content_id: str, machine: str, plan: str, assess: Assess) -> Findings:
        """`machine` stands for what can change a run, and `plan` for what can change the judging."""
        name = digest(content_id, machine)
        with self._lock:
            turn = self._turns[name]
        with turn:  # students with the same files get the same mark, even from a random program
            judged, runs = self.folder / f"{name}{_JUDGED}", self.folder / f"{name}{_RUNS}"
            mark_used(runs, judged)
            with suppress(InputError):  # it can always be worked out again
                entry = read_json(judged, _Entry, FORMAT)
                if entry.plan == plan and self._run in (None, entry.run):
                    return entry.findings
            findings, new_runs = assess(self._stored(runs))
            is_error = findings.status == "grader-error"
            # A faulty check spoils no run. A faulty machine may have.
            if new_runs and (not is_error or (findings.obstacle and findings.obstacle.cause == "assignment")):
                judged.unlink(missing_ok=True)  # it was judged from the runs that these replace
                self.write(runs, new_runs)
            if not is_error:
                self.write(judged, to_json(_Entry(FORMAT, self._run, plan, findings)).encode())
            return findings

    def whole_findings(self, submission: Submission) -> Findings | None:
        """With what the hidden cases showed. None if they are no longer here."""
        machine = submission.graded_by.machine if submission.graded_by else ""
        with suppress(InputError):
            entry = read_json(
                self.folder / f"{digest(submission.content_id, machine)}{_JUDGED}", _Entry, FORMAT
            )
            if entry.findings.without_hidden_cases() == submission.findings:
                return entry.findings
        return None

    @contextmanager
    def reference_runs(self, assignment: Assignment, isolation: Isolation) -> Iterator[KeptRuns]:
        path = self.folder / f"{digest('reference', running_identity(assignment, isolation))}{_RUNS}"
        mark_used(path)
        kept = KeptRuns(self._stored(path))
        yield kept
        if kept.has_new:
            self.write(path, kept.stored())

    def _stored(self, runs: Path) -> bytes:
        with suppress(OSError):
            if self._reuse:
                return runs.read_bytes()
        return b""

    def write(self, path: Path, content: bytes) -> None:
        """Any file in the cache, so that the limit holds."""
        write_atomically(path, content)
        with self._lock:
            self._size += len(content)
            if self._size > self._limit:
                self._size = self._trim(int(self._limit * (1 - _ROOM_MADE)))

    def _trim(self, room: int) -> int:
        """Keep what fits, and give its size. Among files of one rank, the longest unused go first."""
        files = []
        for path in self.folder.glob("[!.]*.*"):  # not drafts, nor the marker
            with suppress(FileNotFoundError):
                facts = path.stat()
                files.append((_FIRST_TO_GO.get(path.suffix, 0), -facts.st_mtime, facts.st_size, path))
        size = 0
        for *_, own_size, path in sorted(files):
            if size + own_size <= room:
                size += own_size
            else:
                path.unlink(missing_ok=True)
        return size
