"""Making sure that a verdict does not depend on how the interpreter was started.

Most runs of a script are forks of a waiting interpreter, which is quick. Every failure, and some passes, are
run again in a new interpreter, as a student would run them. If the two disagree, the whole submission is
graded again with new interpreters alone.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import TypeVar

from grader.api import Check, Failure, Trial
from grader.judge.runner import BuiltProgram, Runner, open_runner
from grader.model.run import LauncherError

Asked = TypeVar("Asked")
Found = TypeVar("Found")


class _DisagreementError(Exception):
    """A fork and a new interpreter gave different results."""


def confirmed(examine: Callable[[Runner, Asked], Found]) -> Callable[[BuiltProgram, Asked], Found]:
    """A decorator that opens the runner, and starts again without forks if they prove unreliable."""

    def with_runner(program: BuiltProgram, asked: Asked) -> Found:
        if program.plan.settings.warm:
            with suppress(_DisagreementError, LauncherError), open_runner(program, warm=True) as runner:
                return examine(runner, asked)
        with open_runner(program, warm=False) as runner:
            return examine(runner, asked)

    return with_runner


def confirm_failure(runner: Runner, check: Check, failure: Failure) -> Failure:
    """The failure as a new interpreter shows it."""
    trial, judge = failure.trial, runner.judge
    if trial is None or trial.fresh:
        return failure
    again = runner.recall(trial.case, fresh=True)
    if judge.failures_alone(check, trial):
        if repeated := judge.failures_alone(check, again):
            return min(repeated, key=lambda each: each.kind != failure.kind)
    elif _is_same_or_random(runner, again, trial):  # it takes several runs to show this failure
        return failure
    raise _DisagreementError


def confirm_passes(runner: Runner, trials: Sequence[Trial]) -> None:
    """Compare the repeats that ran in a new interpreter, or else one case, with their first runs."""
    if not runner.warm:
        return
    firsts = {trial.case.input: trial for trial in reversed(trials)}
    repeats = [trial for trial in trials if trial.fresh and trial.case.origin == "repeat"]
    last = [trial for trial in trials if trial.answered and not trial.fresh][-1:]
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
