"""The order in which cases run, and how time is saved on a program that hangs or is slow."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.api import Case, Trial
from grader.judge.hangs import is_hang, sound_out
from grader.judge.runner import Runner
from grader.judge.verdicts import trials_for
from grader.toolchains.diagnostics.tracebacks import NEVER_STARTED

_HITS_A_SIZE = 2

Kind = tuple[str, ...]  # a case's family, and the checks that apply to it


@dataclass
class Progress:
    trials: list[Trial] = field(default_factory=list)
    dropped: list[Case] = field(default_factory=list)  # generated, and past the budget


def run_cases(runner: Runner, until: float = math.inf) -> Progress:
    """The plan's cases, then the checks' repeats. Generated cases are dropped once time.time() > `until`."""
    schedule = _Schedule(runner, until)
    # Generated cases follow the fixed ones, so that --examples cannot change which fixed ones run.
    ordered = sorted(runner.plan.cases, key=lambda case: (case.origin != "fixed", case.bulk))
    # Hidden cases come last, so that nothing of them can reach the feedback on a visible one.
    for hidden in (False, True):
        cases = [case for case in ordered if case.hidden == hidden]
        with runner.expecting(cases):
            schedule.run(cases)
    schedule.progress.trials += _repeats(runner, schedule.progress.trials)
    return schedule.progress


class _Schedule:
    """Once a case has hit a limit, the other fixed cases of its kind get a tenth of the time, and count only
    if they answer. Generated ones are skipped.
    """

    def __init__(self, runner: Runner, until: float) -> None:
        self.progress = Progress()
        self._runner, self._until = runner, until
        self._hung: defaultdict[Kind, list[int]] = defaultdict(list)  # the sizes that hit a limit
        self._never_started: set[Kind] = set()
        self._only_hangs = True

    def run(self, cases: Sequence[Case]) -> None:
        runner, trials = self._runner, self.progress.trials
        kinds = list(map(self._kind, cases))
        made: dict[int, Trial] = {}  # out of turn, by place
        for place, (case, kind) in enumerate(zip(cases, kinds, strict=True)):
            sizes = self._hung[kind]
            is_late = bool(sizes) and case.bulk >= min(sizes)
            if self._is_skipped(case, kind, is_late):
                continue
            if case.origin == "generated" and self._is_short_of_time(case):
                self.progress.dropped.append(case)
                continue
            trial = made.get(place) or runner.run(case, briefly=is_late)
            self._note(trial, kind, is_late)
            if place == 0 and self._only_hangs:
                made = sound_out(runner, trial, self._first_of_each_new_kind(cases, kinds))
            while case.driver and (rest := runner.plan.assignment.resume(trials)):
                trials.append(runner.run(rest))

    def _kind(self, case: Case) -> Kind:
        return case.family, *(
            check.id for check in self._runner.plan.assignment.checks if check.applies(case)
        )

    def _is_skipped(self, case: Case, kind: Kind, is_late: bool) -> bool:
        if kind in self._never_started or self._hung[kind].count(case.bulk) >= _HITS_A_SIZE:
            return True
        is_hopeless = self._only_hangs and self._runner.brief_seconds > self._runner.plan.settings.budget
        return is_late and (case.origin == "generated" or is_hopeless)

    def _is_short_of_time(self, case: Case) -> bool:
        runner, limits = self._runner, self._runner.plan.limits(case)
        is_hurried = runner.clock.allowed(limits) != limits
        return runner.seconds > runner.plan.settings.budget or time.time() > self._until or is_hurried

    def _note(self, trial: Trial, kind: Kind, is_late: bool) -> None:
        if trial.run.limit and not (is_late and trial.answered):
            self._hung[kind].append(trial.case.bulk)
        if trial.answered or not (is_late and trial.run.limit):
            self.progress.trials.append(trial)
        if trial.crash and trial.crash.variety == NEVER_STARTED:
            self._never_started.add(kind)
        self._only_hangs &= is_hang(trial)

    def _first_of_each_new_kind(self, cases: Sequence[Case], kinds: Sequence[Kind]) -> dict[int, Case]:
        """By place, the fixed cases that are yet to get their full time. A driver has a rule of its own."""
        firsts: dict[Kind, int] = {}
        for place, (case, kind) in enumerate(zip(cases, kinds, strict=True)):
            if case.origin == "fixed" and not case.driver and not self._hung[kind]:
                firsts.setdefault(kind, place)
        return {place: cases[place] for place in firsts.values()}


def _repeats(runner: Runner, trials: list[Trial]) -> list[Trial]:
    """A case that hit a limit after answering would hit it again, so it gets less time."""
    stopped = {trial.case.input for trial in trials if trial.run.limit}
    cases = [
        case
        for check in runner.plan.assignment.checks
        if check.repeats and (own := trials_for(check, trials))
        for case in check.repeats(own)
    ]
    return [runner.run(case, briefly=case.input in stopped) for case in cases]
