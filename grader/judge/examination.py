"""Trying a program that has been built: its trials, a verdict for each check, and its faults explained."""

import math
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from grader.api import Case, Check, Failure, Pass, Trial
from grader.errors import InputError
from grader.judge.confirmation import confirm_failure, confirm_passes, confirmed
from grader.judge.runner import Runner
from grader.judge.schedule import run_cases
from grader.judge.smallest_case import shrink
from grader.judge.verdicts import Verdict, with_near_miss
from grader.model.checks import BUILDS, LOCATION
from grader.toolchains.age import allowing_for_age
from grader.toolchains.crash_line import located
from grader.toolchains.diagnostics.tracebacks import NEVER_STARTED

_SECONDS_TO_LOCATE = 300  # finding the line of a crash takes a second build, and its runs

FaultKind = tuple[str, ...]  # the check, the cause and its variety


@dataclass(frozen=True)
class Effort:
    """How much to find out. Explaining a failure means confirming and shrinking it, which takes many runs."""

    # "verdicts": the one failure that each check reports. "every-kind": one of each kind, as `faults`.
    explain: Literal["nothing", "verdicts", "every-kind"] = "verdicts"
    known: Collection[FaultKind] = ()  # kinds that need no explaining again
    seconds: float = math.inf  # after which no further generated case is begun


@dataclass(frozen=True)
class Examination:
    verdicts: Mapping[str, Verdict]  # by check
    trials: Sequence[Trial] = ()
    dropped: int = 0  # how many generated cases there was no time for
    faults: Mapping[FaultKind, Failure] = field(default_factory=dict)


@confirmed
def examine(runner: Runner, effort: Effort) -> Examination:
    progress = run_cases(runner, time.time() + effort.seconds)
    trials = progress.trials
    confirm_passes(runner, trials)
    settled: dict[str, Verdict] = {LOCATION: runner.language.program.misplaced or Pass(), BUILDS: Pass()}
    code = runner.language.tree, runner.language.program.path, runner.language.program.laid_over
    settled |= {check.id: check.on_code(*code) for check in runner.judge.checks if check.on_code}
    verdicts = runner.judge.verdicts(trials, settled)
    failed = [
        (check, each) for check in runner.judge.checks if isinstance(each := verdicts[check.id], Failure)
    ]
    faults: dict[FaultKind, Failure] = {}
    if effort.explain == "verdicts":
        explained = {check.id: _explained(runner, check, each, trials) for check, each in failed}
        verdicts |= {**explained, **_with_lines(runner, explained)}
    elif effort.explain == "every-kind":
        for check, reported in failed:
            for each in [reported, *runner.judge.failures(check, trials)]:
                if (kind := (check.id, *each.kind)) not in effort.known and kind not in faults:
                    faults[kind] = _explained(runner, check, each, trials)
    return Examination(verdicts, trials, progress.dropped, faults)


@confirmed
def examine_each(runner: Runner, cases: Sequence[Case]) -> dict[int, set[FaultKind]]:
    """By position, the kinds of fault that each case shows by itself. Cases that show none are left out."""
    shown: dict[int, set[FaultKind]] = {}
    with suppress(InputError):  # an instructor's check broke; what was seen until then still holds
        for position, trial in enumerate(map(runner.run, cases)):
            if trial.crash and trial.crash.variety == NEVER_STARTED:
                break
            for kind in _certain_faults(runner, trial):
                shown.setdefault(position, set()).add(kind)
    return shown


def _certain_faults(runner: Runner, trial: Trial) -> Iterator[FaultKind]:
    for check in runner.judge.checks:
        for failure in runner.judge.failures_alone(check, trial):
            if not confirm_failure(runner, check, failure).needs_review:
                yield check.id, *failure.kind


def _explained(runner: Runner, check: Check, whole: Failure, trials: Sequence[Trial]) -> Failure:
    failure = confirm_failure(runner, check, whole)
    smallest = shrink(runner, check, failure, trials)
    # Shrinking must not list a student for review: one run alone may leave a doubt that all together did not.
    smallest = replace(smallest, review=failure.review and (smallest.review or failure.review))
    if check.listed_share:
        smallest = replace(smallest, share=whole.share, remark=whole.remark)
    smallest = with_near_miss(runner.plan.assignment, check, smallest)
    # The runner has done this for a run that crashed, but not for an error that a harness caught.
    smallest = allowing_for_age(runner.language, runner.plan.isolation, smallest)
    return runner.language.in_its_own_terms(smallest)


def _with_lines(runner: Runner, failures: Mapping[str, Failure]) -> Mapping[str, Failure]:
    """Those crashes whose line a second, checked build can find."""
    plan = runner.plan
    if plan.ends_at - time.time() <= _SECONDS_TO_LOCATE:
        return {}
    return located(runner.language, failures, plan.limits, plan.isolation, runner.kept)
