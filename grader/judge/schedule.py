"""The order in which cases run, and how time is saved on a program that hangs or is slow."""

import math
import time
from dataclasses import dataclass, field

from grader.api import Case, Trial
from grader.judge.runner import Runner
from grader.judge.verdicts import trials_for
from grader.toolchains.tracebacks import NEVER_STARTED

_HITS_A_SIZE = 2


@dataclass
class Progress:
    trials: list[Trial] = field(default_factory=list)
    dropped: list[Case] = field(default_factory=list)  # generated, and past the budget


def run_cases(runner: Runner, until: float = math.inf) -> Progress:
    """The plan's cases, then the checks' repeats. Generated cases are dropped once time.time() > `until`.

    Cases are of one kind if they have the same family and checks. Once one has hit a limit, the kind's
    other fixed cases get a tenth of the time, and count only if they answer. Generated ones are skipped.
    """
    plan, progress = runner.plan, Progress()
    checks = plan.assignment.checks
    hung: dict[object, list[int]] = {}  # for each kind, the sizes of the cases that hit a limit
    never_started = set()
    # Hidden cases come last, so that nothing of them can reach the feedback on a visible one. Generated
    # ones follow the fixed ones, so that --examples cannot change which fixed ones run.
    for case in sorted(plan.cases, key=lambda case: (case.hidden, case.origin != "fixed", case.bulk)):
        kind = (case.family, *(check.id for check in checks if check.applies(case)))
        sizes, is_generated = hung.setdefault(kind, []), case.origin == "generated"
        is_late = bool(sizes) and case.bulk >= min(sizes)
        if kind in never_started or sizes.count(case.bulk) >= _HITS_A_SIZE or (is_late and is_generated):
            continue
        is_hurried = runner.clock.allowed(plan.limits(case)) != plan.limits(case)
        if is_generated and (runner.seconds > plan.settings.budget or time.time() > until or is_hurried):
            progress.dropped.append(case)
            continue
        trial = runner.run(case, briefly=is_late)
        if trial.run.limit and not (is_late and trial.answered):
            sizes.append(case.bulk)
        if trial.answered or not (is_late and trial.run.limit):
            progress.trials.append(trial)
        if trial.crash and trial.crash.variety == NEVER_STARTED:
            never_started.add(kind)
        while case.driver and (rest := plan.assignment.resume(progress.trials)):
            progress.trials.append(runner.run(rest))
    progress.trials += _repeats(runner, progress.trials)
    return progress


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
