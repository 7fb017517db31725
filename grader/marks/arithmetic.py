"""The mark of one submission. It is worked out whenever it is wanted, and nothing in it is rounded."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from grader.model.decisions import Decision, Kind
from grader.model.findings import Finding, Share
from grader.model.fixes import Fix
from grader.model.points import exact, legible, rounded, unrounded
from grader.model.register import RubricItem, Submission

TERM_MAXIMUM = 100


@dataclass(frozen=True)
class Part:
    """The points of one check, or of one item of the rubric."""

    most: float
    earned: float = 0
    waiting: float = 0  # for a person
    is_decided: bool = False


@dataclass(frozen=True)
class Mark:
    submission: Submission
    checks: Mapping[str, Part]
    rubric: Mapping[str, Part] = field(default_factory=dict)
    adjustment: float = 0
    override: Decision | None = None  # a score, which counts in place of all the rest
    accepted: Decision | None = None  # a fix for this very work

    @property
    def is_zero_for_its_place(self) -> bool:
        return self.submission.findings.is_misplaced and self.submission.scheme.misplaced_is_zero

    @property
    def is_known(self) -> bool:
        """False where the work could not be had or judged. That is no mark, and not a 0."""
        return self.submission.findings.status in (None, "no-submission")

    @cached_property
    def checks_wait(self) -> bool:
        """A failure that a person is to judge holds the mark back even if its check has no points."""
        mended = _mended_by(self.accepted)
        findings = [each for each in self.submission.findings.checks if each.lasting_name not in mended]
        is_asked = any(each.verdict == "skip" and each.cause for each in findings)
        is_answered = any(self.checks[each.check].is_decided for each in findings if each.share == "unjudged")
        is_open = any(part.waiting for part in self.checks.values()) or (is_asked and not is_answered)
        return is_open and not self.is_zero_for_its_place

    @cached_property
    def most(self) -> float:
        return sum(self.submission.scheme.points.values()) + sum(part.most for part in self.rubric.values())

    @cached_property
    def earned(self) -> float:
        total = sum(part.earned for part in self._counted) + self._from_the_fix
        return max(total, 0)  # a check with a cost earns less than 0

    def gain_from(self, fix: Fix) -> float:
        """What it would add, before its cost. Points that staff gave for a check stay as they are."""
        parts = (
            (self.checks[each.check], fix.shares[each.lasting_name])
            for each in self.submission.findings.checks
            if each.lasting_name in fix.shares
        )
        gains = (part.most * share - part.earned for part, share in parts if not part.is_decided)
        return 0 if self.is_zero_for_its_place else sum(gain for gain in gains if gain > 0)

    @property
    def _from_the_fix(self) -> float:
        """Never less than nothing, whatever has become of the checks since it was accepted."""
        fix = self.accepted.fix if self.accepted else None
        return max(self.gain_from(fix) - (self.accepted.points or 0), 0) if self.accepted and fix else 0

    @cached_property
    def waiting(self) -> float:
        return sum(part.waiting for part in self._counted)

    @property
    def is_settled(self) -> bool:
        return self.is_known and not self.checks_wait and not self.waiting

    @property
    def penalty(self) -> float:
        return self.earned * self.submission.late_share

    @property
    def score(self) -> float | None:
        if self.override:
            return meant(self.override.points or 0, self.most)
        return max(self.earned - self.penalty + self.adjustment, 0) if self.is_settled else None

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the most that the work can earn after its penalty, as shares of the maximum."""
        kept = (1 - self.submission.late_share) / self.most
        return exact(self.earned * kept), exact((self.earned + self.waiting) * kept)

    def most_for(self, kind: Kind, key: str) -> float | None:
        """The most that a decision may give, as it is shown. None if there is no such check or item."""
        if kind in ("adjust", "score", "fix"):
            return rounded(self.most)
        part = (self.checks if kind == "check" else self.rubric).get(key)
        return legible(part.most) if part else None

    @property
    def _counted(self) -> list[Part]:
        return [*(() if self.is_zero_for_its_place else self.checks.values()), *self.rubric.values()]


def mark_of(
    submission: Submission, standing: Sequence[Decision] = (), rubric: Sequence[RubricItem] = ()
) -> Mark:
    """(checks + a fix's net gain + rubric) × (1 − late penalty) + adjustment, unless staff gave a score."""
    given = {(each.kind, each.key): each.points for each in standing if each.points is not None}
    findings, points = submission.findings.checks, submission.scheme.points
    accepted = next((each for each in standing if each.fix and each.commit == submission.work), None)

    def part(finding: Finding, share: Share) -> Part:
        share = 0 if share == "unjudged" and finding.lasting_name in _mended_by(accepted) else share
        made = _part(points[finding.check], share, given.get(("check", finding.check)))
        return (
            replace(made, earned=made.earned - finding.cost) if finding.cost and not made.is_decided else made
        )

    excused = _mean_share(
        [part(each, each.share) for each in findings if not each.is_basic and each.share != "excused"]
    )
    checks = {each.check: part(each, excused if each.share == "excused" else each.share) for each in findings}
    unmarked: Share = 0 if submission.findings.status == "no-submission" else "unjudged"
    items = {item.id: _part(item.points, unmarked, given.get(("rubric", item.id))) for item in rubric}
    override = next((each for each in standing if each.kind == "score"), None)
    return Mark(submission, checks, items, given.get(("adjust", ""), 0), override, accepted)


def _mended_by(accepted: Decision | None) -> Collection[str]:
    """The checks that no longer wait for a person, since the fixed work settles them."""
    return accepted.fix.shares if accepted and accepted.fix else ()


@lru_cache(1024, typed=True)  # a class has few different parts, and rounding is slow
def _part(points: float, share: Share, given: float | None) -> Part:
    most = unrounded(points)
    if given is not None:
        return Part(most, unrounded(meant(given, most)), is_decided=True)
    return Part(most, waiting=most) if isinstance(share, str) else Part(most, unrounded(points * share))


def _mean_share(parts: Sequence[Part]) -> Share:
    most = sum(part.most for part in parts)
    return (
        sum(part.earned for part in parts) / most
        if most and not any(p.waiting for p in parts)
        else "unjudged"
    )


def meant(typed: float, most: float) -> float:
    """Whoever types a maximum as it is shown, such as 1.67 for five thirds, means all of it."""
    return most if typed == legible(most) else typed


def maximum(points: Mapping[str, float], rubric: Sequence[RubricItem]) -> float:
    return rounded(sum(points.values()) + sum(item.points for item in rubric))


def term_shares(weights: Mapping[str, float]) -> dict[str, float]:
    """How much of the term's total each assignment can earn."""
    return {name: TERM_MAXIMUM * weight / sum(weights.values()) for name, weight in weights.items()}


def term_total(shares: Mapping[str, float | None], weights: Mapping[str, float]) -> float | None:
    """From each assignment's share of its own maximum. None while one that counts is open or missing."""
    counted = [(shares[name], worth) for name, worth in term_shares(weights).items() if worth]
    if any(share is None for share, _ in counted):
        return None
    return sum((share or 0) * worth for share, worth in counted)
