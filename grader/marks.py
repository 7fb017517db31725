"""All the arithmetic on marks: weights, totals, late penalties and what people decided."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields, replace
from difflib import get_close_matches
from typing import Literal

from grader.course.decisions import Decision
from grader.course.settings import Settings
from grader.errors import InputError
from grader.interface.assignment import Assignment
from grader.interface.checks import REFERENCE
from grader.results import (
    Automatic,
    CheckResult,
    CheckStatus,
    Override,
    RubricItem,
    RubricResult,
    StudentResult,
    mark,
)

# How much of a check was earned, from 0 to 1. An excused check earns what the others do on average.
Share = float | Literal["unjudged", "excused"]

TERM_MAXIMUM = 100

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
    """A judged submission, with its points. An excused check earns the mean of those not `basic`."""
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


def is_zero_for_its_place(result: StudentResult) -> bool:
    """The course gives the checks 0, whatever their points."""
    own = result.automatic or result
    return (own.status, own.cause) == ("graded", "misplaced")


def maximum(points: Mapping[str, float], rubric: Sequence[RubricItem] = ()) -> float:
    return mark(sum(points.values()) + sum(item.points for item in rubric))


def with_failures(result: StudentResult, failed: Mapping[str, CheckResult]) -> StudentResult:
    """With checks that were found to fail after the mark was given."""
    lost = sum(check.points for check in result.checks if check.id in failed)
    earned = result.earned and mark(result.earned - lost)
    score = result.score and earned
    checks = tuple(failed.get(check.id, check) for check in result.checks)
    return replace(result, checks=checks, earned=earned, score=score, auto_score=score)


def with_late_penalty(result: StudentResult, share_lost: float) -> StudentResult:
    result = replace(result, late_share=share_lost, late_penalty=mark((result.auto_score or 0) * share_lost))
    return replace(result, score=after_penalty(result))


def after_penalty(result: StudentResult) -> float | None:
    return None if result.auto_score is None else mark(result.auto_score - result.late_penalty)


def bounds(result: StudentResult) -> tuple[float, float] | None:
    """The least and the most that the mark can be once a person has settled it. None if it is unknown."""
    if result.score is not None:
        return result.score, result.score
    if not result.unjudged or result.earned is None:
        return None
    share_kept = 1 - result.late_share
    return mark(result.earned * share_kept), mark((result.earned + result.unjudged) * share_kept)


def without_decisions(result: StudentResult) -> StudentResult:
    """The result before any decision."""
    if automatic := result.automatic:
        original = {check.id: check for check in automatic.checks}
        checks = tuple(original.get(check.id, check) for check in result.checks)
        result = replace(replace(result, **vars(automatic)), checks=checks)
    # Results that the first release stored lack these two.
    if result.earned is None:
        result = replace(result, earned=result.auto_score)
    if result.late_penalty and result.auto_score and not result.late_share:
        result = replace(result, late_share=result.late_penalty / result.auto_score)
    result = replace(result, override=None, private_reason="", rubric=(), adjustment=0, comments=())
    return replace(result, automatic=None, score=after_penalty(result))


def with_decisions(
    result: StudentResult, decisions: Sequence[Decision], rubric: Sequence[RubricItem]
) -> StudentResult:
    """The checks and the rubric, less the late penalty, plus the adjustment. Or else a given score."""
    result = without_decisions(result)
    if not decisions and not rubric:
        return result
    given = {(each.kind, each.key): mark(each.points) for each in decisions if each.points is not None}
    decided = {check.id: given["check", check.id] for check in result.checks if ("check", check.id) in given}
    result = replace(result, automatic=_automatic(result, decided), adjustment=given.get(("adjust", ""), 0))
    result = _with_checks_decided(result, decided)
    result = _with_rubric(
        result, rubric, {key: each for (kind, key), each in given.items() if kind == "rubric"}
    )
    result = _totalled(result)
    if total := next((each for each in decisions if each.kind == "score"), None):
        shown, private = ("", total.text) if total.private else (total.text, "")
        score = given["score", ""]
        return replace(result, score=score, override=Override(score, shown), private_reason=private)
    return result


def _automatic(result: StudentResult, decided: Collection[str]) -> Automatic:
    values = {field.name: getattr(result, field.name) for field in fields(Automatic)}
    checks = tuple(check for check in result.checks if check.id in decided)
    return replace(Automatic(**values), checks=checks)


def _with_checks_decided(result: StudentResult, decided: Mapping[str, float]) -> StudentResult:
    if not decided or result.earned is None:
        return result
    checks = tuple(
        _decided(check, decided[check.id]) if check.id in decided else check for check in result.checks
    )
    waiting = any(check.unjudged for check in checks)
    if is_zero_for_its_place(result):
        return replace(result, checks=checks)
    replaced = [check for check in result.checks if check.id in decided]
    earned = mark(result.earned + sum(decided[check.id] - check.points for check in replaced))
    unjudged = mark(result.unjudged - sum(check.unjudged for check in replaced)) if waiting else 0
    if all(check.points == check.max_points for check in checks):
        earned = result.max_score  # each check's points are rounded, so their sum may be a little off
    result = replace(result, checks=checks, earned=max(earned, 0), unjudged=unjudged)
    return result if waiting else replace(result, status="graded", cause=None, message="")


def _decided(check: CheckResult, points: float) -> CheckResult:
    status: CheckStatus = "pass" if points >= check.max_points else "fail"
    # Any other message is about a pass or a skip, which no longer stands.
    is_news = check.status == "fail" or (check.unjudged and check.cause)
    message = check.message if is_news else ""
    return replace(check, status=status, points=points, unjudged=0, decided=True, message=message)


def _with_rubric(
    result: StudentResult, rubric: Sequence[RubricItem], given: Mapping[str, float]
) -> StudentResult:
    unmarked = 0 if result.status == "no-submission" else None  # no work to mark
    items = tuple(
        RubricResult(item.id, item.title, given.get(item.id, unmarked), mark(item.points)) for item in rubric
    )
    most = mark(result.max_score + sum(item.max_points for item in items))
    result = replace(result, rubric=items, max_score=most)
    if result.earned is None:
        return result
    waiting = [item for item in items if item.points is None]
    earned = mark(result.earned + sum(item.points or 0 for item in items))
    unjudged = mark(result.unjudged + sum(item.max_points for item in waiting))
    result = replace(result, earned=earned, unjudged=unjudged)
    if waiting and result.status == "graded":
        message = f"Staff have yet to mark {', '.join(item.id for item in waiting)}."
        return replace(result, status="needs-review", cause="rubric", message=message)
    return result


def _totalled(result: StudentResult) -> StudentResult:
    if result.earned is None or result.status not in ("graded", "no-submission"):
        return replace(result, score=None, late_penalty=0)
    penalty = mark(result.earned * result.late_share)
    return replace(
        result, late_penalty=penalty, score=mark(max(result.earned - penalty + result.adjustment, 0))
    )


def most_for(decision: Decision, result: StudentResult) -> float | None:
    """The most points that it may give. None if the result has no such check or item."""
    if decision.kind in ("adjust", "score"):
        return result.max_score
    parts = result.checks if decision.kind == "check" else result.rubric
    return next((part.max_points for part in parts if part.id == decision.key), None)


def term_shares(weights: Mapping[str, float]) -> dict[str, float]:
    """How much of the term's total each assignment can earn."""
    return {name: TERM_MAXIMUM * weight / sum(weights.values()) for name, weight in weights.items()}


def term_total(results: Mapping[str, StudentResult | None], weights: Mapping[str, float]) -> float | None:
    """None while a mark that counts is open or missing."""
    total = 0.0
    for name, share in term_shares(weights).items():
        if share:
            result = results[name]
            if result is None or result.score is None:
                return None
            total += share * result.score / result.max_score
    return mark(total)
