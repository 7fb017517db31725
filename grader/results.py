"""The plain data that every layer shares, and its stored form, `results.json`."""

import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeVar

import msgspec

from grader.errors import InputError

FORMAT = 1

T = TypeVar("T")
# With int beside float, a stored 8 is read as 8 and not as 8.0. The bounds keep out NaN and infinity.
Points = int | Annotated[float, msgspec.Meta(ge=-sys.float_info.max, le=sys.float_info.max)]

if TYPE_CHECKING:
    CheckStatus = Literal["pass", "fail", "skip"]
    StudentStatus = Literal["graded", "no-submission", "unreachable", "needs-review", "grader-error"]
else:  # a later grader may store other statuses in the same format
    CheckStatus = StudentStatus = str


def exact(points: float) -> float:
    """Without the noise of binary fractions, so that thirds add up to a whole and a tie is a tie."""
    cleaned = round(points, 9)
    return int(cleaned) if cleaned == int(cleaned) else cleaned


def mark(points: float) -> float:
    """At most two decimals, and a whole number without them."""
    return exact(round(exact(points), 2))


def legible(points: float) -> float:
    """As `mark`, but a part too small for that keeps two digits, such as one test's 0.004 of a point."""
    return mark(points) if abs(points) >= 0.01 or not exact(points) else float(f"{points:.2g}")


def shown(points: float, most: float) -> float:
    """Points out of `most`, to two decimals. Only all of them show as all, and only none as none."""
    if not 0 < exact(points) < exact(most):
        return mark(points)
    return mark(max(min(max(mark(points), 0.01), mark(most) - 0.01), 0))


@dataclass(frozen=True)
class Figure:
    """One picture, drawn by the assignment for a page and for a terminal."""

    caption: str
    svg: str
    text: str


@dataclass(frozen=True)
class Excerpt:
    """A short part of one input or output."""

    name: str  # a file's, or "-" for standard input or output
    text: str | None  # None for a file that was not written
    expected: str | None = None  # the same lines of the right output
    first_line: int = 1
    goes_on: bool = False
    heading: str = ""  # what `expected` is, if it is not to be compared line by line


@dataclass(frozen=True)
class RunExcerpt:
    """One run, for staff. Only a roster run makes these."""

    case: str
    command: str
    inputs: tuple[Excerpt, ...]
    outputs: tuple[Excerpt, ...]
    errors: str
    ending: str
    hidden: bool = False
    account: str = ""  # of a hidden case: what the check found, which the student is not told


@dataclass(frozen=True)
class CheckResult:
    id: str
    status: CheckStatus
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
    hidden_run: str | None = None  # for a hidden case, the key under which that run is kept apart
    key: str = ""  # stays the same when `id` depends on the check's position, and that changes


@dataclass(frozen=True)
class Override:
    score: Points
    reason: str  # the student sees it


@dataclass(frozen=True)
class RubricItem:
    """Something that a person marks, on top of the checks."""

    id: str
    points: float
    title: str = ""


@dataclass(frozen=True)
class RubricResult:
    id: str
    title: str
    points: Points | None  # None until a person gives them
    max_points: Points


@dataclass(frozen=True)
class Automatic:
    """What the grader alone gave, so that a decision can be taken back without grading again."""

    status: StudentStatus
    cause: str | None
    message: str
    max_score: Points
    earned: Points | None
    unjudged: Points
    late_penalty: Points
    review: tuple[str, ...]
    checks: tuple[CheckResult, ...]  # only those that a person decided


@dataclass(frozen=True)
class Identities:
    """Digests of all that a result depends on, other than the student's files and the points."""

    machine: str  # the grader, the sandbox and the toolchain
    plan: str  # the assignment and its settings


@dataclass(frozen=True)
class Rival:
    """Of a commit on time and a late one, the one that earns less as things stand."""

    result: "StudentResult"  # before any decision
    is_late: bool
    replaces: tuple[str, ...]  # the reasons for review that are about the other commit alone
    could_earn: Points = 0  # with the decisions so far and its penalty, if all that waits were given


