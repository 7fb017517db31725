"""Brings what earlier releases stored up to date, as it is read. Each step leaves newer data as it is."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from grader import marks
from grader.course.decisions import Decision, Decisions
from grader.results import CheckResult, Results, StudentResult, shown


def upgraded(results: Results) -> Results:
    return replace(
        results,
        students=tuple(map(_student, results.students)),
        former_students=tuple(map(_student, results.former_students)),
    )


def upgraded_decisions(decisions: Decisions | None, results: Results) -> Decisions:
    """Overrides were once kept in `results.json` alone, and then without their maximum."""
    students = {each.id: each for each in results.students + results.former_students}
    decisions = decisions or _overrides_in(results)
    for place, each in enumerate(decisions.decisions):
        if each.kind == "score" and each.out_of is None and each.student in students:
            decisions.decisions[place] = structs.replace(each, out_of=students[each.student].max_score)
    return decisions


def rests_on_decisions(results: Results) -> bool:
    """Results did not always say which decisions they include."""

    def was_decided(student: StudentResult) -> bool:
        found = student.automatic
        if found is None:  # only a decision or a rubric gives a result its `automatic`
            return bool(student.own_settings)
        given = student.status != "no-submission" and any(item.points is not None for item in student.rubric)
        parts = student.override, student.adjustment, student.comments, student.own_settings, found.checks
        return any(parts) or given or not student.rubric

    return results.last_decision is not None or any(
        map(was_decided, results.students + results.former_students)
    )


def _overrides_in(results: Results) -> Decisions:
    decisions = Decisions(results.assignment)
    for student in results.students + results.former_students:
        if override := student.override:
            decision = Decision(
                kind="score", points=override.score, text=override.reason, from_overrides=True
            )
            decisions.add(decision, [replace(student, review=())], None)
    return decisions


def _student(student: StudentResult) -> StudentResult:
    if student.earned is None:
        student = replace(student, earned=student.auto_score)
    if student.late_penalty and student.auto_score and not student.late_share:
        student = replace(student, late_share=student.late_penalty / student.auto_score)
    if student.share is None and student.score is not None and student.max_score > 0:
        student = replace(student, share=student.score / student.max_score)
    return _with_checks_that_add_up(student)


def _with_checks_that_add_up(student: StudentResult) -> StudentResult:
    """Each check's points were once rounded. Scale them, so that they give the totals that were stored."""
    own = student.automatic or student
    undecided = {check.id: check for check in (*student.checks, *own.checks)}
    checks, most = list(undecided.values()), own.max_score
    is_zero = marks.is_zero_for_its_place(student)
    earned = sum(check.points for check in checks)
    adds_up = shown(sum(check.max_points for check in checks), most) == most
    if not checks or own.earned is None or is_zero or (adds_up and shown(earned, most) == own.earned):
        return student
    won = _scaled([(each.points, each.status == "pass") for each in checks], own.earned)
    waiting = _scaled([(each.unjudged, each.status == "skip") for each in checks], own.unjudged)
    lost = _scaled(
        [(each.max_points - each.points - each.unjudged, each.status != "pass") for each in checks],
        most - own.earned - own.unjudged,
    )
    mended: dict[str, CheckResult] = {
        check.id: replace(check, points=parts[0], unjudged=parts[1], max_points=sum(parts))
        for check, *parts in zip(checks, won, waiting, lost, strict=True)
    }
    if student.automatic:
        originals = tuple(mended[check.id] for check in student.automatic.checks)
        student = replace(student, automatic=replace(student.automatic, checks=originals))
    return replace(
        student, checks=tuple(each if each.decided else mended[each.id] for each in student.checks)
    )


def _scaled(parts: Sequence[tuple[float, bool]], total: float) -> list[float]:
    """If all were rounded to 0, those marked True share the total."""
    sizes = [size for size, _ in parts]
    sizes = sizes if any(sizes) else [float(may_share) for _, may_share in parts]
    return [size and size * total / sum(sizes) for size in sizes]
