"""Turning the rows of an overrides file into decisions."""

from collections.abc import Iterator, Mapping

from grader.classroom.records import Records
from grader.course.roster import Roster
from grader.errors import InputError
from grader.marks.arithmetic import maximum
from grader.marks.review import Assessor
from grader.model.decisions import Decision, Decisions, stamp
from grader.model.register import Register
from grader.model.results import Override
from grader.plan.plan import Plan
from grader.reasons import key_of
from grader.text import listed, one_line


def check_overrides(
    plan: Plan, overrides: Mapping[str, Override], roster: Roster, records: Records
) -> Iterator[str]:
    """Raises if a new row cannot be used. Gives notices for the instructor."""
    path, decisions, previous = plan.settings.overrides, records.decisions, records.register
    ids = {student.id for student in roster.students} | {each.student for each in decisions.decisions}
    ids |= previous.everyone.keys() if previous else set()
    most = maximum(plan.points, plan.settings.rubric)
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
    register: Register,
    previous: Register | None,
    plan: Plan,
) -> None:
    """The file speaks for the students in the roster, and never takes back a score from `grade mark`."""
    private, earlier = _are_private(decisions, plan.settings.show_reasons), _from_files(decisions)
    most, now = maximum(plan.points, plan.settings.rubric), stamp()
    roster = {each.id for each in register.students}
    if overrides is not None:
        scores = {student: override.score for student, override in overrides.items()}
        gone = {
            id
            for id, old in earlier.items()
            if old.points != scores.get(id) and (id in roster or id in scores)
        }
        decisions.undo(lambda each: each.from_overrides and each.student in gone, now)
        assessor, read = Assessor(register, decisions), previous and Assessor(previous, decisions)
        for student, score in scores.items():
            if student in register.everyone and (student in gone or student not in earlier):
                # It answers only the reasons for review that its author could have read.
                old = previous and previous.everyone.get(student)
                decision = Decision(
                    kind="score",
                    student=student,
                    points=score,
                    out_of=most,
                    from_overrides=True,
                    commit=assessor.of(register.everyone[student]).mark.submission.work,
                    reasons=tuple(map(key_of, read.of(old).review)) if read and old else (),
                )
                decisions.add([decision], now)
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
