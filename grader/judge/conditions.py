"""Running a program as its author did, if it fails only under the grader's usual conditions.

The usual ones are quick: all the input at once, and an optimised build. A student types one line at a time,
and builds without optimisation. A failing run is tried that way too, and if that is steadily better, the
later cases start that way.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from grader.api import Case, Reason, Trial, reason
from grader.judge.verdicts import Judge
from grader.toolchains.diagnostics.sanitizers import NO_RETURN

_MOST_IN_VAIN = 3  # tries that do not help, for each way of failing
_REPEATS = 2  # so that a program that is right by chance gains nothing from its second chance
# Typing is slow. These are the most lines that are typed on a guess, and once it has helped.
_FEW_LINES, _MOST_LINES_TRIED, _MOST_LINES = 200, 5_000, 50_000


@dataclass(frozen=True)
class Conditions:
    line_by_line: bool = False
    plain_build: bool = False

    @property
    def remarks(self) -> list[Reason]:
        typed, plain = reason("judge.typed-input"), reason("judge.plain-build")
        return [typed] * self.line_by_line + [plain] * self.plain_build


USUAL = Conditions()

# Runs the case, with less time if the flag is set. None if it cannot be run under those conditions.
Attempt = Callable[[Conditions, bool], Trial | None]


class Chooser:
    """Learns which conditions suit one program."""

    def __init__(self, judge: Judge, *, has_plain_build: bool) -> None:
        self._judge, self._has_plain_build = judge, has_plain_build
        self._best = USUAL
        self._in_vain: Counter[object] = Counter()
        self._is_random = False

    def first_choice(self, case: Case) -> Conditions:
        return self._best if 1 < _lines(case) <= _MOST_LINES else replace(self._best, line_by_line=False)

    def improved(self, first: Trial, attempt: Attempt) -> Trial:
        """A steadily better trial of the same case under other conditions, or else `first`."""
        usual = self.first_choice(first.case)
        others = [each for each in self._others(usual, first.case) if self._is_worth_trying(each, first)]
        if not others or not (first.crash or self._failed(first)):
            return first
        for other in others:
            # A hang is not waited for twice, unless it may be the plain build that is slow.
            is_short = bool(first.run.limit) and other != USUAL
            if (second := attempt(other, is_short)) is None:
                continue
            if second.crash and second.crash.variety == NO_RETURN and self._earns_nothing(first):
                return Trial(first.case, first.run, second.crash, answered=False)
            if not self._is_better(second, first, is_typed=other.line_by_line):
                self._note_in_vain(other, first, second)
                continue
            for _ in range(_REPEATS):
                worse, better = attempt(usual, bool(first.run.limit)), attempt(other, is_short)
                if not (worse and better and self._is_better(better, worse, is_typed=other.line_by_line)):
                    self._is_random = True
                    return first
            self._best = other
            return second
        return first

    def _others(self, usual: Conditions, case: Case) -> Iterator[Conditions]:
        if usual.line_by_line or 1 < _lines(case) <= _MOST_LINES_TRIED:
            yield replace(usual, line_by_line=not usual.line_by_line)
        if self._has_plain_build:
            yield replace(usual, plain_build=not usual.plain_build)

    def _is_worth_trying(self, other: Conditions, first: Trial) -> bool:
        return not self._is_random and self._in_vain[_way(other, first)] < _MOST_IN_VAIN

    def _note_in_vain(self, other: Conditions, first: Trial, second: Trial) -> None:
        """Count a try that did not help. After a slow one we stop; a quick usual one is free."""
        was_slow = second.run.limit or (other.line_by_line and _lines(first.case) > _FEW_LINES)
        self._in_vain[_way(other, first)] += _MOST_IN_VAIN if was_slow else other != USUAL

    def _is_better(self, second: Trial, first: Trial, *, is_typed: bool) -> bool:
        """A wrong answer is better than a crash only if it is what the student sees at a terminal."""
        if second.crash:
            return False
        failed = self._failed(second)
        if not first.answered:
            return not failed or (is_typed and bool(first.crash and first.crash.cause == "needs-input"))
        return failed <= self._failed(first) if first.crash else failed < self._failed(first)

    def _earns_nothing(self, trial: Trial) -> bool:
        checks = {check.id for check in self._judge.checks if check.judge and check.applies(trial.case)}
        return not trial.answered or checks <= self._failed(trial)

    def _failed(self, trial: Trial) -> set[str]:
        """The checks that this run fails, those on many runs included."""
        on_many = (check for check in self._judge.checks if check.many and check.applies(trial.case))
        return trial.failed | {check.id for check in on_many if self._judge.failures_alone(check, trial)}


def _lines(case: Case) -> int:
    """How many could be typed."""
    return 0 if case.harness else case.stdin.count("\n", 0, -1) + bool(case.stdin)


def _way(other: Conditions, first: Trial) -> object:
    return other, first.crash and first.crash.kind
