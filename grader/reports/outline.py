"""What a student's report explains, in what order, with nothing said twice."""

from collections import defaultdict
from dataclasses import dataclass, replace

from grader.results import CheckResult, Figure, StudentResult


@dataclass(frozen=True)
class Explanation:
    check: CheckResult  # without the evidence that an earlier one shows
    shown_earlier: tuple[tuple[str, str], ...] = ()  # what was left out, and that earlier check's id

    @property
    def pointers(self) -> list[str]:
        return [f"See the {what} under {earlier}, above." for what, earlier in self.shown_earlier]


def explanations(result: StudentResult) -> list[Explanation]:
    """The failures, then any other check that has evidence to show."""
    others = [check for check in result.checks if check.status != "fail" and has_evidence(check)]
    shown_under: dict[str | Figure, str] = {}
    explained = []
    for check in (*result.failures, *others):
        rest, earlier = check, []
        if check.detail and shown_under.setdefault(check.detail, check.id) != check.id:
            rest = replace(rest, detail="")
            earlier.append(("details", shown_under[check.detail]))
        if check.figure and shown_under.setdefault(check.figure, check.id) != check.id:
            rest = replace(rest, figure=None)
            earlier.append(("drawing", shown_under[check.figure]))
        explained.append(Explanation(rest, tuple(earlier)))
    return explained


def has_evidence(check: CheckResult) -> bool:
    return check.status == "fail" or bool(check.detail or check.figure)


def remark(check: CheckResult) -> str:
    """A message that belongs beside the check in the list, because no other place shows it."""
    return "" if has_evidence(check) or check.status == "skip" else check.message


def skipped(result: StudentResult) -> dict[str, list[str]]:
    """The ids of the skipped checks, by the reason that they share."""
    reasons = defaultdict(list)
    for check in result.checks:
        if check.status == "skip" and check.message and not has_evidence(check):
            reasons[check.message].append(check.id)
    return reasons


def sample(result: StudentResult) -> Figure | None:
    """The picture of the student's output, unless a check shows that very one."""
    return None if any(check.figure == result.figure for check in result.checks) else result.figure
