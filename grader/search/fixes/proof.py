"""Whether a version of the work is a fix: by the whole grading, and by cases that the search never saw."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from grader.api import Case, Failure
from grader.judge.examination import Effort
from grader.judge.submission import inquire
from grader.marks.arithmetic import mark_of
from grader.model.case import count_cases
from grader.model.findings import Findings
from grader.model.fixes import ENOUGH_FRESH_CASES, Fix
from grader.model.register import Submission
from grader.plan.plan import Plan
from grader.reasons import Reason, Words, key_of
from grader.sandbox.allowance import Allowance
from grader.search.edits.catalogue import is_stub
from grader.search.fixes.bench import Bench
from grader.search.fixes.version import Version
from grader.search.fuzzer import can_draw, round_seed, with_new_cases

_FRESH_DRAWS = 300
_ROUND = 24_007  # far beyond those of `grade fuzz`, whose finds may have become the assignment's own cases
# A fix that falls short of full marks must gain this share of the maximum.
_WORTH_OFFERING = 0.25
_CHECKS_BEYOND_LUCK = 3


def fresh_cases(plan: Plan) -> tuple[Case, ...]:
    """With the reference's answers. None is among the plan's own."""
    if not can_draw(plan):
        return ()
    known = {case.input for case in plan.cases}
    drawn = with_new_cases(plan, round_seed(plan, _ROUND), _FRESH_DRAWS)
    return tuple(case for case in drawn.cases if case.input not in known)


@dataclass(frozen=True)
class Proof:
    version: Version
    fix: Fix
    gain: float  # in points
    is_full: bool  # no check that an edit could mend falls short


@dataclass(frozen=True)
class Prover:
    bench: Bench
    before: Findings
    fresh: Sequence[Case]
    plan_identity: str
    chosen: str | None
    allowance: Allowance

    def prove(self, version: Version) -> Proof | None:
        plan, program = self.bench.plan, self.bench.program
        rules = {check.id: check.on_code for check in plan.assignment.checks if check.on_code}
        if any(
            isinstance(each(version.tree, program.path, program.laid_over), Failure)
            for each in rules.values()
        ):
            return None
        after = inquire(plan, version.tree, Effort("nothing"), self.chosen).findings
        if after.obstacle or after.program != self.before.program or _doubts(after) - _doubts(self.before):
            return None
        old, new = self._shares(self.before), self._shares(after)
        if any(new.get(check, 0) < share for check, share in old.items()):
            return None
        gains = {check: plan.points[check] * (share - old.get(check, 0)) for check, share in new.items()}
        mended = {check for check, gain in gains.items() if gain and new[check] == 1}
        short = [check for check in self.bench.counted if plan.points.get(check) and new.get(check) != 1]
        if not mended or (short and sum(gains.values()) < _WORTH_OFFERING * sum(plan.points.values())):
            return None
        count = self._holds_on(version, mended if short else self.bench.counted)
        if count is None or (short and not self._is_beyond_luck(version, mended, short, count)):
            return None
        new = {
            **new,
            **dict.fromkeys(rules, 1),
        }  # which carry no points, but can hold the mark back or cost some
        shares = {each.lasting_name: new[each.check] for each in after.checks if each.check in new}
        slips = tuple(sorted((edit.what for edit in version.edits), key=key_of))
        answers = tuple(key_of(each) for each in self.before.review if _kind(each) not in _doubts(after))
        fix = Fix(slips, version.size, version.diff(), shares, count, self.plan_identity, answers)
        return Proof(version, fix, sum(gains.values()), is_full=not short)

    def _shares(self, findings: Findings) -> Mapping[str, float]:
        """Of the checks that carry points, and do not wait for a person."""
        parts = mark_of(Submission(findings, self.bench.plan.scheme)).checks
        return {
            check: part.earned / part.most for check, part in parts.items() if part.most and not part.waiting
        }

    def _holds_on(self, version: Version, checks: Collection[str]) -> int | None:
        """How many fresh cases there was time for. None if one of these checks fails on any."""
        judging = [each for each in self.bench.plan.assignment.checks if each.id in checks and each.judge]
        stop, passed = self.allowance.left / 2, []
        cases = [case for case in self.fresh if any(check.applies(case) for check in judging)]
        with self.bench.open(version.tree) as specimen:
            for case, outcome in specimen.outcomes(cases, briefly=False):
                if outcome.trial is None or outcome.lost.keys() & checks:
                    return None
                passed.append(case)
                if self.allowance.left < stop:
                    break
        return count_cases(passed)

    def _is_beyond_luck(self, version: Version, mended: set[str], short: list[str], fresh: int) -> bool:
        """Among hundreds of guesses, one will pass a few more listed cases by chance."""
        if all(map(is_stub, version.sources.values())):
            return False
        if not version.guesses or fresh >= ENOUGH_FRESH_CASES:
            return True
        return not self.fresh and version.guesses == 1 and len(mended) >= max(_CHECKS_BEYOND_LUCK, len(short))


def _doubts(findings: Findings) -> set[str]:
    """The kinds of reason for which a person should look."""
    return set(map(_kind, findings.review))


def _kind(words: Words) -> str:
    return words.code if isinstance(words, Reason) else words
