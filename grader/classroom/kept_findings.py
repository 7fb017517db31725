"""Grading only what is not in the store: each submission's findings, and the runs that they came from.

Both are kept as soon as they are known, which is also how an interrupted run carries on.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock

from grader.api import Assignment
from grader.classroom.store import Shelf, Store
from grader.model.findings import Findings
from grader.model.register import Identities, Submission
from grader.model.run import Isolation
from grader.plan.identity import judging_identity, running_identity
from grader.plan.plan import Plan
from grader.sandbox.kept import KeptRuns
from grader.storage import remove_unfinished, write_atomically

# Takes the stored runs. Gives the findings, and the runs to store, which are empty if none is new.
JudgeWithRuns = Callable[[bytes], tuple[Findings, bytes]]


@dataclass(frozen=True)
class Keys:
    """All that one plan's runs and findings depend on, other than the student's files."""

    running: str
    graded_by: Identities
    judging_id: str  # see `Plan.judging_id`

    @classmethod
    def of(cls, plan: Plan) -> "Keys":
        running = running_identity(plan.assignment, plan.isolation)
        return cls(running, Identities(judging_identity(running), plan.identity()), plan.judging_id)


@dataclass(frozen=True)
class _Judged:
    findings: Findings  # with what the hidden cases showed, which is stored nowhere else
    plan: str
    fresh_start: str | None  # the id of the `--no-cache` run that made them


class KeptFindings:
    def __init__(self, store: Store, *, reuse: bool) -> None:
        """`reuse` is off for `--no-cache`. Only what an interrupted `--no-cache` run judged is used then."""
        self.store, self._reuse = store, reuse
        self._fresh_start: str | None = None
        self._turns: dict[tuple[str, str], Lock] = {}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Goes around a roster run. The caller holds the output folder's lock."""
        marker = self.store.folder / "unfinished-run"  # holds the id of a `--no-cache` run until one ends
        remove_unfinished(self.store.folder)
        self.store.trim()
        if not self._reuse:
            if not (marker.exists() and marker.stat().st_size):
                write_atomically(marker, secrets.token_hex(8))
            self._fresh_start = marker.read_text("ascii", errors="replace")
        try:
            yield
        finally:
            self.store.trim()
        marker.unlink(missing_ok=True)

    def findings(self, content_id: str, keys: Keys, judge: JudgeWithRuns) -> Findings:
        store, plan = self.store, keys.graded_by.plan + keys.judging_id
        runs_key, findings_key = (content_id, keys.running), (content_id, keys.graded_by.machine)
        # Students with the same files take turns, so that they get the same mark even from a random program.
        with self._turns.setdefault(runs_key, Lock()):
            kept = store.load(Shelf.FINDINGS, findings_key, _Judged)
            if kept and kept.plan == plan and self._fresh_start in (None, kept.fresh_start):
                store.touch(Shelf.RUNS, runs_key)
                return kept.findings
            findings, new_runs = judge(self._runs(runs_key))
            fault = findings.obstacle if findings.status == "grader-error" else None
            # A fault in the instructor's checks spoils no run. A fault of the machine may have.
            if new_runs and (fault is None or fault.cause == "assignment"):
                store.drop(Shelf.FINDINGS, findings_key)  # they came from the runs that these replace
                store.write(Shelf.RUNS, runs_key, new_runs)
            if fault is None:
                store.save(Shelf.FINDINGS, findings_key, _Judged(findings, plan, self._fresh_start))
            return findings

    @contextmanager
    def reference_runs(self, assignment: Assignment, isolation: Isolation) -> Iterator[KeptRuns]:
        key = "reference", running_identity(assignment, isolation)
        kept = KeptRuns(self._runs(key))
        yield kept
        if kept.has_new:
            self.store.write(Shelf.RUNS, key, kept.stored())

    def _runs(self, key: object) -> bytes:
        return self.store.read(Shelf.RUNS, key) if self._reuse else b""


def whole_findings(store: Store, submission: Submission) -> Findings | None:
    """The submission's findings with what the hidden cases showed. None if the store no longer has them."""
    machine = submission.graded_by.machine if submission.graded_by else ""
    kept = store.load(Shelf.FINDINGS, (submission.content_id, machine), _Judged)
    return kept.findings if kept and kept.findings.without_hidden_cases() == submission.findings else None
