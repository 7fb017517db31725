"""Bounding the time that goes on a program that hangs on every case."""

from collections.abc import Mapping
from dataclasses import replace

from grader.api import Case, Failure, Run, Trial
from grader.judge.clock import brief
from grader.judge.runner import Runner
from grader.text import counted


def is_hang(trial: Trial) -> bool:
    """A driver's run that was stopped may still hold tests that passed."""
    return trial.run.limit is not None and not trial.answered and not trial.case.driver


def sound_out(runner: Runner, first: Trial, others: Mapping[int, Case]) -> dict[int, Trial]:
    """After a hang on the first case, look for any case that the program finishes.

    A few get their full time, spread from the smallest to the largest, and the rest get a tenth. If one ends,
    only the full runs are returned, so that every other case still gets its full time.
    """
    settings, places = runner.plan.settings, list(others)
    if len(places) < settings.patience:
        return {}
    whole: dict[int, Trial] = {}
    for step in range(1, settings.patience):
        place = places[step * len(places) // (settings.patience - 1) - 1]
        whole[place] = runner.run(others[place])
        if not is_hang(whole[place]):
            return whole
    shortened: dict[int, Trial] = {}
    for place in (place for place in places if place not in whole):
        case = others[place]
        if runner.brief_seconds > settings.budget:
            shortened[place] = _cut_short(runner, Trial(case, Run(limit=first.run.limit), answered=False))
        elif not is_hang(trial := runner.run(case, briefly=True)):
            return whole
        else:
            limits = runner.plan.limits(case)
            had_less = trial.run.limit in ("cpu-limit", "wall-limit") and brief(limits) != limits
            shortened[place] = _cut_short(runner, trial) if had_less else trial
    return whole | shortened


def _cut_short(runner: Runner, trial: Trial) -> Trial:
    """It counts as fresh, since confirming it would take the time that was saved."""
    given = counted(runner.plan.settings.patience, "case")
    failure = Failure(
        f"Your program had its full time on {given} and finished none, so this case was cut short.",
        "Mend those first. Once your program finishes one case, all get their full time.",
        str(trial.run.limit),
        review=f"It finished no case: {given} had their full time, and the rest were cut short. "
        "`grade --only ID --patience 1000` waits for more.",
    )
    return replace(trial, crash=failure, fresh=True)
