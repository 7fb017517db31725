"""Marks that fell, though neither the student's new work nor the instructor's own change explains it.

A fall is kept with the decisions, and is listed until a person has seen it or the mark is back.
"""

from collections.abc import Iterator, Sequence

from grader import marks
from grader.classroom.late_work import attempts
from grader.course.decisions import Decision, Decisions, Fall, FallCause
from grader.results import StudentResult, exact, shown

_WHY: dict[FallCause, str] = {
    "work-gone": "That commit is no longer in the branch's history.",
    "same-files-later": "A later commit with the same files has a higher late penalty.",
    "judged-otherwise": "The files are the same, so the grader, this machine or chance made the difference.",
    "unknown": "The work that earned it is not known any more.",
}


def note_fall(log: Decisions, old: StudentResult, new: StudentResult, *, work_is_gone: bool) -> None:
    """Compares two runs' results for one student. Falls that `new` makes good are dropped."""
    before, after = _secured(old), _secured(new)
    if after > before:
        log.falls = [each for each in log.falls if each.student != new.id or each.share > after]
    if cause := _cause(old, new, work_is_gone):
        most = marks.without_decisions(old).max_score
        fall = Fall(new.id, cause, shown(before * most, most), most, before, old.commit, log.latest)
        if fall not in log.falls:  # a run that was killed may have noted it
            log.falls.append(fall)


def unseen(falls: Sequence[Fall], in_force: Sequence[Decision]) -> Iterator[str]:
    """The reasons to list. Once seen, a fall stays seen whatever is pushed later."""
    for fall in falls:
        source = f"commit {fall.commit[:7]}" if fall.commit else "an earlier run"
        reason = f"The mark fell from the {fall.earned} of {fall.out_of} of {source}. {_WHY[fall.cause]}"
        if not any(reason in each.reasons and each.number > fall.after_decision for each in in_force):
            yield reason


def _secured(result: StudentResult) -> float:
    """The share of the checks' points that was certain, or else the one that the student last had."""
    commits = attempts(result)
    earlier = exact((result.earlier_score or 0) / (commits[0].max_score or 1))
    return max(earlier, *((marks.bounds(each) or (0, 0))[0] for each in commits))


def _cause(old: StudentResult, new: StudentResult, work_is_gone: bool) -> FallCause | None:
    before, now = marks.without_decisions(old), attempts(new)
    reach = [marks.bounds(each) for each in now]
    if None in reach:
        return None  # no mark at all, which is listed, and `earlier_score` remembers the old one
    is_lower = max(each[1] for each in reach if each) < _secured(old)
    is_later = min(each.late_share for each in now) > before.late_share  # which costs rubric points too
    if work_is_gone and (is_lower or is_later):
        return "work-gone"
    if not is_lower:
        return None
    if not before.checks:
        return "unknown"
    same = next((each for each in now if _same_files(before, each)), None)
    if same is None:
        return None
    if same.commit != before.commit and same.late_share > before.late_share:
        return "same-files-later"
    return "judged-otherwise" if _lost_a_check(before, same) and not _was_changed(before, same) else None


def _same_files(before: StudentResult, now: StudentResult) -> bool:
    return before.content_id == now.content_id if before.content_id else before.commit == now.commit


def _lost_a_check(before: StudentResult, now: StudentResult) -> bool:
    """New weights alone never do this."""
    if before.earlier_score is not None or not now.checks:
        return True
    earned = {check.id: check.points / check.max_points for check in before.checks if check.max_points}
    return any(
        exact((check.points + check.unjudged) / check.max_points) < exact(earned.get(check.id, 1))
        for check in now.checks
        if check.max_points
    )


def _was_changed(before: StudentResult, now: StudentResult) -> bool:
    """The instructor changed the assignment or its settings, and nothing else can be the reason."""
    old, new = before.graded_by, now.graded_by
    return bool(old and new and old.machine == new.machine and old.plan != new.plan)
