"""What a new decision must satisfy before it is recorded."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from grader.course.values import parse_adjustment, parse_points
from grader.errors import InputError
from grader.marks.arithmetic import Mark
from grader.marks.fixes import problem_with_fix
from grader.model.decisions import Decision, Kind, describe
from grader.model.points import exact, legible
from grader.text import listed, one_line

LONGEST_TEXT = 20_000


class OvertakenError(InputError):
    """Someone else decided the same thing first."""


@dataclass(frozen=True)
class Sight:
    """What a person had before them as they decided. The records may have moved on since."""

    latest: int  # the number of the last decision that had been made
    works: Mapping[str, str]  # by id, the commit or folder that was shown
    reasons: Collection[str] = ()  # the keys of those for review. "Seen" and a score answer no others

    def require_latest(self, meant: Decision, standing: Sequence[Decision]) -> None:
        for other in standing:
            if other.subject == meant.subject and other.number > self.latest:
                by = f" by {other.made.by}" if other.made else ""
                words = f' ("{one_line(other.text)}")' if other.text else ""
                raise OvertakenError(
                    f"{one_line(other.student)}: the {describe(other)}{words} was decided{by} since this "
                    "page was shown. Nothing was changed."
                )


def read_points(kind: Kind, typed: str) -> float:
    """Raises ValueError with the cause."""
    return exact((parse_adjustment if kind == "adjust" else parse_points)(typed.strip()))


def require_valid(decision: Decision, student_id: str, mark: Mark) -> None:
    if problem := _problem(decision) or _problem_with_points(decision, mark):
        raise InputError(f"{one_line(student_id)}: {problem}. Nothing was changed.")


def _problem(decision: Decision) -> str | None:
    if decision.kind in ("comment", "note") and not decision.text.strip():
        return f"the {decision.kind} is empty"
    if len(decision.text) > LONGEST_TEXT:
        return f"a text can have at most {LONGEST_TEXT:,} characters"
    if (decision.file or decision.line) and not (decision.file and (decision.line or 0) >= 1):
        return "a comment on code needs a file and a line, counted from 1"
    if decision.key and decision.kind not in ("rubric", "check", "setting"):
        return f"a decision of the kind {decision.kind} has no key"
    return None


def _problem_with_points(decision: Decision, mark: Mark) -> str | None:
    if decision.points is None:
        return None
    if decision.kind == "check" and mark.is_zero_for_its_place:
        return "a misplaced program's checks count for nothing here. Give an adjustment or a score"
    if decision.kind == "fix":
        return problem_with_fix(decision.points, mark)
    most = mark.most_for(decision.kind, decision.key)
    if most is None:
        what, parts = ("check", mark.checks) if decision.kind == "check" else ("rubric item", mark.rubric)
        advice = f"There are only {listed(parts)}" if parts else "They have none"
        return f'there is no {what} "{one_line(decision.key)}". {advice}'
    least = -most if decision.kind == "adjust" else 0
    if not least <= legible(decision.points) <= most:
        return f"the {describe(decision)} is out of range. It must be from {least} to {most}"
    return None
