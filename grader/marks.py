"""All the arithmetic on marks: weights, totals, late penalties and what people decided."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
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
    exact,
    legible,
    mark,
    shown,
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
    most = _plain(points)
    if isinstance(share, str):
        return replace(check, max_points=most, unjudged=most)
    return replace(check, max_points=most, points=_plain(points * share))


def _plain(points: float) -> float:
    """A short number loses its noise. A third keeps all its digits, so that three make a whole."""
    return mark(points) if exact(points) == mark(points) else points


def marked(
    result: StudentResult, shares: Mapping[str, Share], points: Mapping[str, float], basic: Collection[str]
) -> StudentResult:
    """A judged submission, with its points. An excused check earns the mean of those not `basic`."""
    telling = {check: share for check, share in shares.items() if check not in basic and points[check]}
    scaled = _mean_share({check: share for check, share in telling.items() if share != "excused"}, points)
    shares = {check: scaled if share == "excused" else share for check, share in shares.items()}
    checks = tuple(with_points(check, points[check.id], shares[check.id]) for check in result.checks)
    is_final = result.status == "graded" and not any(check.unjudged for check in checks)
    return _by_the_checks(replace(result, checks=checks, status="graded" if is_final else "needs-review"))


def _mean_share(shares: Mapping[str, Share], points: Mapping[str, float]) -> Share:
    known = {check: share for check, share in shares.items() if not isinstance(share, str)}
    if not known or len(known) < len(shares):
        return "unjudged"
    return sum(points[check] * share for check, share in known.items()) / sum(
        points[check] for check in known
    )


def as_misplaced(result: StudentResult) -> StudentResult:
    note = f"This course gives 0 for a program in the wrong place. Its checks come to {result.earned}."
    notes = (note, *result.notes)
    return _by_the_checks(replace(result, status="graded", cause="misplaced", message="", notes=notes))


def is_zero_for_its_place(result: StudentResult) -> bool:
    """The course gives the checks 0, whatever their points."""
    own = result.automatic or result
    return (own.status, own.cause) == ("graded", "misplaced")


def maximum(points: Mapping[str, float], rubric: Sequence[RubricItem] = ()) -> float:
    return mark(sum(points.values()) + sum(item.points for item in rubric))


def with_failures(result: StudentResult, failed: Mapping[str, CheckResult]) -> StudentResult:
    """With checks that were found to fail after the mark was given."""
    checks = tuple(failed.get(check.id, check) for check in result.checks)
    return _by_the_checks(replace(result, checks=checks))


def with_late_penalty(result: StudentResult, share_lost: float) -> StudentResult:
    return _by_the_checks(replace(result, late_share=share_lost))


@dataclass(frozen=True)
class Tally:
    """The checks and the rubric, before any penalty or adjustment. Nothing is rounded."""

    earned: float
    waiting: float
    most: float


def tally(result: StudentResult) -> Tally:
    checks, rubric = result.checks, result.rubric
    counted = () if is_zero_for_its_place(result) else checks
    most = sum(check.max_points for check in checks) if checks else (result.automatic or result).max_score
    return Tally(
        sum(check.points for check in counted) + sum(item.points or 0 for item in rubric),
        sum(check.unjudged for check in counted) + sum(i.max_points for i in rubric if i.points is None),
        most + sum(item.max_points for item in rubric),
    )


def bounds(result: StudentResult) -> tuple[float, float] | None:
    """The least and the most that the work can earn, as shares of the maximum. None if it is unknown."""
    if result.earned is None or (result.status == "needs-review" and not result.unjudged):
        return None
    points, kept = tally(result), 1 - result.late_share
    least, most = points.earned * kept, (points.earned + points.waiting) * kept
    return exact(least / points.most), exact(most / points.most)


def _totalled(result: StudentResult) -> StudentResult:
    """Works the mark out from its parts. This is the one place where it is rounded."""
    points = tally(result)
    result = replace(result, max_score=mark(points.most), score=None, share=None, late_penalty=0)
    if result.earned is None and not result.checks:
        return result
    unjudged = shown(points.waiting, points.most)
    result = replace(result, earned=shown(points.earned, points.most), unjudged=unjudged)
    if result.status not in ("graded", "no-submission"):
        return result
    penalty = points.earned * result.late_share
    score = max(points.earned - penalty + result.adjustment, 0)
    return _with_score(replace(result, late_penalty=mark(penalty)), score)


def _with_score(result: StudentResult, score: float) -> StudentResult:
    most = tally(result).most
    return replace(result, score=shown(score, most), share=1 if exact(score) == exact(most) else score / most)


def _by_the_checks(result: StudentResult) -> StudentResult:
    result = _totalled(result)
    return replace(result, auto_score=None if result.score is None else result.earned)


def without_decisions(result: StudentResult) -> StudentResult:
    """The result before any decision."""
    if not (result.automatic or result.override):
        return result
    if automatic := result.automatic:
        original = {check.id: check for check in automatic.checks}
        checks = tuple(original.get(check.id, check) for check in result.checks)
        result = replace(replace(result, **vars(automatic)), checks=checks)
    result = replace(result, override=None, private_reason="", rubric=(), adjustment=0, comments=())
    return _totalled(replace(result, automatic=None))


def with_decisions(
    result: StudentResult, decisions: Sequence[Decision], rubric: Sequence[RubricItem]
) -> StudentResult:
    """The checks and the rubric, less the late penalty, plus the adjustment. Or else a given score."""
    result = without_decisions(result)
    if not decisions and not rubric:
        return result
    given = {(each.kind, each.key): each.points for each in decisions if each.points is not None}
    decided = {check.id: given["check", check.id] for check in result.checks if ("check", check.id) in given}
    result = replace(result, automatic=_automatic(result, decided), adjustment=given.get(("adjust", ""), 0))
    result = _with_checks_decided(result, decided)
    result = _with_rubric(
        result, rubric, {key: each for (kind, key), each in given.items() if kind == "rubric"}
    )
    result = _totalled(result)
    if total := next((each for each in decisions if each.kind == "score"), None):
        public, private = ("", total.text) if total.private else (total.text, "")
        result = _with_score(result, meant(given["score", ""], tally(result).most))
        return replace(result, override=Override(result.score or 0, public), private_reason=private)
    return result


def meant(typed: float, most: float) -> float:
    """Whoever types a maximum as it is shown, such as 1.67 for five thirds, means all of it."""
    return most if typed == legible(most) else typed


def restorable(result: StudentResult) -> StudentResult:
    """So that `without_decisions` can give it back as it is now."""
    return result if result.automatic else replace(result, automatic=_automatic(result, ()))


def _automatic(result: StudentResult, decided: Collection[str]) -> Automatic:
    values = {field.name: getattr(result, field.name) for field in fields(Automatic)}
    checks = tuple(check for check in result.checks if check.id in decided)
    return replace(Automatic(**values), checks=checks)


def _with_checks_decided(result: StudentResult, decided: Mapping[str, float]) -> StudentResult:
    if not decided:
        return result
    checks = tuple(
        _decided(check, meant(decided[check.id], check.max_points)) if check.id in decided else check
        for check in result.checks
    )
    result = replace(result, checks=checks)
    if is_zero_for_its_place(result) or any(check.unjudged for check in checks):
        return result
    return replace(result, status="graded", cause=None, message="")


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

    def marked_item(item: RubricItem) -> RubricResult:
        points = _plain(meant(given[item.id], item.points)) if item.id in given else unmarked
        return RubricResult(item.id, item.title, points, _plain(item.points))

    result = replace(result, rubric=tuple(map(marked_item, rubric)))
    waiting = [item.id for item in result.rubric if item.points is None]
    if waiting and result.status == "graded":
        message = f"Staff have yet to mark {', '.join(waiting)}."
        return replace(result, status="needs-review", cause="rubric", message=message)
    return result


def most_for(decision: Decision, result: StudentResult) -> float | None:
    """The most points that it may give, as they are shown. None if the result has no such check or item."""
    if decision.kind in ("adjust", "score"):
        return result.max_score
    parts = result.checks if decision.kind == "check" else result.rubric
    return next((legible(part.max_points) for part in parts if part.id == decision.key), None)


def term_shares(weights: Mapping[str, float]) -> dict[str, float]:
    """How much of the term's total each assignment can earn."""
    return {name: TERM_MAXIMUM * weight / sum(weights.values()) for name, weight in weights.items()}


def term_total(results: Mapping[str, StudentResult | None], weights: Mapping[str, float]) -> float | None:
    """Not rounded. None while a mark that counts is open or missing."""
    total = 0.0
    for name, share in term_shares(weights).items():
        if share:
            result = results[name]
            if result is None or result.share is None:
                return None
            total += share * result.share
    return total
