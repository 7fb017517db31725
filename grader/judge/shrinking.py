"""Making a failing case as small as it will go. This changes the message, never the mark."""

from contextlib import suppress
from dataclasses import replace

from grader.assignments import generation
from grader.assignments.interface import Case
from grader.assignments.trials import Outcome, Trial
from grader.errors import InputError
from grader.judge.runner import Runner

_MOST_RUNS = 300
_SHARE_OF_BUDGET = 0.1


class _SpentError(Exception):
    """The search has had its share of runs or of time."""


def shrink(runner: Runner, outcome: Outcome, drawn_with: tuple[int, int]) -> Outcome:
    """`drawn_with` is the seed and the count that gave the generated cases."""
    trial, finding = outcome.trial, outcome.finding
    if trial is None or finding is None or trial.limit or trial.case.hidden:
        return outcome
    search = _Search(runner, trial, finding)
    # An instructor's check may break on a case that only the search tries. The mark does not rest on that.
    with suppress(_SpentError, InputError):
        if runner.assignment.simpler(trial.case) is None:
            search.along_strategy(drawn_with if trial.case.origin == "generated" else generation.FIXED_DRAW)
        else:
            search.step_by_step()
    # What the student reads comes from a fresh interpreter, as their own run of the command would.
    shown = runner.recall(search.best.case, fresh=True)
    return Outcome.shown_by(shown, finding) if search.shows_it(shown) else outcome


class _Search:
    def __init__(self, runner: Runner, trial: Trial, finding: str) -> None:
        self.best = trial
        self._runner, self._finding = runner, finding
        self._failure = trial.findings[finding]
        self._runs_left = _MOST_RUNS
        self._until = runner.seconds + _SHARE_OF_BUDGET * runner.plan.settings.budget

    def shows_it(self, trial: Trial) -> bool:
        failure = trial.findings.get(self._finding)
        return bool(failure and self._failure and failure.kind == self._failure.kind)

    def step_by_step(self) -> None:
        simpler = self._runner.assignment.simpler
        while better := next(filter(None, map(self._failing, simpler(self.best.case) or ())), None):
            self.best = better

    def along_strategy(self, drawn_with: tuple[int, int]) -> None:
        """Hypothesis shrinks only what it drew, so the draw that gave the case is made again."""

        def fails(case: Case) -> bool:
            if trial := self._failing(case):
                self.best = min(trial, self.best, key=_smallness)
            return trial is not None

        if (strategy := self._runner.assignment.strategy()) is not None:
            generation.search(strategy, *drawn_with, fails)

    def _failing(self, case: Case) -> Trial | None:
        """Always the same for one case, also of a random program, as Hypothesis requires."""
        if self._runs_left <= 0 or self._runner.seconds > self._until:
            raise _SpentError
        before = self._runner.seconds
        trial = self._runner.recall(replace(case, origin="generated"))
        if self._runner.seconds > before:
            self._runs_left -= _MOST_RUNS if trial.limit else 1
        return trial if self.shows_it(trial) else None


def _smallness(trial: Trial) -> tuple[int, int]:
    return trial.case.bulk, trial.case.length
