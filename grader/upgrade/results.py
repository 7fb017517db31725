"""Version 1 had no `findings.json`. Its findings and earliest decisions are read from `results.json`."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from grader.model.decisions import Decision, Decisions
from grader.model.findings import Evidence, Finding, Findings, Obstacle, Share
from grader.model.points import shown
from grader.model.register import Entry, Register, RubricItem, Scheme, Submission
from grader.model.results import Automatic, CheckResult, Results, StudentResult

# How version 1 began the sentences that a later run replaces or works out again.
_ABOUT_LAST_RUN = ("Not graded this time, ",)
_ABOUT_TEAM = ("One repository, but not one team: ", "Graded apart: ", "Extensions differ: ")
_ABOUT_COPYING = ("The same program, apart from comments and names, ", "Far more alike than is usual ")
_WORKED_OUT = ("An earlier run gave ", "This course gives 0 for a program in the wrong place.")

_LIMITS = {
    "cpu_limit": "cpu_seconds",
    "memory_limit": "memory_mb",
    "process_limit": "processes",
    "disk_limit": "disk_mb",
    "output_limit": "output_mb",
}


def register_from(results: Results) -> Register:
    def former(student: StudentResult) -> Entry:
        rubric = tuple(RubricItem(item.id, item.max_points, item.title) for item in student.rubric)
        return replace(_entry(student), rubric=rubric)

    # At first, only the last run's settings were stored.
    limits = results.settings.get("limits", {})
    last_run = dict(results.settings) | {key: limits.get(name) for key, name in _LIMITS.items()}
    return Register(
        results.assignment,
        results.sandbox,
        results.settings,
        tuple(map(_entry, results.students)),
        tuple(map(former, results.former_students)),
        results.rubric,
        results.class_settings or last_run,
    )


def upgraded_decisions(decisions: Decisions | None, results: Results) -> Decisions:
    """Overrides were once kept in `results.json` alone, and then without their maximum."""
    decisions = decisions or _overrides_in(results)
    for place, each in enumerate(decisions.decisions):
        if each.kind == "score" and each.out_of is None and each.student in results.everyone:
            decisions.decisions[place] = structs.replace(
                each, out_of=results.everyone[each.student].max_score
            )
    return decisions


def rests_on_decisions(results: Results) -> bool:
    """Results did not always say which decisions they include."""

    def was_decided(student: StudentResult) -> bool:
        found = student.automatic
        if found is None:  # only a decision or a rubric gives a result its `automatic`
            return bool(student.own_settings)
        given = student.status != "no-submission" and any(item.points is not None for item in student.rubric)
        parts = student.override, student.adjustment, student.comments, student.own_settings, found.checks
        return any(parts) or given or not student.rubric  # with no rubric, only a decision explains `found`

    return results.last_decision is not None or any(map(was_decided, results.everyone.values()))


def with_shares(results: Results) -> Results:
    """For a gradebook, where `results.json` is all that there is."""

    def with_share(student: StudentResult) -> StudentResult:
        is_lacking = student.share is None and student.score is not None and student.max_score > 0
        return replace(student, share=(student.score or 0) / student.max_score) if is_lacking else student

    return replace(results, students=tuple(map(with_share, results.students)))


def _overrides_in(results: Results) -> Decisions:
    log = Decisions(results.assignment)
    for student in results.everyone.values():
        if override := student.override:
            decision = Decision(
                kind="score", points=override.score, text=override.reason, from_overrides=True
            )
            log.add([structs.replace(decision, student=student.id, commit=student.work)], None)
    return log


def _entry(student: StudentResult) -> Entry:
    review = (student.automatic or student).review

    def beginning(prefixes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each for each in review if each.startswith(prefixes))

    sorted_out = (*_ABOUT_LAST_RUN, *_ABOUT_TEAM, *_ABOUT_COPYING, *_WORKED_OUT)
    return Entry(
        id=student.id,
        submissions=(
            _submission(student, tuple(each for each in review if not each.startswith(sorted_out))),
        ),
        name=student.name,
        repo=student.repo,
        team=student.team,
        teammates=student.teammates,
        former_ids=student.former_ids,
        own_settings=student.own_settings,
        provisional=student.provisional,
        earlier_score=student.earlier_score,
        about_last_run=beginning(_ABOUT_LAST_RUN),
        about_team=beginning(_ABOUT_TEAM),
        about_copying=beginning(_ABOUT_COPYING),
    )


def _submission(student: StudentResult, review: tuple[str, ...]) -> Submission:
    own = student.automatic or student
    earned = student.auto_score if own.earned is None else own.earned
    checks = list({check.id: check for check in (*student.checks, *own.checks)}.values())
    if earned is not None and not student.is_zero_for_its_place:
        checks = _adding_up(checks, own, earned)
    is_judged = checks and earned is not None
    findings = Findings(
        checks=tuple(map(_finding, checks)),
        obstacle=None if is_judged else Obstacle(own.status, own.cause, own.message),
        review=review,
        remarks=tuple(note for note in student.notes if not note.startswith(_WORKED_OUT)),
        program=student.program,
        is_misplaced=student.is_zero_for_its_place,
        reference=student.reference,
        cases_run=student.cases_run,
        figure=student.figure,
        run=student.run,
    )
    points = {check.id: check.max_points for check in checks} or {"": own.max_score}
    # At first, a penalty was stored only in points.
    late_share = student.late_share or (own.late_penalty and own.late_penalty / (student.auto_score or 1))
    scheme = Scheme(points, student.is_zero_for_its_place)
    return Submission(
        findings, scheme, student.commit, student.content_id, late_share, fingerprint=student.fingerprint
    )


def _finding(check: CheckResult) -> Finding:
    share: Share = check.points / check.max_points if check.max_points else float(check.status == "pass")
    return Finding(
        check=check.id,
        title=check.title,
        verdict="pass" if check.status == "pass" else "fail" if check.status == "fail" else "skip",
        share="unjudged" if check.unjudged or (check.status == "skip" and check.cause) else share,
        key=check.key,
        cause=check.cause,
        reason=check.message,
        hint=None if check.hint is None else str(check.hint),
        evidence=Evidence(check.detail, check.command, check.input, check.file, check.line, check.figure),
        same_as=check.same_as,
        run=check.run,
    )


def _adding_up(checks: list[CheckResult], own: Automatic | StudentResult, earned: float) -> list[CheckResult]:
    """Each check's points were rounded. They are scaled, so that they give the totals that were stored."""
    most = own.max_score
    sums = sum(check.max_points for check in checks), sum(check.points for check in checks)
    if not checks or (shown(sums[0], most), shown(sums[1], most)) == (most, earned):
        return checks
    won = _scaled([(each.points, each.status == "pass") for each in checks], earned)
    waiting = _scaled([(each.unjudged, each.status == "skip") for each in checks], own.unjudged)
    lost = [(each.max_points - each.points - each.unjudged, each.status != "pass") for each in checks]
    return [
        structs.replace(check, points=parts[0], unjudged=parts[1], max_points=sum(parts))
        for check, *parts in zip(
            checks, won, waiting, _scaled(lost, most - earned - own.unjudged), strict=True
        )
    ]


def _scaled(parts: Sequence[tuple[float, bool]], total: float) -> list[float]:
    """If all were rounded to 0, those marked True share the total."""
    sizes = [size for size, _ in parts]
    sizes = sizes if any(sizes) else [float(may_share) for _, may_share in parts]
    return [size and size * total / sum(sizes) for size in sizes]
