"""Making sure that a verdict does not depend on how Python was started.

Most runs are forks of a waiting interpreter, which is quick. Every failure, and some passes, are run again
in a new interpreter, as a student would run them. If the two disagree, the whole submission is graded again
with new interpreters alone.
"""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from grader.api import Check, Failure, Trial
from grader.judge.runner import Runner, open_runner
from grader.model.run import LauncherError
from grader.model.tree import Tree
from grader.plan.plan import Plan
from grader.sandbox.kept import KeptRuns
from grader.toolchains.language import Language

T = TypeVar("T")


class _DisagreementError(Exception):
    """A fork and a new interpreter gave different results."""


def with_runner(
    plan: Plan, language: Language, built: Tree, work: Callable[[Runner], T], kept: KeptRuns | None = None
) -> T:
    if plan.settings.warm:
        try:
            with open_runner(plan, language, built, kept, warm=True) as runner:
                return work(runner)
        except (_DisagreementError, LauncherError):
            pass
    with open_runner(plan, language, built, kept, warm=False) as runner:
        return work(runner)


def confirm_failure(runner: Runner, check: Check, failure: Failure) -> Failure:
    trial, judge = failure.trial, runner.judge
    if trial is None or trial.fresh:
        return failure
    again = runner.recall(trial.case, fresh=True)
    if judge.failures_alone(check, trial):
        if confirmed := judge.failures_alone(check, again):
            return min(confirmed, key=lambda each: each.kind != failure.kind)
    elif _is_same_or_random(runner, again, trial):  # it takes several runs to show this failure
        return failure
    raise _DisagreementError


def confirm_passes(runner: Runner, trials: Sequence[Trial]) -> None:
    """Compare the repeats that ran in a new interpreter, or else one case, with their first runs."""
    if not runner.warm:
        return
    firsts = {trial.case.input: trial for trial in reversed(trials)}
    repeats = [trial for trial in trials if trial.fresh and trial.case.origin == "repeat"]
    last = [trial for trial in trials if trial.answered and not trial.case.driver][-1:]
    for fresh in repeats or [runner.recall(trial.case, fresh=True) for trial in last]:
        first, outputs = firsts[fresh.case.input], runner.plan.assignment.outputs
        if (_answer(fresh, outputs), _faults(fresh)) == (_answer(first, outputs), _faults(first)):
            continue
        again = runner.recall(first.case, fresh=True)  # the repeat's other hash seed may be the reason
        if _faults(again) != _faults(first) or not _is_same_or_random(runner, again, first):
            raise _DisagreementError


def _is_same_or_random(runner: Runner, fresh: Trial, forked: Trial) -> bool:
    outputs = runner.plan.assignment.outputs
    answer = _answer(fresh, outputs)
    return answer == _answer(forked, outputs) or answer != _answer(
        runner.run(fresh.case, fresh=True), outputs
    )


def _answer(trial: Trial, outputs: Collection[str]) -> object:
    """The required output files, if any were written, since standard output may hold a timing."""
    files = trial.run.files
    return trial.answered and (
        {name: files[name] for name in outputs if name in files} or (trial.run.stdout, files)
    )


def _faults(trial: Trial) -> tuple[bool, set[str]]:
    return trial.crash is not None, trial.failed
