"""A long search for failures: round after round of new cases, each kind of failure shrunk once."""

import itertools
import math
import time
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace

from msgspec import structs

from grader.judge.examination import Effort, FaultKind
from grader.judge.submission import Fault, inquire
from grader.model.findings import Finding, Findings
from grader.model.results import CheckResult, StudentResult
from grader.model.tree import Tree
from grader.pipeline import result_of
from grader.plan.answers import Reference, answer_all
from grader.plan.draws import generate
from grader.plan.plan import Plan
from grader.pool import Pool
from grader.reasons import reason

_CASES_A_ROUND = 400
_HEARTBEAT = 0.25

Round = tuple[Findings, dict[FaultKind, Fault]]


def worded(plan: Plan, fault: Fault) -> CheckResult:
    return result_of(plan, Findings((fault.finding,))).checks[0]


@dataclass
class Search:
    """What a fuzz run has found so far."""

    first: Findings = field(default_factory=Findings)  # of the usual suite
    findings: dict[FaultKind, Fault] = field(default_factory=dict)
    cases_run: int = 0
    ungraded_round: Findings | None = None

    def result(self, plan: Plan) -> StudentResult:
        """The usual suite's result, with what the search found counted against it."""
        if self.ungraded_round:
            return result_of(plan, self.ungraded_round)
        found = {fault.finding.check: fault.finding for fault in reversed(self.findings.values())}
        checks = tuple(_outweighed(each, found.get(each.check, each)) for each in self.first.checks)
        told = [found[each.check] for each in checks if each.check in found]
        others = [worded(plan, fault) for fault in self.findings.values() if fault.finding not in told]
        remarks = (
            reason("mark.also-fails", check=each.id, why=each.message, command=each.command)
            for each in others
        )
        findings = replace(self.first, checks=checks, remarks=(*self.first.remarks, *remarks))
        return result_of(plan, replace(findings, cases_run=self.cases_run))

    def add(self, findings: Findings, faults: Mapping[FaultKind, Fault]) -> None:
        self.cases_run += findings.cases_run
        for kind, fault in faults.items():
            self.findings.setdefault(kind, fault)
        if findings.status == "grader-error":
            self.ungraded_round = findings


def _outweighed(usual: Finding, found: Finding) -> Finding:
    """A fault that the search found never gives back points that the usual cases cost."""
    if isinstance(usual.share, str) or isinstance(found.share, str):
        return found
    return structs.replace(found, share=min(usual.share, found.share))


def fuzz(
    search: Search,
    plan: Plan,
    tree: Tree,
    chosen: str | None,
    pool: Pool,
    seconds: float,
    on_change: Callable[[], None],
) -> None:
    """Fills in `search` as it goes, so that Ctrl-C loses no finding."""
    until = time.time() + seconds
    seeds = itertools.count(round_seed(plan, 1))
    with ThreadPoolExecutor(pool.size) as threads:

        def start(seed: int | None) -> "Future[Round]":
            return threads.submit(pool.call, _round, plan, tree, chosen, seed, until, set(search.findings))

        try:
            search.first, findings = start(None).result()
            search.add(search.first, findings)
            searchable = search.cases_run > 0 and can_draw(plan)
            running: set[Future[Round]] = set()
            while True:
                on_change()
                while (
                    searchable
                    and not search.ungraded_round
                    and len(running) < pool.size
                    and time.time() < until
                ):
                    running.add(start(next(seeds)))
                if not running:
                    return
                finished, running = wait(running, _HEARTBEAT, FIRST_COMPLETED)
                for future in finished:
                    search.add(*future.result())
        finally:
            pool.close()


def can_draw(plan: Plan) -> bool:
    """A student kit cannot judge new cases by a reference that it does not have."""
    lacks_reference = any(case.expected for case in plan.cases) and not plan.assignment.reference().files
    return plan.assignment.strategy is not None and not lacks_reference


def round_seed(plan: Plan, number: int) -> int:
    """Spread out, so that runs with nearby values of --seed do not repeat each other's rounds."""
    return (plan.settings.seed or 0) * 1_000_003 + number


def with_new_cases(plan: Plan, seed: int, count: int) -> Plan:
    """The plan with `count` new draws in place of its cases."""
    drawn = generate(plan.source, seed, count)
    with Reference(plan.assignment, plan.settings, plan.isolation) as reference:
        cases, _ = answer_all(reference, drawn)
    settings = replace(plan.settings, seed=seed, examples=count)
    return replace(
        plan, settings=settings, cases=cases, draws=replace(plan.draws, cases=drawn, private=frozenset())
    )


def _round(
    plan: Plan, tree: Tree, chosen: str | None, seed: int | None, until: float, known: Collection[FaultKind]
) -> Round:
    """With no seed, runs all the plan's own cases."""
    if seed is None:
        return search_cases(plan, tree, chosen, known)
    return search_cases(with_new_cases(plan, seed, _CASES_A_ROUND), tree, chosen, known, until - time.time())


def search_cases(
    plan: Plan,
    tree: Tree,
    chosen: str | None = None,
    known: Collection[FaultKind] = (),
    seconds: float = math.inf,
) -> Round:
    """Run the plan's cases, and shrink each kind of failure that is not `known`."""
    inquiry = inquire(plan, tree, Effort("every-kind", known, seconds), chosen)
    return inquiry.findings, dict(inquiry.faults)
