"""What decisions do to a class's results: the marks, the comments, and what still needs a look."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader import marks
from grader.classroom.falls import unseen
from grader.classroom.late_work import counted
from grader.classroom.renames import about_former_ids
from grader.course.decisions import Decision, Decisions, Kind, standing_of, work_of
from grader.course.quoting import listed
from grader.course.values import parse_adjustment, parse_points
from grader.errors import InputError
from grader.results import Results, RubricItem, StudentResult, exact, legible, mark
from grader.text import one_line

LONGEST_TEXT = 20_000


class OvertakenError(InputError):
    """Someone else decided the same thing first."""


@dataclass(frozen=True)
class Sight:
    """What a person had before them as they decided. The records may have moved on since."""

    latest: int  # the number of the last decision that had been made
    works: Mapping[str, str]  # by id, as `work_of` gives it
    reasons: Collection[str] = ()  # for review. "Seen" and a score answer no others

    def of(self, student: StudentResult) -> StudentResult:
        seen = replace(student, review=tuple(each for each in student.review if each in self.reasons))
        work = self.works.get(student.id)
        if work is None or work == (work_of(student) or ""):
            return seen
        return StudentResult(student.id, commit=work, status="graded" if work else "unreachable")

    def require_latest(self, meant: Decision, standing: Sequence[Decision]) -> None:
        for other in standing:
            if other.subject == meant.subject and other.number > self.latest:
                by = f" by {other.made.by}" if other.made else ""
                words = f' ("{one_line(other.text)}")' if other.text else ""
                raise OvertakenError(
                    f"{one_line(other.student)}: the {describe(other)}{words} was decided{by} since this "
                    "page was shown. Nothing was changed."
                )


def decided(results: Results, decisions: Decisions) -> Results:
    """Whatever decisions the results had, they now have these."""
    everyones = decisions.by_student()

    def in_force(student: StudentResult) -> list[Decision]:
        return [each for each in everyones[student.id] if not each.undone]

    students = {each.id: counted(each, in_force(each), results.rubric) for each in results.students}
    former = [counted(each, in_force(each), _rubric_of(each)) for each in results.former_students]

    def explained(student: StudentResult) -> StudentResult:
        standing, ids = standing_of(in_force(student)), (student.id, *student.former_ids)
        doubts = [
            *_doubts(student, standing),
            *_about_teammates(
                student, standing, [students[id] for id in student.teammates if id in students]
            ),
            *about_former_ids(student, everyones),
        ]
        answered = {
            reason for each in standing if each.commit in (work_of(student), None) for reason in each.reasons
        }
        review = (
            *unseen([each for each in decisions.falls if each.student in ids], in_force(student)),
            *(reason for reason in (*student.review, *doubts) if reason not in answered),
            *_too_high(student, standing),  # it has to be changed, and not merely seen
        )
        student = student if review == student.review else marks.restorable(student)
        return replace(student, review=tuple(dict.fromkeys(review)), comments=_comments(standing))

    return replace(
        results,
        students=tuple(map(explained, students.values())),
        former_students=tuple(map(explained, former)),
        last_decision=decisions.latest if decisions.decisions or decisions.falls else None,
    )


def _rubric_of(student: StudentResult) -> list[RubricItem]:
    """Those who have left keep the rubric that they were marked by."""
    return [RubricItem(item.id, item.max_points, item.title) for item in student.rubric]


def _comments(standing: Sequence[Decision]) -> tuple[str, ...]:
    comments = sorted(
        (each for each in standing if each.kind == "comment"),
        key=lambda each: (each.file or "", each.line or 0),
    )
    texts = (f"{each.file}, line {each.line}: {each.text}" if each.file else each.text for each in comments)
    return tuple(dict.fromkeys(texts))


def _doubts(student: StudentResult, standing: Sequence[Decision]) -> Iterator[str]:
    work, rival = work_of(student), student.rival and work_of(student.rival.result)
    for decision in standing:
        is_about_work = decision.kind not in ("seen", "setting", "note")
        if decision.points is not None and marks.most_for(decision, student) is None:
            yield f"The {describe(decision)} does not count: the result has no {decision.key} now."
        elif is_about_work and work and rival and decision.commit == rival:
            yield f"The {describe(decision)} was decided on {rival[:7]}. Now {work[:7]} earns more."
        elif is_about_work and work and decision.commit not in (work, None):
            then = f"on {decision.commit[:7]}" if decision.commit else "before any work was reached"
            yield f"The work has changed since the {describe(decision)}, decided {then}. It still counts."
        most = scale_of(decision, student)
        if most is not None and _is_rescaled(decision, most) and legible(decision.points or 0) <= most:
            scales = f"out of {decision.out_of}, and the maximum is now {most}"
            yield f"The {describe(decision)} was given {scales}. It still counts as it is."


def _is_rescaled(decision: Decision, most: float) -> bool:
    return decision.out_of not in (None, most, mark(most))


def _about_teammates(
    student: StudentResult, standing: Sequence[Decision], teammates: Sequence[StudentResult]
) -> Iterator[str]:
    if standing and (others := [each.id for each in teammates if each.earned != student.earned]):
        yield f"The same work earns other points for {listed(others)}. Give the team's points again."


def _too_high(student: StudentResult, standing: Sequence[Decision]) -> Iterator[str]:
    for decision in standing:
        most = None if decision.points is None else marks.most_for(decision, student)
        if most is not None and abs(legible(decision.points or 0)) > most:
            yield f"The {describe(decision)} is above the maximum, which is now {most}. Decide it again."


def scale_of(decision: Decision, student: StudentResult) -> float | None:
    """What its points are out of. An adjustment is out of nothing."""
    return marks.most_for(decision, student) if decision.kind in ("rubric", "check", "score") else None


def describe(decision: Decision) -> str:
    """Without a note's or a comment's words."""
    match decision.kind:
        case "rubric" | "check":
            return f"mark of {legible(decision.points or 0)} for {decision.key}"
        case "adjust":
            return f"adjustment of {decision.points:+}"
        case "score":
            return f"score of {decision.points}"
        case "setting":
            return f"setting {decision.key} = {decision.value}"
        case "comment" if decision.file:
            return f"comment on {decision.file}, line {decision.line}"
        case kind:
            return kind


def read_points(kind: Kind, typed: str) -> float:
    """Raises ValueError with the cause."""
    return exact((parse_adjustment if kind == "adjust" else parse_points)(typed.strip()))


def require_valid(decision: Decision, student: StudentResult) -> None:
    if problem := _problem(decision, student):
        raise InputError(f"{one_line(student.id)}: {problem}. Nothing was changed.")


def _problem(decision: Decision, student: StudentResult) -> str | None:
    if decision.kind in ("comment", "note") and not decision.text.strip():
        return f"the {decision.kind} is empty"
    if len(decision.text) > LONGEST_TEXT:
        return f"a text can have at most {LONGEST_TEXT:,} characters"
    if (decision.file or decision.line) and not (decision.file and (decision.line or 0) >= 1):
        return "a comment on code needs a file and a line, counted from 1"
    if decision.key and decision.kind not in ("rubric", "check", "setting"):
        return f"a decision of the kind {decision.kind} has no key"
    if decision.points is None:
        return None
    if decision.kind == "check" and marks.is_zero_for_its_place(student):
        return "a misplaced program's checks count for nothing here. Give an adjustment or a score"
    most = marks.most_for(decision, student)
    if most is None:
        what, parts = (
            ("check", student.checks) if decision.kind == "check" else ("rubric item", student.rubric)
        )
        advice = f"There are only {listed(part.id for part in parts)}" if parts else "They have none"
        return f'there is no {what} "{one_line(decision.key)}". {advice}'
    least = -most if decision.kind == "adjust" else 0
    if not least <= legible(decision.points) <= most:
        return f"the {describe(decision)} is out of range. It must be from {least} to {most}"
    return None
