"""Turning the rows of an overrides file into decisions."""

from collections.abc import Collection, Iterator, Mapping

from grader import marks
from grader.classroom.records import Records
from grader.course.decisions import Decision, Decisions, stamp
from grader.course.quoting import listed
from grader.course.roster import Roster
from grader.errors import InputError
from grader.judge.plan import Plan
from grader.results import Override, StudentResult
from grader.text import one_line


def check_overrides(
    plan: Plan, overrides: Mapping[str, Override], roster: Roster, records: Records
) -> Iterator[str]:
    """Raises if a new row cannot be used. Gives notices for the instructor."""
    path, decisions, previous = plan.settings.overrides, records.decisions, records.results
    ids = {student.id for student in roster.students} | {each.student for each in decisions.decisions}
    ids |= {each.id for each in previous.former_students + previous.students} if previous else set()
    most = marks.maximum(plan.points, plan.settings.rubric)
    earlier, standing, outranked = _from_files(decisions), decisions.standing(), []
    for student_id, override in overrides.items():
        place, old = f"{path}: {one_line(student_id)}", earlier.get(student_id)
        if student_id not in ids:
            raise InputError(f"{place} is not in the roster.")
        if old is None or old.points != override.score:
            if override.score > most:
                raise InputError(f"{place} is given {override.score:g}, but the maximum is {most:g}.")
        elif old not in standing[student_id]:
            outranked.append(one_line(student_id))
    if outranked:
        yield f"{path}: a later score from `grade mark` counts instead for {listed(outranked)}."
    if any(override.reason for override in overrides.values()):
        if _are_private(decisions, plan.settings.show_reasons):
            yield f"Students do not see the reasons in {path}. --show-reasons shows each their own."
        else:
            yield f"Students see their own reasons from {path}. --hide-reasons keeps them private."


def take_overrides(
    decisions: Decisions,
    overrides: Mapping[str, Override] | None,
    students: Mapping[str, StudentResult],
    roster: Collection[str],
    plan: Plan,
) -> None:
    """The file speaks for the students in the roster, and never takes back a score from `grade mark`."""
    private, earlier = _are_private(decisions, plan.settings.show_reasons), _from_files(decisions)
    most, now = marks.maximum(plan.points, plan.settings.rubric), stamp()
    if overrides is not None:
        scores = {student: override.score for student, override in overrides.items()}
        gone = {
            id
            for id, old in earlier.items()
            if old.points != scores.get(id) and (id in roster or id in scores)
        }
        decisions.undo(lambda each: each.from_overrides and each.student in gone, now)
        for student_id, override in overrides.items():
            if student_id in students and (student_id in gone or student_id not in earlier):
                decision = Decision(kind="score", points=override.score, from_overrides=True)
                decisions.add(decision, [students[student_id]], now, {student_id: most})
    reasons = {student: override.reason for student, override in (overrides or {}).items()}
    decisions.reword_overrides(reasons, private=private)


def _from_files(decisions: Decisions) -> dict[str, Decision]:
    return {each.student: each for each in decisions.decisions if each.from_overrides and not each.undone}


def _are_private(decisions: Decisions, show_reasons: bool | None) -> bool:
    """A run that does not say leaves it as it was, so that a forgotten flag shows nothing."""
    if show_reasons is not None:
        return not show_reasons
    from_files = [each for each in decisions.decisions if each.from_overrides]
    latest = list(_from_files(decisions).values()) or from_files
    return bool(latest) and latest[-1].private
