"""Joining this run's findings with the earlier ones, so that no mark is lost."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.classroom.team_grader import Graded
from grader.course.roster import Student
from grader.marks.former_ids import with_former_ids
from grader.marks.late_work import ranked
from grader.model.findings import NOT_GRADED_YET, Findings
from grader.model.points import shown
from grader.model.register import Entry, Register, Scheme, Submission
from grader.reasons import Reason, reason
from grader.repos.address import redact

# Like an unreachable repository, these say nothing about the work that was graded before.
_OUT_OF_REACH = ("emptied", "damaged", "snapshot-damaged", "shallow", "no-default-branch", "not-in-download")


def merge(
    scheme: Scheme, roster: Sequence[Student], graded: Mapping[str, Graded], previous: Register | None
) -> tuple[list[Entry], list[Entry]]:
    """The roster's students, and those who have left it."""
    earlier = dict(previous.everyone) if previous else {}
    students = []
    for student in roster:
        old, new = earlier.pop(student.id, None), graded.get(student.id)
        entry = _newer(new, old) if new and old else new.entry if new else old or _not_yet(scheme, student)
        students.append(
            replace(entry, name=student.name, former_ids=old.former_ids if old else (), rubric=None)
        )
    if previous is None:
        return students, []
    former = [
        replace(each, rubric=previous.rubric) if each.rubric is None else each
        for each in earlier.values()
        if was_graded(each)
    ]
    return with_former_ids(students, former, {each.id for each in previous.students}), former


def was_graded(entry: Entry) -> bool:
    obstacle = entry.submissions[0].findings.obstacle
    return obstacle is None or obstacle.cause != NOT_GRADED_YET


def _not_yet(scheme: Scheme, student: Student) -> Entry:
    findings = Findings.stopped_by("needs-review", NOT_GRADED_YET, reason("class.not-graded-yet"))
    return Entry(student.id, (Submission(findings, scheme),), repo=redact(student.repo))


def _newer(graded: Graded, old: Entry) -> Entry:
    new, before, now = graded.entry, ranked(old)[0], ranked(graded.entry)[0]
    findings = now.submission.findings
    if before.is_known and (obstacle := findings.obstacle):
        had_work = before.submission.findings.status != "no-submission"
        is_lost = had_work and graded.work_is_gone and obstacle.status == "no-submission"
        if is_lost or obstacle.status in ("unreachable", "grader-error") or obstacle.cause in _OUT_OF_REACH:
            # The count makes each outage a new reason, which an earlier "seen" does not answer.
            outages = old.outages + (not old.about_last_run)
            stands = Reason("class.earlier-result-stands", {"why": obstacle.reason, "outage": outages})
            reasons = stands, *findings.review, *now.submission.doubts
            return replace(old, outages=outages, about_last_run=reasons)
    new = replace(new, outages=old.outages)
    if now.submission.content_id == before.submission.content_id:
        new = replace(new, about_copying=old.about_copying)  # until the class has been compared again
    score = old.earlier_score if before.score is None else shown(before.score, before.most)
    return new if now.is_settled else replace(new, earlier_score=score)
