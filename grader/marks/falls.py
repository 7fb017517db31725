"""Marks that fell, though neither the student's new work nor the instructor's own change explains it.

A fall is kept with the decisions, and is listed until a person has seen it or the mark is back.
"""

from grader.marks.arithmetic import Mark
from grader.marks.late_work import ranked
from grader.model.decisions import Decisions, Fall, FallCause
from grader.model.points import exact, rounded, shown
from grader.model.register import Entry, Submission
from grader.reasons import Reason, reason


def note_fall(log: Decisions, old: Entry, new: Entry, *, work_is_gone: bool) -> None:
    """Compares two runs' findings for one student. Falls that `new` makes good are dropped."""
    old_marks, new_marks = ranked(old), ranked(new)
    before, after = _secured(old, old_marks), _secured(new, new_marks)
    if after > before:
        log.falls = [each for each in log.falls if each.student != new.id or each.share > after]
    mark = old_marks[0]
    if cause := _cause(old, new, mark, new_marks, secured=before, work_is_gone=work_is_gone):
        earned, commit = shown(before * mark.most, mark.most), mark.submission.commit
        fall = Fall(new.id, cause, earned, rounded(mark.most), before, commit, log.latest)
        if fall not in log.falls:  # a run that was killed may have noted it
            log.falls.append(fall)


def reason_for(fall: Fall) -> Reason:
    why = Reason(f"fall.{fall.cause}")
    if fall.commit is None:
        return reason("fall.from-earlier-run", earned=fall.earned, out_of=fall.out_of, why=why)
    return reason("fall.from-commit", earned=fall.earned, out_of=fall.out_of, commit=fall.commit[:7], why=why)


def _secured(entry: Entry, marks: list[Mark]) -> float:
    """The share of the checks' points that was certain. With no mark just now, the last one counts."""
    earlier = exact((entry.earlier_score or 0) / marks[0].most)
    return max(earlier, *(mark.bounds[0] for mark in marks))


def _cause(
    old: Entry, new: Entry, before: Mark, now: list[Mark], *, secured: float, work_is_gone: bool
) -> FallCause | None:
    if not now[0].is_known:
        return None  # no mark at all, which is listed, and `earlier_score` remembers the old one
    is_lower = max(mark.bounds[1] for mark in now) < secured
    # A penalty costs the rubric's points too, so losing the commit on time is a fall by itself.
    is_later = new.submissions[0].late_share > old.submissions[0].late_share
    if work_is_gone and (is_lower or is_later):
        return "work-gone"
    if not is_lower:
        return None
    if not before.checks:
        return "unknown"
    then = before.submission
    same = next((mark for mark in now if _same_files(then, mark.submission)), None)
    if same is None:
        return None
    if same.submission.commit != then.commit and same.submission.late_share > then.late_share:
        return "same-files-later"
    is_judged_lower = old.earlier_score is not None or _lost_a_check(before, same)
    return "judged-otherwise" if is_judged_lower and not _was_changed(then, same.submission) else None


def _same_files(then: Submission, now: Submission) -> bool:
    return then.content_id == now.content_id if then.content_id else then.commit == now.commit


def _lost_a_check(before: Mark, now: Mark) -> bool:
    """New weights alone never do this."""
    shares = {check: part.earned / part.most for check, part in before.checks.items() if part.most}
    return not now.checks or any(
        exact((part.earned + part.waiting) / part.most) < exact(shares.get(check, 1))
        for check, part in now.checks.items()
        if part.most
    )


def _was_changed(then: Submission, now: Submission) -> bool:
    """The instructor changed the assignment or its settings, and nothing else can be the reason."""
    old, new = then.graded_by, now.graded_by
    return bool(old and new and old.machine == new.machine and old.plan != new.plan)
