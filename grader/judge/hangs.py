"""The one policy for hangs: a program that hangs takes a bounded time, and keeps every point it can earn.

After a hang, the runs that are likely to hang too get a tenth of their time. What is likely depends on what
hung:

- One case: the cases of its kind that are at least as large. See `Hangs.trial`.
- The first case, and a few more: all the others. See `Hangs.probe`.
- Two tests of a harness: its other tests. See `rest_of`.

Where the whole grading has a deadline, `Clock` also shares out the time that is left.
"""

import math
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from grader.api import Case, Failure, Run, Trial, reason
from grader.model.run import Limit, Limits
from grader.plan.plan import Plan

OUT_OF_TIME = Failure(reason("judge.out-of-time"), cause="out-of-time")

_BRIEF_SHARE = 0.1
_BRIEFEST_SECONDS = 0.3
_SECONDS_FOR_A_SECOND_TRY = 2
_ENOUGH_HANGS = 2  # on cases of one size, or in the tests of one harness

CaseKind = tuple[str, ...]  # a case's family, and the checks that apply to it


def timed_out(run: Run) -> bool:
    return run.limit in ("cpu-limit", "wall-limit")


def brief(limits: Limits) -> Limits:
    seconds = max(limits.cpu_seconds * _BRIEF_SHARE, min(limits.cpu_seconds, _BRIEFEST_SECONDS))
    return replace(limits, cpu_seconds=seconds)


def for_a_second_try(limits: Limits) -> Limits:
    """For a case that hung and is tried with typed input. If lost input was the cause, it ends at once."""
    return replace(limits, cpu_seconds=min(limits.cpu_seconds, _SECONDS_FOR_A_SECOND_TRY))


class RunCase(Protocol):
    def __call__(self, case: Case, *, briefly: bool) -> Trial: ...


