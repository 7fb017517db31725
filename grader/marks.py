"""All the arithmetic on marks: weights, totals, late penalties and overrides."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Literal

from grader.course.settings import Settings
from grader.errors import InputError
from grader.interface.assignment import Assignment
from grader.interface.checks import REFERENCE
from grader.results import CheckResult, Override, StudentResult, mark

# How much of a check was earned, from 0 to 1. An excused check earns what the others do on average.
Share = float | Literal["unjudged", "excused"]

_EXACT_SHARE = 0.2


def weights(assignment: Assignment, settings: Settings) -> dict[str, float]:
    """Each check's points under these settings."""
    points = {check.id: check.points for check in assignment.checks}
    for check in settings.weights.keys() - points.keys():
        known = get_close_matches(check, points, 1) or points
        raise InputError(f"weights.{check}: {assignment.name} has no such check. It has {', '.join(known)}.")
    points |= settings.weights
    if REFERENCE in points:
        given = points.pop(REFERENCE)
        if settings.match != "exact" and given:
            raise InputError(f'weights.{REFERENCE} counts only with match = "exact".')
        total = sum(points.values())
        share = (given or total * _EXACT_SHARE) if settings.match == "exact" else 0
        if share > total:
            raise InputError(
                f"weights.{REFERENCE} is taken out of the others' {total:g} points, so it cannot be more."
            )
        if share:
            points = {check: each * (total - share) / total for check, each in points.items()}
        points[REFERENCE] = share
    if not any(points.values()):
        raise InputError("The checks' points add up to 0.")
    return points


def with_points(check: CheckResult, points: float, share: Share) -> CheckResult:
    if isinstance(share, str):
        return replace(check, max_points=mark(points), unjudged=mark(points))
    return replace(check, max_points=mark(points), points=mark(points * share))


def marked(
    result: StudentResult, shares: Mapping[str, Share], points: Mapping[str, float], basic: Collection[str]
) -> StudentResult:
    """A judged submission, with its points. The `basic` checks have no say in what an excused one earns."""
    telling = {check: share for check, share in shares.items() if check not in basic and points[check]}
    scaled = _mean_share({check: share for check, share in telling.items() if share != "excused"}, points)
    shares = {check: scaled if share == "excused" else share for check, share in shares.items()}
    earned = mark(sum(points[check] * share for check, share in shares.items() if not isinstance(share, str)))
    unjudged = mark(sum(points[check] for check, share in shares.items() if share == "unjudged"))
    score = None if unjudged or result.status != "graded" else earned
    return replace(
        result,
        checks=tuple(with_points(check, points[check.id], shares[check.id]) for check in result.checks),
        status="needs-review" if score is None else "graded",
        score=score,
        auto_score=score,
        earned=earned,
        unjudged=unjudged,
        max_score=maximum(points),
    )


def _mean_share(shares: Mapping[str, Share], points: Mapping[str, float]) -> Share:
    known = {check: share for check, share in shares.items() if not isinstance(share, str)}
    if not known or len(known) < len(shares):
        return "unjudged"
    return sum(points[check] * share for check, share in known.items()) / sum(
        points[check] for check in known
    )


def as_misplaced(result: StudentResult) -> StudentResult:
    note = f"This course gives 0 for a program in the wrong place. Its checks come to {result.earned}."
    zero = replace(result, score=0, auto_score=0, earned=0, unjudged=0)
    return replace(zero, status="graded", cause="misplaced", message="", notes=(note,))


def maximum(points: Mapping[str, float]) -> float:
    return mark(sum(points.values()))


def with_failures(result: StudentResult, failed: Mapping[str, CheckResult]) -> StudentResult:
    """With checks that were found to fail after the mark was given."""
    lost = sum(check.points for check in result.checks if check.id in failed)
    earned = result.earned and mark(result.earned - lost)
    score = result.score and earned
    checks = tuple(failed.get(check.id, check) for check in result.checks)
    return replace(result, checks=checks, earned=earned, score=score, auto_score=score)


def with_late_penalty(result: StudentResult, share_lost: float) -> StudentResult:
    result = replace(result, late_penalty=mark((result.auto_score or 0) * share_lost))
    return replace(result, score=after_penalty(result))


def after_penalty(result: StudentResult) -> float | None:
    return None if result.auto_score is None else mark(result.auto_score - result.late_penalty)


def with_override(result: StudentResult, override: Override | None) -> StudentResult:
    if result.earned is None:  # results that were stored without it
        result = replace(result, earned=result.auto_score)
    return replace(
        result, override=override, score=mark(override.score) if override else after_penalty(result)
    )
