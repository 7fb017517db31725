"""A long search for failures: round after round of new cases, each kind of failure shrunk once."""

import copy
import itertools
import math
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace

from grader.assignments.trials import Outcome, check_of
from grader.course.settings import AddedCase
from grader.judge.confirming import Examination, run_and_conclude, settle
from grader.judge.explaining import explain
from grader.judge.plan import Plan
from grader.judge.pool import Pool
from grader.judge.runner import Runner
from grader.judge.saved_cases import keepable
from grader.judge.submission import grade_submission
from grader.results import CheckResult, StudentResult, mark
from grader.tree import Tree

_CASES_A_ROUND = 400
_HEARTBEAT = 0.25

Kind = tuple[str, ...]  # the check, the cause and its variety


@dataclass(frozen=True)
class Finding:
    kind: Kind
    check: CheckResult
    case: AddedCase | None  # None where the failure has no one input that can be kept


@dataclass
class Search:
    first: StudentResult = field(default_factory=StudentResult)  # of the usual suite
    findings: dict[Kind, Finding] = field(default_factory=dict)
    cases_run: int = 0
    trouble: StudentResult | None = None  # a round that could not be graded

    def result(self) -> StudentResult:
        """The usual suite's result, with what the search found counted against it."""
        found = {finding.check.id: finding.check for finding in reversed(self.findings.values())}
        checks = tuple(found.get(check.id, check) for check in self.first.checks)
        others = [finding.check for finding in self.findings.values() if finding.check not in checks]
        notes = [
            f"{check.id} also fails in another way: {check.message} ({check.command})" for check in others
        ]
        result = replace(
            self.first, checks=checks, cases_run=self.cases_run, notes=(*self.first.notes, *notes)
        )
        if not result.score:
            return result
        lost = sum(check.points for check in self.first.checks if check.id in found)
        return replace(result, score=mark(result.score - lost), auto_score=mark(result.score - lost))

    def add(self, result: StudentResult, findings: Sequence[Finding]) -> None:
        self.cases_run += result.cases_run
        for finding in findings:
            self.findings.setdefault(finding.kind, finding)
        if result.status == "grader-error":
            self.trouble = result


def fuzz(
    search: Search,
    plan: Plan,
    tree: Tree,
    chosen: str | None,
    pool: Pool,
    seconds: float,
    on_change: Callable[[], None],
) -> None:
    """Fills in `search`, which so holds all that was found when Ctrl-C comes."""
    until = time.time() + seconds
    # A seed of its own for each round, far from those of the neighbouring --seed.
    seeds = itertools.count(plan.settings.seed * 1_000_003 + 1)
    with ThreadPoolExecutor(pool.size) as threads:

        def start(seed: int | None) -> "Future[tuple[StudentResult, list[Finding]]]":
            return threads.submit(pool.call, _round, plan, tree, chosen, seed, until, set(search.findings))

        try:
            search.first, findings = start(None).result()
            search.add(search.first, findings)
            searchable = search.cases_run > 0 and bool(plan.assignment.generated_cases(0, 1))
            running: set[Future[tuple[StudentResult, list[Finding]]]] = set()
            while True:
                on_change()
                while searchable and not search.trouble and len(running) < pool.size and time.time() < until:
                    running.add(start(next(seeds)))
                if not running:
                    return
                finished, running = wait(running, _HEARTBEAT, FIRST_COMPLETED)
                for future in finished:
                    search.add(*future.result())
        finally:
            pool.close()


def _round(
    plan: Plan, tree: Tree, chosen: str | None, seed: int | None, until: float, known: Collection[Kind]
) -> tuple[StudentResult, list[Finding]]:
    """With no seed, the plan's own cases, all of them."""
    if seed is not None:
        assignment = copy.copy(plan.assignment)
        assignment.settings = replace(plan.settings, seed=seed, examples=_CASES_A_ROUND)
        plan = replace(
            plan, assignment=assignment, cases=tuple(assignment.generated_cases(seed, _CASES_A_ROUND))
        )
    findings: dict[Kind, Finding] = {}

    def examiner(runner: Runner) -> Examination:
        findings.clear()
        examination = run_and_conclude(runner, math.inf if seed is None else until)
        conclusion = examination.conclusion
        each_cause = [
            (check_of(each.finding or ""), each)
            for each in plan.assignment.failures(examination.progress.trials)
        ]
        for check, outcome in [*conclusion.outcomes.items(), *each_cause]:
            kind = (check, *outcome.failure.kind) if outcome.failure else None
            if kind and kind not in known and kind not in findings:
                findings[kind] = _finding(runner, kind, settle(runner, outcome, conclusion))
        return examination

    return grade_submission(plan, tree, chosen, examiner), list(findings.values())


def _finding(runner: Runner, kind: Kind, outcome: Outcome) -> Finding:
    check = next(check for check in runner.assignment.checks if check.id == kind[0])
    result = explain(runner.assignment, runner.program, check, runner.plan.points[check.id], outcome)
    trial = outcome.trial
    return Finding(kind, result, keepable(runner.assignment, trial.case) if trial else None)
