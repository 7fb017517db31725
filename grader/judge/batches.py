"""Trying many quick cases in one run, with the verdicts that they would get alone.

A case that ends the run is tried alone, and the rest carry on without it. A case that fails only in company
shows that the program keeps something from one case to the next, and that failure is reported with the cases
before it.
"""

from collections.abc import Callable, Sequence
from functools import partial

from grader.api import Case, Trial
from grader.judge.runner import Runner
from grader.model.case import BatchCase
from grader.toolchains.diagnostics.tracebacks import NEVER_STARTED

_ENOUGH_CRASHES = 3  # after which a case that ends the run is not tried alone


def run_batch(runner: Runner, cases: Sequence[BatchCase], is_late: Callable[[Case], bool]) -> list[Trial]:
    """`cases` are of one family. Those for which `is_late` holds when their turn comes are dropped."""
    counted, given = runner.judge.listed_inputs, {case.input for case in runner.plan.assignment.cases}
    waiting = sorted(cases, key=lambda case: case.input not in given)
    trials: list[Trial] = []
    crashes = 0
    while waiting:
        finished, run = runner.run_together(waiting, fresh=not trials)
        new = _without_interference(runner, finished)
        if len(finished) == len(waiting) or (crashes and run.limit):
            return trials + new
        stopper, *waiting = waiting[len(finished) :]
        # A hang is not waited for twice. The last case had no company, so it has not been run yet.
        is_tried = crashes < _ENOUGH_CRASHES or not (finished or waiting)
        alone = runner.run(stopper, fresh=not crashes, briefly=crashes > 0) if is_tried else None
        crash = alone and alone.crash
        new += [alone] if alone and not (crash and crashes) else []  # one crash is enough to show
        trials += new
        if crash and crash.variety == NEVER_STARTED:
            break
        crashes += bool(crash)
        lost = [trial.case for trial in new if _fails(runner, trial)] + [stopper] * bool(crash or not alone)
        # The other cases earn their points together, so after one is lost they cannot change the mark.
        is_settled = any(case.input not in counted for case in lost)
        waiting = [case for case in waiting if (case.input in counted if is_settled else not is_late(case))]
    return trials


def _fails(runner: Runner, trial: Trial) -> bool:
    return any(runner.judge.failures_alone(check, trial) for check in runner.judge.checks)


def _without_interference(runner: Runner, together: list[Trial]) -> list[Trial]:
    judge, fails = runner.judge, partial(_fails, runner)
    shown = [each.trial for check in judge.checks for each in judge.failures(check, together) if each.trial]
    if all(trial is together[0] or fails(runner.recall(trial.case)) for trial in shown):
        return together
    alone = [runner.recall(trial.case) if fails(trial) else trial for trial in together]
    is_right = [not fails(trial) for trial in alone]
    last = next(place for place, trial in enumerate(together) if is_right[place] and fails(trial))
    # Cases that are wrong by themselves are left out, or they would be what the run shows.
    first, *others = (trial.case for place, trial in enumerate(together[: last + 1]) if is_right[place])
    assert isinstance(first, BatchCase)
    in_company = runner.run(first.joined(others))
    if fails(in_company):
        return [*alone, in_company]
    return together if all(is_right) else alone  # a program that fails only by chance has still failed