@dataclass(frozen=True)
class StudentResult:
    id: str = ""
    name: str = ""
    repo: str = ""  # without credentials
    commit: str | None = None
    status: StudentStatus = "graded"
    cause: str | None = None
    message: str = ""  # the cause in words
    score: Points | None = None  # the override, or else earned, less late_penalty, plus adjustment
    max_score: Points = 0
    auto_score: Points | None = None  # from the checks, before any decision or penalty
    earned: Points | None = None  # from the checks and the rubric so far, before any penalty
    unjudged: Points = 0  # waiting for a person; while there are any, only an override gives a score
    late_penalty: Points = 0  # in points
    override: Override | None = None
    earlier_score: Points | None = None  # the last mark of a student who has none now
    review: tuple[str, ...] = ()  # for the instructor alone: may name other students
    notes: tuple[str, ...] = ()  # for the student
    reference: str | None = None
    cases_run: int = 0
    program: str | None = None
    fingerprint: str | None = None  # equal for programs that differ only in comments and names
    checks: tuple[CheckResult, ...] = ()
    figure: Figure | None = None
    content_id: str | None = None  # equal only for equal files
    late_share: Points = 0  # of `earned`, from 0 to 1
    team: str | None = None  # as the roster names it
    teammates: tuple[str, ...] = ()  # the ids of the others who were graded on this same work
    own_settings: Mapping[str, Any] = field(default_factory=dict)  # in place of the class's
    rubric: tuple[RubricResult, ...] = ()
    adjustment: Points = 0
    comments: tuple[str, ...] = ()  # from staff, for the student
    private_reason: str = ""  # for staff alone: the override's reason, if the student is not to see it
    automatic: Automatic | None = None  # None if there is no decision and no rubric
    provisional: bool = False  # graded before their deadline
    run: RunExcerpt | None = None  # of the first case, if no check has one
    share: float | None = None  # `score` over `max_score`, before either was rounded
    rival: Rival | None = None
    former_ids: tuple[str, ...] = ()  # those who have left the roster, and may be this student
    graded_by: Identities | None = None

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return msgspec.convert(data, cls)

    @property
    def failures(self) -> tuple[CheckResult, ...]:
        return tuple(check for check in self.checks if check.status == "fail")


@dataclass(frozen=True)
class Results:
    assignment: str
    sandbox: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    students: tuple[StudentResult, ...] = ()
    former_students: tuple[StudentResult, ...] = ()  # graded once, and no longer in the roster
    rubric: tuple[RubricItem, ...] = ()
    class_settings: Mapping[str, Any] = field(default_factory=dict)  # what `own_settings` differ from
    last_decision: int | None = None  # that these marks include. None if they need no `decisions.json`

    def to_json(self) -> str:
        """A line for each student: easy to compare and search, and light on memory for a large class."""

        def written(value: object) -> str:
            if isinstance(value, tuple) and value:
                return "[\n" + ",\n".join(map(to_json, value)) + "\n]"
            return to_json(value)

        parts = {"format": FORMAT} | vars(self)
        return "{\n" + ",\n".join(f'"{key}": {written(value)}' for key, value in parts.items()) + "\n}\n"


def to_json(value: object, indent: int | None = None) -> str:
    # A file name that is not UTF-8 holds lone surrogates, which JSON can only carry as escapes. msgspec
    # neither writes nor reads those, so the text is left to `json`.
    text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False, indent=indent)
    return text.encode(errors="backslashreplace").decode()


def read_json(path: Path, schema: type[T], known_format: int, advice: str = "Move it away.") -> T:
    """A file that the grader stored. Fields that the schema lacks are passed over."""
    try:
        data = json.loads(path.read_bytes())
        found = data["format"]
        if isinstance(found, int) and found > known_format:
            raise InputError(f"{path} has format {found}, which needs a newer grader.")
        if found != known_format:
            raise ValueError(f"its format is {found!r}, not the number {known_format}")
        return msgspec.convert(data, schema)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (msgspec.ValidationError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is damaged or is another kind of file ({error}). {advice}") from error


def read_results(path: Path) -> Results:
    return read_json(
        path, Results, FORMAT, "Move it away, and grade again. What decisions.json holds is kept."
    )
