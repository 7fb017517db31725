"""All the arithmetic on marks: weights, totals, late penalties and overrides."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches

from grader.course.settings import Settings
from grader.errors import InputError
from grader.interface.assignment import Assignment
from grader.interface.checks import LOCATION, REFERENCE
from grader.results import CheckResult, Override, StudentResult, mark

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


def with_points(check: CheckResult, points: float, share: float) -> CheckResult:
    return replace(check, points=mark(points * share), max_points=mark(points))


def marked(
    result: StudentResult, shares: Mapping[str, float], points: Mapping[str, float], settings: Settings
) -> StudentResult:
    """A judged submission, with its points and its score. `shares` is how much of each check it earned."""
    score = mark(sum(points[check] * share for check, share in shares.items()))
    checks = tuple(with_points(check, points[check.id], shares[check.id]) for check in result.checks)
    result = replace(result, checks=checks, max_score=maximum(points))
    if settings.misplaced == "zero" and any(check.id == LOCATION for check in result.failures):
        note = f"This course gives 0 for a program in the wrong place. Its checks come to {score}."
        return replace(result, status="graded", score=0, auto_score=0, cause="misplaced", notes=(note,))
    return replace(result, score=score, auto_score=score) if result.status == "graded" else result


def maximum(points: Mapping[str, float]) -> float:
    return mark(sum(points.values()))


def with_failures(result: StudentResult, failed: Mapping[str, CheckResult]) -> StudentResult:
    """With checks that were found to fail after the mark was given."""
    lost = sum(check.points for check in result.checks if check.id in failed)
    score = result.score and mark(result.score - lost)
    checks = tuple(failed.get(check.id, check) for check in result.checks)
    return replace(result, checks=checks, score=score, auto_score=score)


def with_late_penalty(result: StudentResult, share_lost: float) -> StudentResult:
    result = replace(result, late_penalty=mark((result.auto_score or 0) * share_lost))
    return replace(result, score=after_penalty(result))


def after_penalty(result: StudentResult) -> float | None:
    return None if result.auto_score is None else mark(result.auto_score - result.late_penalty)


def with_override(result: StudentResult, override: Override | None) -> StudentResult:
    return replace(
        result, override=override, score=mark(override.score) if override else after_penalty(result)
    )
