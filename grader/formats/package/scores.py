"""From the cases' outcomes to the groups' scores, and those as checks."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean

from grader.api import Case, Check, Failure, Judgement, Pass, Skip, Trial, Words, joined, reason
from grader.errors import InputError
from grader.formats.package.problem import SAMPLE, CaseGroup, Combining, Outcome, ProblemCase

_COMBINE: dict[Combining, Callable[[list[float]], float]] = {
    "sum": math.fsum,
    "avg": fmean,
    "min": min,
    "max": max,
}
_ROUNDING = 1e-9

Scores = Mapping[str, float]  # of the accepted cases, by name


def maximum(member: CaseGroup | ProblemCase) -> float:
    if isinstance(member, ProblemCase):
        return member.worth
    return min(member.most, _reachable(member))


def _reachable(group: CaseGroup) -> float:
    return _COMBINE[group.combining](list(map(maximum, group.members)))


def _subtasks(group: CaseGroup) -> list[CaseGroup]:
    """Its members, if they are groups whose scores simply add up to its own."""
    groups = [member for member in group.members if isinstance(member, CaseGroup)]
    adds_up = group.combining == "sum" and _reachable(group) <= group.most + _ROUNDING
    return groups if adds_up and len(groups) == len(group.members) else []


def parts(group: CaseGroup) -> Iterator[CaseGroup]:
    """The smallest groups whose scores add up to this one's. Each is a check."""
    subtasks = _subtasks(group)
    for subtask in subtasks:
        yield from parts(subtask)
    if not subtasks:
        yield group


def with_families(group: CaseGroup) -> Iterator[ProblemCase]:
    """Its cases. Those that score only together are one family, so after one hang the rest get less time."""
    is_one = group.accepting == "all" or group.combining == "min"
    for member in group.members:
        if isinstance(member, CaseGroup):
            yield from with_families(member)
        else:
            yield replace(member, family=group.name if is_one else member.name)


@dataclass(frozen=True)
class _Result:
    is_accepted: bool
    points: Mapping[str, float]  # by part

    @property
    def score(self) -> float:
        return math.fsum(self.points.values())


def _result(member: CaseGroup | ProblemCase, whole: CaseGroup, scores: Scores) -> _Result:
    if isinstance(member, ProblemCase):
        return _Result(member.name in scores, {member.name: scores.get(member.name, member.reject_score)})
    if not all(_is_passed(needed, whole, scores) for needed in member.needs):
        return _Result(False, {})
    results = []
    for each in member.members:
        results.append(_result(each, whole, scores))
        if member.stops and not results[-1].is_accepted:
            break
    accepted = [result.is_accepted for result in results]
    if not {"all": all(accepted), "any": any(accepted), "always": True}[member.accepting]:
        return _Result(False, {})
    if _subtasks(member):
        return _Result(True, {part: points for result in results for part, points in result.points.items()})
    return _Result(True, {member.name: _COMBINE[member.combining]([result.score for result in results])})


def _is_passed(name: str, whole: CaseGroup, scores: Scores) -> bool:
    """Whether every case of that group is accepted, and of those that it needs in turn."""
    return all(
        all(case.name in scores for case in group.cases())
        and all(_is_passed(needed, whole, scores) for needed in group.needs)
        for group in whole.groups()
        if group.name == name
    )


def checks_for(whole: CaseGroup) -> list[Check]:
    return [_check_for(part, whole) for part in parts(whole)]


def _check_for(part: CaseGroup, whole: CaseGroup) -> Check:
    names = {case.name for case in part.cases()}

    def is_member(case: Case) -> bool:
        return case.name in names

    title = reason("title.samples") if part.name == SAMPLE else reason("title.group", group=part.name)
    judge = partial(_judge, part, whole)
    # A group's score can depend on any other group, secret ones too.
    return Check(
        part.name, maximum(part), title, judge, when=is_member, many=True, crashes=True, sees_hidden=True
    )


def _judge(
    part: CaseGroup, whole: CaseGroup, own: Sequence[Trial], others: Sequence[Trial]
) -> Judgement | list[Failure]:
    trials = [*own, *others]
    scores = {trial.case.name: outcome(trial).score for trial in trials if not outcome(trial).failure}
    failures = [trial.shows(failure) for trial in own if (failure := outcome(trial).failure)]
    earned, most = _result(whole, whole, scores).points.get(part.name, 0), maximum(part)
    if earned > most + _ROUNDING:
        raise InputError(f"The package is at fault: {part.name} scores {earned:g}, above its {most:g}.")
    if failures and not earned:
        return failures
    if earned >= most - _ROUNDING:
        return None
    names = [case.name for case in part.cases()]
    if not earned and _result(replace(part, needs=()), whole, scores).score:
        return Skip(joined(reason("package.needs-other-groups"), _see(part, whole, scores)))
    passed = sum(name in scores for name in names)
    message = reason("package.part-of-the-score", passed=passed, count=len(names), earned=earned, most=most)
    return Pass(message, share=earned / most)


def _see(part: CaseGroup, whole: CaseGroup, scores: Scores) -> Words:
    """Points to the groups that failed. A visible group names no hidden one, whose result may be withheld."""
    failed = [
        each.name
        for each in parts(whole)
        if any(case.name not in scores for case in each.cases())
        and (_is_hidden(part) or not _is_hidden(each))
    ]
    return reason("package.see-groups", groups=tuple(failed)) if failed else ""


def _is_hidden(group: CaseGroup) -> bool:
    return all(case.hidden for case in group.cases())


def outcome(trial: Trial) -> Outcome:
    judged: Outcome = Outcome(trial.crash) if trial.crash else trial.reading
    return judged
