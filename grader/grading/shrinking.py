"""Making a failing case as small as it will go. This changes the message, never the mark."""

from dataclasses import replace

from grader.assignments import generation
from grader.assignments.interface import Case
from grader.assignments.trials import Outcome, Trial
from grader.grading.runner import Runner

_MOST_RUNS = 300
_SHARE_OF_BUDGET = 0.1


def shrink(runner: Runner, outcome: Outcome, drawn_with: tuple[int, int]) -> Outcome:
    """`drawn_with` is the seed and the count that gave the generated cases."""
    trial, finding = outcome.trial, outcome.finding
    if trial is None or finding is None or trial.limit or trial.case.hidden:
        return outcome
    search = _Search(runner, trial, finding)
    assignment = runner.assignment
    if assignment.simpler(trial.case) is not None:
        while any(map(search.fails, assignment.simpler(search.best.case) or ())):
            pass
    elif (strategy := assignment.strategy()) is not None and drawn_with[1]:
        generation.search(strategy, *drawn_with, search.fails)
        search.best = search.smallest
    # What the student reads comes from a fresh interpreter, as their own run of the command would.
    shown = runner.recall(search.best.case, fresh=True)
    return Outcome.shown_by(shown, finding) if search.shows_it(shown) else outcome


class _Search:
    def __init__(self, runner: Runner, trial: Trial, finding: str) -> None:
        self.best = self.smallest = trial
        self._runner, self._finding = runner, finding
        self._failure = trial.findings[finding]
        self._verdicts: dict[object, bool] = {}
        self._runs_left = _MOST_RUNS
        self._until = runner.seconds + _SHARE_OF_BUDGET * runner.plan.settings.budget

    def shows_it(self, trial: Trial) -> bool:
        failure = trial.findings.get(self._finding)
        return bool(failure and self._failure and failure.kind == self._failure.kind)

    def fails(self, case: Case) -> bool:
        """Always the same answer for one case, also of a random program, as Hypothesis requires."""
        if case.input not in self._verdicts:
            self._verdicts[case.input] = self._try(case)
        return self._verdicts[case.input]

    def _try(self, case: Case) -> bool:
        if self._runs_left <= 0 or self._runner.seconds > self._until:
            return False
        before = self._runner.seconds
        trial = self._runner.recall(replace(case, origin="generated"))
        self._runs_left -= _MOST_RUNS if trial.limit else self._runner.seconds > before
        if not self.shows_it(trial):
            return False
        self.best, self.smallest = trial, min(trial, self.smallest, key=_smallness)
        return True


def _smallness(trial: Trial) -> tuple[int, int]:
    return trial.case.bulk, trial.case.length
