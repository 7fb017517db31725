"""The last step: findings and a mark become a result, in sentences, for one audience."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from html import escape

from msgspec import structs

from grader.marks.arithmetic import Mark, Part
from grader.marks.review import Assessment, ClassAssessment, doubts, undecided
from grader.model.decisions import Decision
from grader.model.findings import Evidence, Figure, Finding
from grader.model.fixes import ENOUGH_FRESH_CASES, Fix
from grader.model.points import exact, legible, rounded, shown
from grader.model.register import Entry, RubricItem, Submission
from grader.model.results import (
    Automatic,
    CheckResult,
    FixResult,
    Override,
    Results,
    RubricResult,
    StudentResult,
)
from grader.reasons import Audience, Reason, Words, has_code, hint, joined, key_of, reason, sentence
from grader.text.long_text import shortened


def class_results(assessed: ClassAssessment, graded: Mapping[str, StudentResult] | None = None) -> Results:
    """`graded` is by id, as for `student_result`."""
    register, log, known = assessed.register, assessed.log, graded or {}
    students, former = (
        tuple(student_result(each, graded=known.get(each.entry.id)) for each in group)
        for group in (assessed.students, assessed.former_students)
    )
    return Results(
        register.assignment,
        register.sandbox,
        register.settings,
        students,
        former,
        register.rubric,
        register.class_settings,
        log.number_for_reports,
        log.undone,
        register.name,
    )


def lone_result(submission: Submission) -> StudentResult:
    """Outside a class, as for `grade check`, where nobody has decided anything."""
    return student_result(undecided(Entry("", (submission,)), submission.commit))


def graded_result(assessment: Assessment, audience: Audience = "student") -> StudentResult:
    """As the grader left it, without the decisions and the rubric."""
    return _result(assessment.as_graded or assessment, audience, None)


def student_result(
    assessment: Assessment, audience: Audience = "student", graded: StudentResult | None = None
) -> StudentResult:
    """`audience` is that of the checks. The reasons for review are always for staff alone.

    A caller who has the `graded_result` gives it, and its sentences are not made again.
    """
    graded = graded or graded_result(assessment, audience)
    return _result(assessment, audience, graded) if assessment.as_graded else graded


def _result(assessment: Assessment, audience: Audience, graded: StudentResult | None) -> StudentResult:
    entry, mark, submission = assessment.entry, assessment.mark, assessment.mark.submission
    findings, automatic, score = submission.findings, (assessment.as_graded or assessment).mark, mark.score
    known = {each.id: each for each in graded.checks if _shows(each, mark.checks[each.id])} if graded else {}
    checks = tuple(
        known.get(each.check) or check_result(each, mark.checks[each.check], audience)
        for each in findings.checks
    )
    status, cause, message = _status(mark, assessment.rubric)
    private = mark.override.text if mark.override and mark.override.private else ""
    public = mark.override.text if mark.override and not mark.override.private else ""
    return StudentResult(
        id=entry.id,
        name=entry.name,
        repo=entry.repo,
        team=entry.team,
        marker=assessment.marker,
        teammates=entry.teammates,
        former_ids=entry.former_ids,
        own_settings=entry.own_settings,
        provisional=entry.provisional,
        commit=submission.commit,
        content_id=submission.content_id,
        fingerprint=submission.fingerprint,
        program=findings.program,
        reference=findings.reference,
        cases_run=findings.cases_run,
        figure=graded.figure if graded else findings.figure and worded_figure(findings.figure),
        run=findings.run,
        status=status,
        cause=cause,
        message=sentence(message),
        checks=checks,
        rubric=tuple(_rubric(assessment)),
        max_score=rounded(mark.most),
        auto_score=shown(automatic.earned, automatic.most) if automatic.is_settled else None,
        earned=shown(mark.earned, mark.most) if mark.is_known else None,
        unjudged=shown(mark.waiting, mark.most) if mark.is_known else 0,
        late_share=submission.late_share,
        late_penalty=rounded(mark.penalty) if mark.is_settled else 0,
        adjustment=mark.adjustment,
        override=Override(shown(score or 0, mark.most), public) if mark.override else None,
        private_reason=private,
        score=None if score is None else shown(score, mark.most),
        share=None if score is None else 1 if exact(score) == exact(mark.most) else score / mark.most,
        earlier_score=entry.earlier_score,
        notes=tuple(dict.fromkeys(map(sentence, _notes(assessment, automatic)))),
        comments=tuple(dict.fromkeys(map(sentence, _comments(assessment.decisions, submission.work)))),
        review=tuple(sentence(each, "staff") for each in assessment.review),
        review_keys=tuple(map(key_of, assessment.review)),
        automatic=_automatic(graded, mark) if graded else None,
        found_fix=fix_result(submission.fix, mark) if submission.fix else None,
        accepted_fix=_accepted_fix(mark),
    )


def _automatic(graded: StudentResult, mark: Mark) -> Automatic:
    values = {each.name: getattr(graded, each.name) for each in fields(Automatic)}
    values["checks"] = tuple(check for check in graded.checks if mark.checks[check.id].is_decided)
    return Automatic(**values)


def _shows(check: CheckResult, part: Part) -> bool:
    is_same = (check.points, check.max_points, check.unjudged) == (part.earned, part.most, part.waiting)
    return is_same and not (check.decided or part.is_decided)


def fix_result(fix: Fix, mark: Mark) -> FixResult:
    """As it is offered to staff."""
    most, gain = sum(part.most for part in mark.checks.values()), mark.gain_from(fix)
    score = shown(max(sum(part.earned for part in mark.checks.values()) + gain, 0), most)
    proof = "slip.proved" if fix.fresh_cases >= ENOUGH_FRESH_CASES else "slip.too-few-cases"
    return FixResult(
        diff=fix.diff,
        edits=fix.edits,
        score=score,
        max_score=rounded(most),
        gain=legible(gain),
        message=sentence(reason("slip.offered", count=fix.edits, score=score, most=rounded(most))),
        title=fix.title,
        fresh_cases=fix.fresh_cases,
        proof=sentence(
            Reason(proof if fix.fresh_cases else "slip.no-fresh-cases", {"count": fix.fresh_cases})
        ),
    )


def _accepted_fix(mark: Mark) -> FixResult | None:
    if not (mark.accepted and mark.accepted.fix):
        return None
    offer, cost = fix_result(mark.accepted.fix, mark), mark.accepted.points
    if offer.gain < (cost or 0) or not offer.gain:
        return replace(offer, message=sentence(reason("fix.adds-nothing")), cost=cost)
    told = reason("fix.accepted", count=offer.edits, score=offer.score, most=offer.max_score, cost=cost)
    return replace(offer, message=sentence(told), cost=cost)


def _status(mark: Mark, rubric: Sequence[RubricItem]) -> tuple[str, str | None, Words]:
    """The status, its cause and the reason."""
    findings = mark.submission.findings
    if mark.override and findings.status in (None, "needs-review") and not mark.is_settled:
        return "graded", None, ""  # the total stands in for all that waited
    if obstacle := findings.obstacle:
        return obstacle.status, obstacle.cause, joined(obstacle.reason, *mark.submission.doubts)
    if mark.checks_wait:
        if asked := next((each for each in findings.checks if each.verdict == "skip" and each.cause), None):
            return "needs-review", asked.cause, _for_students(asked).reason
        waiting = tuple(check for check, part in mark.checks.items() if part.waiting)
        return "needs-review", "unjudged", reason("mark.not-judged", checks=waiting)
    if items := tuple(item.title or item.id for item in rubric if mark.rubric[item.id].waiting):
        return "needs-review", "rubric", reason("mark.rubric-open", items=items)
    return "graded", "misplaced" if mark.is_zero_for_its_place else None, ""


def _for_students(finding: Finding) -> Finding:
    """The one rule about hidden cases: a student is told the kind of failure, and nothing from the run."""
    if not finding.is_hidden:
        return finding
    code = f"hidden.{finding.cause}"
    what = Reason(code if has_code(code) and code != "hidden.case" else "hidden.other")
    return structs.replace(finding, reason=reason("hidden.case", what=what), hint="", evidence=Evidence())


def check_result(finding: Finding, part: Part, audience: Audience = "student") -> CheckResult:
    """Staff read the student's words too, and beside them a hidden case's run and what it showed."""
    told, run = _for_students(finding), finding.run
    evidence = told.evidence
    is_withheld = run is not None and run.hidden and audience == "student"
    if run and finding.is_hidden and not is_withheld:
        account = "\n".join(sentence(each, "staff") for each in (finding.reason, finding.evidence.detail))
        run = replace(run, account=shortened(account.strip()))
    result = CheckResult(
        id=finding.check,
        key=finding.key,
        title=sentence(finding.title),
        status=finding.verdict,
        points=part.earned,
        max_points=part.most,
        unjudged=part.waiting,
        cause=finding.cause,
        message=sentence(told.reason),
        hint=None if told.hint is None else sentence(told.hint) or hint(told.reason),
        same_as=finding.same_as,
        run=None if is_withheld else run,
        hidden_run=finding.check if is_withheld else None,
        detail=sentence(evidence.detail),
        command=evidence.command,
        input=evidence.input,
        file=evidence.file,
        line=evidence.line,
        figure=evidence.figure and worded_figure(evidence.figure),
    )
    if not part.is_decided:
        return result
    # Only the reason for a failure still holds. Any other was about a verdict that staff have replaced.
    message = result.message if finding.cause else ""
    return structs.replace(
        result, status="pass" if part.earned >= part.most else "fail", decided=True, message=message
    )


def worded_figure(figure: Figure) -> Figure:
    svg, text = figure.svg, figure.text
    for number, label in enumerate(map(sentence, figure.labels)):
        svg, text = svg.replace(Figure.slot(number), escape(label)), text.replace(Figure.slot(number), label)
    return Figure(sentence(figure.caption), svg, text)


def _rubric(assessment: Assessment) -> Iterator[RubricResult]:
    for item in assessment.rubric:
        part = assessment.mark.rubric[item.id]
        yield RubricResult(item.id, item.title, None if part.waiting else part.earned, part.most)


def _notes(assessment: Assessment, automatic: Mark) -> Iterator[Words]:
    submission, rival = automatic.submission, assessment.rival
    yield from submission.remarks
    if automatic.is_zero_for_its_place:
        earned = sum(part.earned for part in automatic.checks.values())
        yield reason("mark.zero-for-its-place", earned=shown(earned, automatic.most))
    yield from submission.findings.remarks
    yield from () if submission.findings.obstacle else doubts(automatic)  # or they are in the message
    if rival and rival.submission is assessment.entry.submissions[-1] and assessment.mark.is_settled:
        points = shown(rival.bounds[1] * rival.most, rival.most)
        yield Reason(
            "mark.late-could-earn-less" if rival.waiting else "mark.late-earns-less", {"points": points}
        )


def _comments(standing: Sequence[Decision], work: str | None) -> Iterator[Words]:
    comments = (each for each in standing if each.kind == "comment")
    for each in sorted(comments, key=lambda each: (each.file or "", each.line or 0)):
        place = {"file": each.file, "line": each.line, "text": each.text}
        if not each.file:
            yield each.text
        elif each.commit and work and each.commit != work:  # the line may be another now
            yield Reason("mark.comment-on-earlier-line", place | {"work": each.commit[:7]})
        else:
            yield Reason("mark.comment-on-line", place)
