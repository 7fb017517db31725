"""The last step: findings and a mark become a result, in sentences, for one audience."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace

from grader.marks.arithmetic import Mark, Part, mark_of
from grader.marks.review import Assessment, Assessor, doubts, undecided
from grader.model.decisions import Decision, Decisions
from grader.model.findings import Evidence, Finding
from grader.model.points import exact, rounded, shown
from grader.model.register import Entry, Register, Submission
from grader.model.results import Automatic, CheckResult, Override, Results, RubricResult, StudentResult
from grader.reasons import Audience, Reason, Words, has_code, hint, joined, key_of, reason, sentence
from grader.text.long_text import shortened


def class_results(register: Register, log: Decisions) -> Results:
    assessor = Assessor(register, log)
    return Results(
        register.assignment,
        register.sandbox,
        register.settings,
        tuple(student_result(assessor.of(entry)) for entry in register.students),
        tuple(student_result(assessor.of(entry)) for entry in register.former_students),
        register.rubric,
        register.class_settings,
        log.number_for_reports,
        log.undone,
    )


def lone_result(submission: Submission) -> StudentResult:
    """Outside a class, as for `grade check`, where nobody has decided anything."""
    return student_result(undecided(Entry("", (submission,)), submission.commit))


def student_result(assessment: Assessment, audience: Audience = "student") -> StudentResult:
    """`audience` is that of the checks. The reasons for review are always for staff alone."""
    result = _result(assessment, audience)
    as_graded = undecided(assessment.entry, assessment.mark.submission.commit)
    if not assessment.decisions and not assessment.rubric and assessment.review == as_graded.review:
        return result
    found = _result(as_graded, audience)
    decided = tuple(check for check in found.checks if assessment.mark.checks[check.id].is_decided)
    automatic = Automatic(**{field.name: getattr(found, field.name) for field in fields(Automatic)})
    return replace(result, automatic=replace(automatic, checks=decided))


def _result(assessment: Assessment, audience: Audience) -> StudentResult:
    entry, mark, submission = assessment.entry, assessment.mark, assessment.mark.submission
    findings, automatic, score = submission.findings, mark_of(submission), mark.score
    checks = tuple(check_result(each, mark.checks[each.check], audience) for each in findings.checks)
    status, cause, message = _status(mark)
    private = mark.override.text if mark.override and mark.override.private else ""
    public = mark.override.text if mark.override and not mark.override.private else ""
    return StudentResult(
        id=entry.id,
        name=entry.name,
        repo=entry.repo,
        team=entry.team,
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
        figure=findings.figure,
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
        comments=tuple(dict.fromkeys(map(sentence, _comments(assessment.decisions)))),
        review=tuple(sentence(each, "staff") for each in assessment.review),
        review_keys=tuple(map(key_of, assessment.review)),
    )


def _status(mark: Mark) -> tuple[str, str | None, Words]:
    """The status, its cause and the reason."""
    findings = mark.submission.findings
    if obstacle := findings.obstacle:
        return obstacle.status, obstacle.cause, joined(obstacle.reason, *mark.submission.doubts)
    if mark.checks_wait:
        if asked := next((each for each in findings.checks if each.verdict == "skip" and each.cause), None):
            return "needs-review", asked.cause, _for_students(asked).reason
        waiting = tuple(check for check, part in mark.checks.items() if part.waiting)
        return "needs-review", "unjudged", reason("mark.not-judged", checks=waiting)
    if items := tuple(item for item, part in mark.rubric.items() if part.waiting):
        return "needs-review", "rubric", reason("mark.rubric-open", items=items)
    return "graded", "misplaced" if mark.is_zero_for_its_place else None, ""


def _for_students(finding: Finding) -> Finding:
    """The one rule about hidden cases: a student is told the kind of failure, and nothing from the run."""
    if not finding.is_hidden:
        return finding
    code = f"hidden.{finding.cause}"
    what = Reason(code if has_code(code) and code != "hidden.case" else "hidden.other")
    return replace(finding, reason=reason("hidden.case", what=what), hint="", evidence=Evidence())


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
        title=finding.title,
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
        figure=evidence.figure,
    )
    if not part.is_decided:
        return result
    # Only the reason for a failure still holds. Any other was about a verdict that staff have replaced.
    message = result.message if finding.cause else ""
    return replace(
        result, status="pass" if part.earned >= part.most else "fail", decided=True, message=message
    )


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


def _comments(standing: Sequence[Decision]) -> Iterator[Words]:
    comments = (each for each in standing if each.kind == "comment")
    for each in sorted(comments, key=lambda each: (each.file or "", each.line or 0)):
        yield (
            reason("mark.comment-on-line", file=each.file, line=each.line, text=each.text)
            if each.file
            else each.text
        )
