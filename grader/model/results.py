"""Findings and a mark, put into words: what every report reads, and what `results.json` holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.model.findings import Figure, RunExcerpt
from grader.model.fixes import ENOUGH_FRESH_CASES, DiffLine, hunks
from grader.model.points import Points
from grader.model.register import RubricItem
from grader.storage import read_json, to_json_lines

FORMAT = 1


class CheckResult(Struct, frozen=True, gc=False):
    id: str
    status: str  # "pass", "fail" or "skip"
    points: Points  # a check's points are not rounded, so that they add up
    max_points: Points
    cause: str | None = None
    message: str = ""  # what happened, or why the check was skipped
    hint: Any = ""  # what to try. Like `line`, it is stored as an instructor's check gave it, even as None
    command: str | None = None  # the smallest command that shows the failure
    title: str = ""  # what the check asks for
    detail: str = ""  # fixed-width evidence: a traceback, an input, the lines that differ
    file: str | None = None  # from the repository's root
    line: Any = None
    figure: Figure | None = None
    unjudged: Points = 0  # its points, if they wait for a person; the status is then skip
    input: str = ""  # that of `command`, whole and without the program's name
    same_as: str | None = None  # an earlier check that failed from the same fault, and tells it
    decided: bool = False  # a person gave its points
    run: RunExcerpt | None = None  # the one that shows the failure, or that a person is to judge
    hidden_run: str | None = None  # set in place of `run` for a hidden case, whose run only the desk shows
    key: str = ""  # stays the same when `id` depends on the check's position, and that changes


@dataclass(frozen=True, slots=True)
class Override:
    score: Points
    reason: str  # the student sees it


@dataclass(frozen=True, slots=True)
class RubricResult:
    id: str
    title: str
    points: Points | None  # None until a person gives them
    max_points: Points


@dataclass(frozen=True, slots=True)
class FixResult:
    diff: str
    edits: int
    score: Points  # from the checks, with the fix and before its cost
    max_score: Points
    gain: Points  # over what the checks give without it
    message: str
    cost: Points | None = None  # once it is accepted
    # For staff.
    title: str = ""  # what the edits do. Students with the same title have the same fix
    fresh_cases: int = 0
    proof: str = ""  # how far it can be trusted

    @property
    def is_proved(self) -> bool:
        return self.fresh_cases >= ENOUGH_FRESH_CASES

    @property
    def hunks(self) -> list[tuple[str, list[DiffLine]]]:
        return list(hunks(self.diff))


@dataclass(frozen=True, slots=True)
class Automatic:
    """What the grader alone gave, where decisions or a rubric have changed the result."""

    status: str
    cause: str | None
    message: str
    max_score: Points
    earned: Points | None
    unjudged: Points
    late_penalty: Points
    review: tuple[str, ...]
    checks: tuple[CheckResult, ...]  # only those that a person decided


@dataclass(frozen=True, slots=True)
class StudentResult:
    """docs/reference/results.md explains each field."""

    id: str = ""
    name: str = ""
    repo: str = ""
    commit: str | None = None
    status: str = "graded"  # or "no-submission", "unreachable", "needs-review" or "grader-error"
    cause: str | None = None
    message: str = ""  # the cause in words
    score: Points | None = None  # the override, or else earned, less late_penalty, plus adjustment
    max_score: Points = 0
    auto_score: Points | None = None  # from the checks, before any decision or penalty
    earned: Points | None = None  # from the checks and the rubric so far, before any penalty
    unjudged: Points = 0  # waiting for a person; while there are any, only an override gives a score
    late_penalty: Points = 0  # in points
    override: Override | None = None
    earlier_score: Points | None = None
    review: tuple[str, ...] = ()  # for staff alone: may name other students
    notes: tuple[str, ...] = ()  # for the student
    reference: str | None = None
    cases_run: int = 0
    program: str | None = None
    fingerprint: str | None = None
    checks: tuple[CheckResult, ...] = ()
    figure: Figure | None = None
    content_id: str | None = None
    late_share: Points = 0
    team: str | None = None
    teammates: tuple[str, ...] = ()
    own_settings: Mapping[str, Any] = field(default_factory=dict)
    rubric: tuple[RubricResult, ...] = ()
    adjustment: Points = 0
    comments: tuple[str, ...] = ()  # from staff, for the student
    private_reason: str = ""  # for staff alone: the override's reason, if the student is not to see it
    automatic: Automatic | None = None
    provisional: bool = False
    run: RunExcerpt | None = None
    share: float | None = None  # `score` over `max_score`, before either was rounded
    former_ids: tuple[str, ...] = ()
    review_keys: tuple[str, ...] = ()  # for each of `review`, what a decision that clears it calls it
    marker: str | None = None  # for staff alone: whose share of the queue this is
    found_fix: FixResult | None = None  # for staff alone
    accepted_fix: FixResult | None = None

    @property
    def failures(self) -> tuple[CheckResult, ...]:
        return tuple(check for check in self.checks if check.status == "fail")

    @property
    def is_zero_for_its_place(self) -> bool:
        """The course gives a misplaced program 0, whatever its checks' points."""
        own = self.automatic or self
        return (own.status, own.cause) == ("graded", "misplaced")

    @property
    def work(self) -> str | None:
        """As for a `Submission`."""
        return self.commit or self.content_id or ("" if self.status == "unreachable" else None)


@dataclass(frozen=True)
class Results:
    assignment: str
    sandbox: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    students: tuple[StudentResult, ...] = ()
    former_students: tuple[StudentResult, ...] = ()
    rubric: tuple[RubricItem, ...] = ()
    class_settings: Mapping[str, Any] = field(default_factory=dict)
    last_decision: int | None = None  # that these marks include. None if they need no `decisions.json`
    undone_decisions: int = 0  # how many had been taken back
    name: str | None = None  # in a course

    @property
    def title(self) -> str:
        """What people call it. Two of a course's assignments may have one `assignment`."""
        return self.name or self.assignment

    @cached_property
    def everyone(self) -> dict[str, StudentResult]:
        return {each.id: each for each in self.students + self.former_students}

    def to_json(self) -> str:
        return to_json_lines(self, FORMAT)


def read_results(path: Path) -> Results:
    return read_json(path, Results, FORMAT, "Move it away, and grade again. What staff decided is kept.")
