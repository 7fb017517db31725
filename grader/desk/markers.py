"""Several markers: dealing the queue out among them, and how the points that each gives compare."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median, variance

from grader.desk.books import Sheet
from grader.desk.queue import Urgency, urgency_of
from grader.desk.tags import tag
from grader.markbook.marks import Marks
from grader.model.register import RubricItem
from grader.model.results import StudentResult

# A marker stands out if there is enough to go by, and the gap is both unlikely by chance and worth a look.
_FEWEST, _STANDARD_ERRORS, _LEAST_GAP = 5, 2.5, 0.05


def dealt(marks: Marks, markers: Sequence[str]) -> dict[str, str]:
    """By id, a marker for all who wait. A team counts once, and as few as possible change hands."""
    if not markers:
        return {}
    named = {each.casefold(): each for each in markers}
    given, held, loose = dict(marks.decisions.markers), Counter[str](), []
    begun = {
        id for id, theirs in marks.decisions.standing().items() if any(not each.group for each in theirs)
    }
    for team in _teams(marks.results.students):
        marker = named.get((team[0].marker or "").casefold())
        is_done = min(map(urgency_of, team)) == Urgency.DONE
        is_begun = marker and any(each.id in begun for each in team)
        if not (is_done or is_begun or marks.register.everyone[team[0].id].marker):
            loose.append((marker, team))
        elif marker and (is_begun or not is_done or team[0].id in given):
            held[marker] += 1
    # Level the shares, giving any odd ones to those who have the most already.
    had, room = Counter(marker for marker, _ in loose), Counter[str]()
    for _ in loose:
        room[min(markers, key=lambda each: (held[each] + room[each], room[each] - had[each]))] += 1
    moving = []
    for marker, team in loose:
        if marker and room[marker]:
            room[marker] -= 1
        else:
            moving.append(team)
    for team in moving:
        marker = max(markers, key=room.__getitem__)
        room[marker] -= 1
        given |= dict.fromkeys((each.id for each in team), marker)
    return given


def _teams(students: Sequence[StudentResult]) -> list[list[StudentResult]]:
    """By urgency, and otherwise shuffled, so that dealing in turn gives everyone the same mix."""
    teams = defaultdict(list)
    for each in students:
        teams[min([each.id, *each.teammates])].append(each)
    return sorted(teams.values(), key=lambda team: (min(map(urgency_of, team)), tag(team[0].id)))


@dataclass(frozen=True)
class Mean:
    """Of the points that one person gave for one item of the rubric."""

    points: float
    count: int
    gap: float = 0  # if it stands out: from the mean of the `typical` marker
    typical: str = ""


@dataclass(frozen=True)
class MarkerMeans:
    marker: str
    items: Sequence[Mean | None]  # for each item of the rubric
    checks: (
        float | None
    )  # the mean that the checks gave the same work, which tells a weak share from a harsh one


def means(sheet: Sheet) -> Iterator[MarkerMeans]:
    """By who gave the points, whoever's share it was."""
    given: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))  # by marker and item
    checks = defaultdict(list)
    spelt: dict[str, str] = {}
    for student, *_ in _teams(sheet.marks.results.students):
        authors = set()
        for each in sheet.decisions_on(student):
            if each.kind == "rubric" and each.made:
                authors.add(author := spelt.setdefault(each.made.by.casefold(), each.made.by))
                given[author][each.key].append(each.points or 0)
        for author in authors if student.auto_score is not None else ():
            checks[author].append(student.auto_score or 0)

    rubric = sheet.marks.results.rubric
    for_item = [{marker: given[marker][item.id] for marker in given} for item in rubric]
    for marker in sorted(given, key=str.casefold):
        items = [_mean(marker, points, item) for item, points in zip(rubric, for_item, strict=True)]
        yield MarkerMeans(marker, items, fmean(checks[marker]) if checks[marker] else None)


def _mean(marker: str, given: Mapping[str, Sequence[float]], item: RubricItem) -> Mean | None:
    """Held against the most typical other marker: against all, one harsh one makes the rest look kind."""
    if not (own := given[marker]):
        return None
    mean = Mean(fmean(own), len(own))
    known = {each: fmean(points) for each, points in given.items() if len(points) >= _FEWEST}
    if marker not in known or len(known) < 2:
        return mean
    middle = median(known.values())
    typical = min((each for each in known if each != marker), key=lambda each: abs(known[each] - middle))
    gap = known[marker] - known[typical]
    error = math.sqrt(sum(variance(each) / len(each) for each in (own, given[typical])))
    is_odd = known[marker] != middle and abs(gap) > max(_STANDARD_ERRORS * error, _LEAST_GAP * item.points)
    return replace(mean, gap=gap, typical=typical) if is_odd else mean
