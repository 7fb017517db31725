"""What a student's report explains, in what order, with nothing said twice."""

from collections import defaultdict
from dataclasses import dataclass, replace

from grader.results import CheckResult, Figure, StudentResult


@dataclass(frozen=True)
class Explanation:
    check: CheckResult  # without the evidence that an earlier one shows
    detail_under: CheckResult | None = None  # the earlier one
    figure_under: CheckResult | None = None

    @property
    def pointers(self) -> list[str]:
        shown = (("details are", self.detail_under), ("drawing is", self.figure_under))
        return [f"The {what} the same as under {check.id}, above." for what, check in shown if check]


def explanations(result: StudentResult) -> list[Explanation]:
    """The failures, then any other check that has evidence to show."""
    others = [check for check in result.checks if check.status != "fail" and has_evidence(check)]
    details: dict[str, CheckResult] = {}
    figures: dict[Figure, CheckResult] = {}
    explained = []
    for check in (*result.failures, *others):
        detail_under = details.get(check.detail)
        figure_under = figures.get(check.figure) if check.figure else None
        if check.detail:
            details.setdefault(check.detail, check)
        if check.figure:
            figures.setdefault(check.figure, check)
        rest = replace(
            check, detail="" if detail_under else check.detail, figure=None if figure_under else check.figure
        )
        explained.append(Explanation(rest, detail_under, figure_under))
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
