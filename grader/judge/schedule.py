"""Which of the plan's cases are run, and in what order."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.api import Case, Trial
from grader.judge.batches import run_batch
from grader.judge.hangs import CaseKind, Hangs, rest_of
from grader.judge.hidden import visible_then_hidden
from grader.judge.runner import Runner
from grader.judge.verdicts import trials_for
from grader.model.case import BatchCase, in_batches
from grader.toolchains.diagnostics.tracebacks import NEVER_STARTED


@dataclass
class Progress:
    trials: list[Trial] = field(default_factory=list)
    dropped: int = 0  # how many generated cases there was no time for


def run_cases(runner: Runner, until: float = math.inf) -> Progress:
    """The plan's cases, then the checks' repeats. Generated cases are dropped once time.time() > `until`."""
    schedule = _Schedule(runner, until)
    # Generated cases follow the fixed ones, so that --examples cannot change which fixed ones run.
    ordered = sorted(runner.plan.cases, key=lambda case: (case.origin != "fixed", case.bulk))
    for cases in visible_then_hidden(ordered):
        alone = [case for case in cases if not isinstance(case, BatchCase)]
        with runner.expecting(alone):
            schedule.run(alone)
        for batch in in_batches(cases):
            schedule.progress.trials += run_batch(runner, batch, schedule.drops)
    schedule.run_repeats()
    return schedule.progress


class _Schedule:
    def __init__(self, runner: Runner, until: float) -> None:
        self.progress = Progress()
        self._runner, self._until, self._checks = runner, until, runner.plan.assignment.checks
        self._hangs = Hangs(runner.plan, runner.run)
        self._never_started: set[CaseKind] = set()  # as after a syntax error, which no input changes

    def run(self, cases: Sequence[Case]) -> None:
        kinds = [(case.family, *(each.id for each in self._checks if each.applies(case))) for case in cases]
        probed: dict[int, Trial] = {}
        for place, (case, kind) in enumerate(zip(cases, kinds, strict=True)):
            if kind in self._never_started or self._hangs.rules_out(case, kind):
                continue
            if self.drops(case):
                continue
            if trial := self._hangs.trial(case, kind, probed.get(place)):
                self.progress.trials += self._to_the_end(trial)
                if trial.crash and trial.crash.variety == NEVER_STARTED:
                    self._never_started.add(kind)
            if place == 0:
                probed = self._hangs.probe(cases, kinds)

    def drops(self, case: Case) -> bool:
        """Whether it is a generated case for which there is no time. Those are counted."""
        is_dropped = case.origin == "generated" and self._is_short_of_time(case)
        self.progress.dropped += is_dropped
        return is_dropped

    def run_repeats(self) -> None:
        trials = self.progress.trials
        cases = [
            case
            for check in self._checks
            if check.repeats and (own := trials_for(check, trials))
            for case in check.repeats(own)
        ]
        trials += self._hangs.repeats(cases, trials)

    def _to_the_end(self, first: Trial) -> list[Trial]:
        """With as many further runs as its harness needs to try every test."""
        trials = [first]
        while rest := rest_of(trials):
            trials.append(self._runner.run(rest))
        return trials

    def _is_short_of_time(self, case: Case) -> bool:
        runner, limits = self._runner, self._runner.plan.limits(case)
        is_hurried = runner.clock.allowed(limits) != limits
        return runner.seconds > runner.plan.settings.budget or time.time() > self._until or is_hurried
