"""The order in which cases run, and which are left out for a program that hangs or is slow."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.assignments.crashes import NEVER_STARTED
from grader.assignments.interface import Case
from grader.assignments.trials import Trial
from grader.judge.runner import Runner

_HITS_ALLOWED = 2


@dataclass
class Progress:
    trials: list[Trial] = field(default_factory=list)
    not_run: list[Case] = field(default_factory=list)  # sure to fail as smaller ones did
    dropped: list[Case] = field(default_factory=list)  # generated, and past the budget


def run_cases(runner: Runner, cases: Iterable[Case], until: float = math.inf) -> Progress:
    """`until` is a time of day, past which generated cases are dropped."""
    progress = Progress()
    hits: Counter[str] = Counter()
    # Hidden cases come last, so that nothing of them can reach the feedback on a visible one.
    ordered = sorted(cases, key=lambda case: (case.hidden, case.bulk, bool(case.family)))
    too_large: dict[str, int] = {}
    for case in ordered:
        if any(case.bulk >= too_large.get(family, case.bulk + 1) for family in {"", case.family}):
            progress.not_run.append(case)
        elif case.origin == "generated" and (
            runner.seconds > runner.plan.settings.budget or time.time() > until
        ):
            progress.dropped.append(case)
        else:
            trial = runner.run(case)
            progress.trials.append(trial)
            hits[case.family] += trial.limit is not None
            if hits[case.family] >= _HITS_ALLOWED:
                too_large.setdefault(case.family, case.bulk)
            if not case.family and any(
                each and each.variety == NEVER_STARTED for each in trial.findings.values()
            ):
                too_large[""] = 0
    return progress