class Hangs:
    """Remembers where one program has hung, and gives each further case its time. Any limit counts."""

    def __init__(self, plan: Plan, run: RunCase) -> None:
        self._plan, self._run_case = plan, run
        self._sizes: defaultdict[CaseKind, list[int]] = defaultdict(list)  # of the cases that hung
        self._finished_none = True
        self._limit_hit: Limit | None = None  # by the latest case
        self._brief_seconds = 0.0  # spent on shortened runs

    def rules_out(self, case: Case, kind: CaseKind) -> bool:
        """Whether the case is not worth even a shortened run."""
        if self._sizes[kind].count(case.bulk) >= _ENOUGH_HANGS:
            return True
        is_hopeless = self._finished_none and self._is_over_budget
        return self._is_likely_to_hang(case, kind) and (case.origin == "generated" or is_hopeless)

    def trial(self, case: Case, kind: CaseKind, probed: Trial | None = None) -> Trial | None:
        """Run the case, unless `probe` already has. None for a shortened run that hung: it proves nothing."""
        is_brief = self._is_likely_to_hang(case, kind)
        trial = probed or self._run(case, briefly=is_brief)
        if trial.run.limit and not (is_brief and trial.answered):
            self._sizes[kind].append(trial.case.bulk)
        self._finished_none &= _is_hang(trial)
        self._limit_hit = trial.run.limit
        return None if is_brief and trial.run.limit and not trial.answered else trial

    def probe(self, cases: Sequence[Case], kinds: Sequence[CaseKind]) -> dict[int, Trial]:
        """If the program has only hung so far, look for a case that it finishes. Gives trials by position.

        A few cases get their full time, spread from the smallest to the largest, and the rest get a tenth. If
        any ends, the shortened trials are thrown away, so that those cases get their full time after all.
        """
        untried, patience = self._untried(cases, kinds), self._plan.settings.patience
        places = list(untried)
        if not self._finished_none or len(places) < patience:
            return {}
        whole: dict[int, Trial] = {}
        for step in range(1, patience):
            place = places[step * len(places) // (patience - 1) - 1]
            whole[place] = self._run(untried[place], briefly=False)
            if not _is_hang(whole[place]):
                return whole
        shortened: dict[int, Trial] = {}
        for place in (place for place in places if place not in whole):
            case, limits = untried[place], self._plan.limits(untried[place])
            if self._is_over_budget:
                shortened[place] = self._cut_short(Trial(case, Run(limit=self._limit_hit), answered=False))
            elif not _is_hang(trial := self._run(case, briefly=True)):
                return whole
            else:
                had_less = timed_out(trial.run) and brief(limits) != limits
                shortened[place] = self._cut_short(trial) if had_less else trial
        return whole | shortened

    def repeats(self, cases: Sequence[Case], earlier: Sequence[Trial]) -> list[Trial]:
        """Run cases again. One that hung after answering would do so again, so it gets less time."""
        hung = {trial.case.input for trial in earlier if trial.run.limit}
        return [self._run(case, briefly=case.input in hung) for case in cases]

    def _run(self, case: Case, *, briefly: bool) -> Trial:
        trial = self._run_case(case, briefly=briefly)
        self._brief_seconds += trial.run.seconds if briefly else 0
        return trial

    @property
    def _is_over_budget(self) -> bool:
        return self._brief_seconds > self._plan.settings.budget

    def _is_likely_to_hang(self, case: Case, kind: CaseKind) -> bool:
        return any(size <= case.bulk for size in self._sizes[kind])

    def _untried(self, cases: Sequence[Case], kinds: Sequence[CaseKind]) -> Mapping[int, Case]:
        """By position, the first fixed case of each kind that has not hung."""
        firsts: dict[CaseKind, int] = {}
        for place, (case, kind) in enumerate(zip(cases, kinds, strict=True)):
            if case.origin == "fixed" and not case.harness and not self._sizes[kind]:
                firsts.setdefault(kind, place)
        return {place: cases[place] for place in firsts.values()}

    def _cut_short(self, trial: Trial) -> Trial:
        """It is marked as fresh, since confirming it would take the time that was saved."""
        count = self._plan.settings.patience
        failure = Failure(
            reason("judge.cut-short", count=count),
            cause=str(trial.run.limit),
            review=reason("judge.finished-no-case", count=count),
        )
        return replace(trial, crash=failure, fresh=True)


def _is_hang(trial: Trial) -> bool:
    """A harness that was stopped may have finished some tests, so its run never counts as one."""
    return trial.run.limit is not None and not trial.answered and not trial.case.harness


def rest_of(trials: Sequence[Trial]) -> Case | None:
    """Given a harness's runs so far, a case for the tests that the last one did not finish.

    A test is blamed for ending a run only if it came first, with all the time to itself. So the first test is
    never tried again, and the list gets shorter whatever the program has done to the harness's report.
    """
    case = trials[-1].case
    if case.harness is None:
        return None
    run = trials[-1].run
    unfinished = set(case.harness.unfinished(run)) - {case.harness.first(run)}
    if not (rest := tuple(test for test in case.harness.tests if test in unfinished)):
        return None
    waits = [trial.run.seconds for trial in trials if _hung_in_its_first_test(trial)]
    is_brief = len(waits) >= _ENOUGH_HANGS and waits[0] > case.startup_seconds
    seconds = max(case.startup_seconds, round(waits[0] * _BRIEF_SHARE)) if is_brief else case.cpu_limit
    return replace(case, harness=case.harness.only(rest), cpu_limit=seconds)


def _hung_in_its_first_test(trial: Trial) -> bool:
    harness, run = trial.case.harness, trial.run
    return harness is not None and timed_out(run) and harness.first(run) in harness.unfinished(run)


@dataclass
class Clock:
    """Ends the grading before the host's own timeout does, which would lose every point."""

    ends_at: float = math.inf  # as time.time()
    hangs: int = 0

    def allowed(self, limits: Limits) -> Limits | None:
        """The limits for the next run, or None if there is no time for it.

        The more runs have hung, the smaller its share, so that the cases that would pass still get a turn.
        """
        left = self.ends_at - time.time()
        share = left / (2 * self.hangs + 1)
        # Each different limit needs a sandbox of its own, and halving keeps them few.
        while limits.wall_seconds > share and limits.cpu_seconds >= 2 * _BRIEFEST_SECONDS:
            limits = replace(limits, cpu_seconds=limits.cpu_seconds / 2)
        return limits if limits.wall_seconds <= left else None
