"""Running a program on the whole plan. The warm path counts only as far as the fresh one bears it out."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from grader.assignments.location import Program
from grader.assignments.trials import Conclusion, Outcome, Trial
from grader.judge.plan import Plan
from grader.judge.runner import Runner, open_runner
from grader.judge.schedule import Progress, run_cases
from grader.judge.shrinking import shrink
from grader.sandbox.facts import LauncherError
from grader.tree import Tree

T = TypeVar("T")


class PathsDisagreeError(Exception):
    """A fork and a fresh interpreter gave different results."""


@dataclass(frozen=True)
class Examination:
    conclusion: Conclusion
    progress: Progress


def on_a_trusted_path(plan: Plan, program: Program, tree: Tree, work: Callable[[Runner], T]) -> T:
    if plan.settings.warm:
        try:
            with open_runner(plan, program, tree, warm=True) as runner:
                return work(runner)
        except (PathsDisagreeError, LauncherError):
            pass
    with open_runner(plan, program, tree, warm=False) as runner:
        return work(runner)


def examine(runner: Runner) -> Examination:
    first_look = run_and_conclude(runner)
    conclusion = first_look.conclusion
    outcomes = {check: settle(runner, outcome, conclusion) for check, outcome in conclusion.outcomes.items()}
    return replace(first_look, conclusion=replace(conclusion, outcomes=outcomes))


def run_and_conclude(runner: Runner, until: float = math.inf) -> Examination:
    progress = run_cases(runner, runner.plan.cases, until)
    repeats = [runner.run(case) for case in runner.assignment.repeats(progress.trials)]
    _cross_check(runner, progress.trials, [trial for trial in repeats if trial.fresh])
    progress.trials += repeats
    return Examination(runner.assignment.conclude(progress.trials, progress.not_run), progress)


def settle(runner: Runner, outcome: Outcome, conclusion: Conclusion) -> Outcome:
    """Confirm a failure, and find its smallest form."""
    outcome, settings = _confirm(runner, outcome), runner.plan.settings
    return shrink(runner, outcome, (settings.seed, settings.examples)) if conclusion.shrinkable else outcome


def _confirm(runner: Runner, outcome: Outcome) -> Outcome:
    """A failure costs points only once a fresh interpreter has shown it."""
    trial = outcome.trial
    if outcome.status != "fail" or trial is None or trial.fresh:
        return outcome
    again = runner.recall(trial.case, fresh=True)
    if outcome.finding in again.faults:
        return Outcome.shown_by(again, outcome.finding)
    if outcome.finding is None and (again.answer == trial.answer or _is_random(runner, again)):
        return outcome
    raise PathsDisagreeError


def _cross_check(runner: Runner, trials: list[Trial], fresh_repeats: list[Trial]) -> None:
    """Guards against the other error: a pass that only a fork would give."""
    if not runner.warm:
        return
    finished = [trial for trial in trials if trial.answer is not None]
    for fresh in fresh_repeats or [runner.recall(trial.case, fresh=True) for trial in finished[-1:]]:
        first = next(trial for trial in trials if trial.case.input == fresh.case.input)
        if (fresh.answer, fresh.faults) == (first.answer, first.faults):
            continue
        # The hash seed or chance may explain it, so compare like with like.
        again = runner.recall(first.case, fresh=True)
        if again.faults != first.faults or (again.answer != first.answer and not _is_random(runner, again)):
            raise PathsDisagreeError


def _is_random(runner: Runner, fresh: Trial) -> bool:
    return runner.run(fresh.case, fresh=True).answer != fresh.answer
