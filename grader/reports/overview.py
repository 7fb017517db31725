"""What an instructor wants to know about a whole class."""

import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.model.results import CheckResult, StudentResult
from grader.reports import outline
from grader.reports.wording import points, why

_BANDS = 10
_VAGUE_CAUSES = ("wrong-answer", "crash")
_ERROR_NAME = re.compile(r"\b[A-Z]\w{0,60}(?:Error|Exception)\b")


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    label: str
    count: int


@dataclass(frozen=True)
class Spread:
    checks_alone: bool
    maximum: float
    mean: float
    median: float
    lowest: float
    highest: float
    full_marks: int
    bands: Sequence[Band]

    def band_of(self, student: StudentResult) -> int | None:
        plotted = _plotted(student, self.checks_alone)
        return None if plotted is None else _band_of(plotted[0], self.maximum)


@dataclass(frozen=True)
class Mistake:
    key: tuple[str, str | None, str]  # what its students have in common: the check, the cause and the input
    example: CheckResult  # the one with the smallest input
    students: list[StudentResult]


@dataclass(frozen=True)
class CheckTotal:
    id: str
    title: str
    failed: list[StudentResult]
    judged: int  # how many passed or failed it


def spread(students: Sequence[StudentResult]) -> Spread | None:
    """How the scores are distributed. Students with no score are left out, not counted as 0.

    While the rubric is open, it is of the checks' marks: those with a score are mostly those with no work.
    """
    checks_alone = any(each.score is None and each.cause == "rubric" for each in students)
    marked = [each for each in (_plotted(student, checks_alone) for student in students) if each]
    if not marked:
        return None
    scores = [score for score, _ in marked]
    maximum = max(most for _, most in marked)
    places = [_band_of(score, maximum) for score in scores]
    return Spread(
        checks_alone=checks_alone,
        maximum=maximum,
        mean=statistics.fmean(scores),
        median=statistics.median(scores),
        lowest=min(scores),
        highest=max(scores),
        full_marks=sum(score >= most > 0 for score, most in marked),
        bands=[_band(place, maximum, places.count(place)) for place in range(_BANDS)],
    )


def _plotted(student: StudentResult, checks_alone: bool) -> tuple[float, float] | None:
    """A mark and its maximum."""
    if checks_alone:
        score, most = student.auto_score, (student.automatic or student).max_score
    else:
        score, most = student.score, student.max_score
    return None if score is None else (score, most)


def _band(place: int, maximum: float, count: int) -> Band:
    low, high = maximum * place / _BANDS, maximum * (place + 1) / _BANDS
    to = "to" if place == _BANDS - 1 else "to under"  # only the last band holds its own upper end
    return Band(low, high, f"{points(low)} {to} {points(high)}", count)


def _band_of(score: float, maximum: float) -> int:
    place = int(round(score * _BANDS / maximum, 6)) if maximum else 0
    return min(max(place, 0), _BANDS - 1)


def mistakes(students: Sequence[StudentResult]) -> list[Mistake]:
    """The students who fail in the same way, the largest group first."""
    groups: dict[tuple[str, str | None, str], list[tuple[CheckResult, StudentResult]]] = defaultdict(list)
    for student in students:
        for check in outline.faults(student):
            # Inputs are shrunk, so students with the same fault tend to be shown the same one.
            groups[check.id, check.cause, check.input if check.cause in _VAGUE_CAUSES else ""].append(
                (check, student)
            )
    return [
        Mistake(
            key,
            min((check for check, _ in group), key=lambda check: len(check.input)),
            [each for _, each in group],
        )
        for key, group in sorted(groups.items(), key=lambda item: -len(item[1]))
    ]


def check_totals(students: Sequence[StudentResult]) -> list[CheckTotal]:
    """Each check that is worth points or that someone failed, whatever the cause."""
    results = defaultdict(list)
    for student in students:
        for check in student.checks:
            results[check.id].append((check, student))
    totals = []
    for id, group in results.items():
        failed = [student for check, student in group if outline.counts_as_failed(check, student)]
        if failed or any(check.max_points for check, _ in group):
            judged = sum(check.status != "skip" for check, _ in group)
            totals.append(CheckTotal(id, group[0][0].title, failed, judged))
    return totals


def causes(student: StudentResult) -> str:
    """What a search finds a student by, besides who they are. An error's name may be only in a traceback."""
    words = [student.cause or "", student.message[:400], " ".join(student.review)[:400]]
    for check in student.checks:
        if check.cause and not check.same_as:
            errors = _ERROR_NAME.findall(f"{check.message} {check.detail}")
            words += [check.id, check.cause, check.cause.replace("-", ""), check.message[:200], *errors[-3:]]
    return " ".join(dict.fromkeys(filter(None, words)))


def needs_a_look(student: StudentResult) -> bool:
    return student.score is None or bool(student.review)


def reasons_for_no_score(students: Sequence[StudentResult]) -> dict[str, list[StudentResult]]:
    """The rarest first. Those who wait only for the rubric, often the whole class, share one reason."""
    concerned = defaultdict(list)
    for student in students:
        if student.score is None:
            concerned[student.message if student.cause == "rubric" else why(student)].append(student)
    return dict(sorted(concerned.items(), key=lambda item: len(item[1])))


def reasons_to_look(students: Sequence[StudentResult]) -> dict[str, list[StudentResult]]:
    """Each reason for review, with its students. The rarest come first, so that they are noticed."""
    concerned = defaultdict(list)
    for student in students:
        for reason in dict.fromkeys(student.review):
            concerned[reason].append(student)
    return dict(sorted(concerned.items(), key=lambda item: len(item[1])))
