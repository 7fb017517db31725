"""Making a failing case as small as it will go. This changes the message, never the mark."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from grader.api import Case, Check, Failure, Trial
from grader.errors import InputError
from grader.formats.strategies import FIXED_SEED, shrink_drawn
from grader.judge.hidden import is_on_hidden_case, visible
from grader.judge.runner import Runner
from grader.model.case import BatchCase, in_batches
from grader.plan.answers import answer_all
from grader.plan.draws import PRIVATE_DRAWS

_MOST_RUNS = 300
_TRIED_TOGETHER = 50
_SHARE_OF_BUDGET = 0.1


class _SpentError(Exception):
    """The search has used up its runs or its time."""


def shrink(runner: Runner, check: Check, failure: Failure, trials: Sequence[Trial]) -> Failure:
    """The same kind of failure on the smallest case that can be found in the time allowed."""
    trial, simpler = failure.trial, runner.plan.assignment.simpler
    if trial is None or is_on_hidden_case(failure):
        return failure
    has_parts = isinstance(trial.case, BatchCase) and any(trial.case.smaller())
    if trial.case.expected and not runner.reference.exists and not has_parts:
        return failure  # a student kit has the answers to its own cases alone, and to their parts
    search = _Shrinker(runner, check, failure, trial)
    if not search.shown_by(trial):
        return failure  # it takes several runs to show it
    if search.is_private(trial):
        search.best = min(filter(search.shown_by, visible([trial, *trials])), key=search.rank)
    if search.best.run.limit:
        return failure if search.best is trial else search.shown_by(search.best) or failure
    # An instructor's check may break on a case that only the search tries. That must not affect the mark.
    with suppress(_SpentError, InputError):
        if has_parts:
            search.step_by_step(search.promising)
        elif simpler is None or trial.case.origin == "generated":
            search.by_hypothesis(trials)
        if simpler:
            search.step_by_step(simpler)
    # What the student reads comes from a new interpreter, as their own run of the command would.
    return search.shown_by(runner.recall(search.best.case, fresh=True)) or failure


class _Shrinker:
    def __init__(self, runner: Runner, check: Check, failure: Failure, trial: Trial) -> None:
        self.best = trial
        self._runner, self._check, self._kind = runner, check, failure.kind
        self._runs_left = _MOST_RUNS
        self._until = runner.seconds + _SHARE_OF_BUDGET * runner.plan.settings.budget

    def shown_by(self, trial: Trial) -> Failure | None:
        """The same kind of failure, from this run alone."""
        failures = self._runner.judge.failures_alone(self._check, trial)
        return next((failure for failure in failures if failure.kind == self._kind), None)

    def is_private(self, trial: Trial) -> bool:
        return trial.case.input in self._runner.plan.draws.private

    def rank(self, trial: Trial) -> tuple[bool, int, int]:
        """Feedback gives a case's answer away, so a private case is shown only if no other will do."""
        return self.is_private(trial), trial.case.bulk, trial.case.length

    def step_by_step(self, simpler: Callable[[Case], Iterable[Case]]) -> None:
        while better := next(filter(None, map(self._failing, simpler(self.best.case))), None):
            self.best = better

    def promising(self, case: Case) -> Iterator[Case]:
        """Those of its smaller cases that fail in a shared run. They have yet to fail alone."""
        assert isinstance(case, BatchCase)
        smaller = case.smaller()
        while some := list(islice(smaller, _TRIED_TOGETHER)):
            for batch in in_batches(answer_all(self._runner.reference, some)[0]):
                trials, _ = self._runner.run_together(batch, fresh=False)
                yield from (trial.case for trial in sorted(filter(self.shown_by, trials), key=self.rank))
                yield from batch[len(trials) :]

    def by_hypothesis(self, trials: Sequence[Trial]) -> None:
        def fails(case: Case) -> bool:
            if trial := self._failing(case):
                self.best = min(trial, self.best, key=self.rank)
            return trial is not None

        plan = self._runner.plan
        drawn = {case.input for case in plan.draws.cases}
        failing = {trial.case.input for trial in trials if trial.case.input in drawn and self.shown_by(trial)}
        usual = [(FIXED_SEED, plan.assignment.fixed_draws), (plan.settings.seed or 0, plan.settings.examples)]
        batches = usual if failing - plan.draws.private else [(plan.draws.private_seed, PRIVATE_DRAWS)]
        for seed, count in batches if failing else ():
            if shrink_drawn(plan.source, seed, count, failing, fails):
                break

    def _failing(self, case: Case) -> Trial | None:
        """Gives one result for each case, even if the program is random, as Hypothesis requires."""
        if self._runs_left <= 0 or self._runner.seconds > self._until:
            raise _SpentError
        before = self._runner.seconds
        trial = self._runner.recall(replace(case, origin="generated"))
        if self._runner.seconds > before:
            self._runs_left -= _MOST_RUNS if trial.run.limit else 1
        return trial if self.shown_by(trial) else None
