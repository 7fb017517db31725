"""What a student's report explains, in what order, with nothing said twice."""

from collections import defaultdict
from dataclasses import dataclass

from msgspec.structs import replace

from grader.model.checks import LOCATION
from grader.model.findings import Figure
from grader.model.points import exact
from grader.model.results import CheckResult, StudentResult
from grader.reasons import say
from grader.reports.wording import outcome, points


@dataclass(frozen=True)
class Explanation:
    check: CheckResult  # without the evidence that an earlier one shows
    shown_earlier: tuple[tuple[str, str], ...] = ()  # what was left out, and that earlier check's id

    also: tuple[str, ...] = ()  # the other checks that this fault fails

    @property
    def pointers(self) -> list[str]:
        earlier = [say(f"feedback.see-{what}", check=check) for what, check in self.shown_earlier]
        return [*filter(None, [self.also_fails]), *earlier]

    @property
    def also_fails(self) -> str:
        return say("feedback.also-fails", checks=self.also) if self.also else ""


def faults(result: StudentResult) -> list[CheckResult]:
    """One failed check for each fault, the one that cost most first."""
    costs = _costs(result)
    return sorted(
        (check for check in result.failures if not check.same_as), key=lambda check: -costs[check.id]
    )


def _costs(result: StudentResult) -> dict[str, float]:
    """Points that were lost with no failure of their own are put down to the program's first failure."""
    first = next((check.same_as or check.id for check in result.failures if check.id != LOCATION), "")
    costs: dict[str, float] = defaultdict(float)
    for check in result.checks:
        culprit = (check.same_as or check.id) if check.status == "fail" else first
        costs[culprit] += check.max_points - check.points - check.unjudged
    return defaultdict(float, {culprit: exact(cost) for culprit, cost in costs.items()})


def counts_as_failed(check: CheckResult, result: StudentResult) -> bool:
    """A program in the wrong place has failed nothing, unless that costs it points."""
    return outcome(check) == "fail" or (outcome(check) == "note" and result.is_zero_for_its_place)


def in_brief(result: StudentResult, *, with_causes: bool = False) -> str:
    """Where the points went, for a row of a table."""
    parts = {
        check.id: named_with_cause(check) if with_causes else check.id
        for check in faults(result)
        if counts_as_failed(check, result)
    }
    if _costs(result).get(""):
        parts[""] = "(checks skipped or partly earned)"
    costs = _costs(result)
    return ", ".join(parts[each] for each in sorted(parts, key=lambda each: -costs[each]))


def named_with_cause(check: CheckResult) -> str:
    return f"{check.id} ({check.cause})" if check.cause not in (None, check.id) else check.id


def where_to_start(result: StudentResult) -> str:
    """What cost most, where the list of checks does not make that plain."""
    short = [check for check in result.checks if check.points + check.unjudged < check.max_points]
    if len(short) < 2 or result.accepted_fix:
        return ""
    culprit, cost = max(_costs(result).items(), key=lambda item: item[1])
    if not culprit:
        return max(
            (check for check in short if check.status != "fail"), key=lambda check: check.max_points
        ).message
    start = say("feedback.start-with", check=culprit, cost=points(cost), most=points(result.max_score))
    own = next((exact(each.max_points - each.points) for each in short if each.id == culprit), 0)
    if own == cost:
        return start
    return f"{start} {say('feedback.cost-in-parts', own=points(own), others=points(cost - own))}"


def explanations(result: StudentResult) -> list[Explanation]:
    """The faults, then what waits for a person, then any other check that has evidence to show."""
    others = [check for check in result.checks if check.status != "fail" and has_evidence(check)]
    others.sort(key=lambda check: not check.unjudged)
    shown_under: dict[str | Figure, str] = {}
    explained = []
    for check in (*faults(result), *others):
        rest, earlier = check, []
        if check.detail and shown_under.setdefault(check.detail, check.id) != check.id:
            rest = replace(rest, detail="")
            earlier.append(("details", shown_under[check.detail]))
        if check.figure and shown_under.setdefault(check.figure, check.id) != check.id:
            rest = replace(rest, figure=None)
            earlier.append(("drawing", shown_under[check.figure]))
        also = tuple(other.id for other in result.checks if other.same_as == check.id)
        explained.append(Explanation(rest, tuple(earlier), also))
    return explained


def has_evidence(check: CheckResult) -> bool:
    return check.status == "fail" or bool(check.cause or check.detail or check.figure)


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
