"""The plain data that every layer shares, and its stored form, `results.json`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, Self

from grader.errors import InputError

FORMAT = 1

CheckStatus = Literal["pass", "fail", "skip"]
StudentStatus = Literal["graded", "no-submission", "unreachable", "needs-review", "grader-error"]


def mark(points: float) -> float:
    """At most two decimals, and a whole number without them."""
    rounded = round(points, 2)
    return int(rounded) if rounded == int(rounded) else rounded


@dataclass(frozen=True)
class Figure:
    """One picture, drawn by the assignment for a page and for a terminal."""

    caption: str
    svg: str
    text: str


@dataclass(frozen=True)
class CheckResult:
    id: str
    status: CheckStatus
    points: float
    max_points: float
    cause: str | None = None
    message: str = ""  # what happened, or why the check was skipped
    hint: str = ""  # what to try
    command: str | None = None  # the smallest command that shows the failure
    title: str = ""  # what the check asks for
    detail: str = ""  # fixed-width evidence: a traceback, an input, the lines that differ
    file: str | None = None  # from the repository's root
    line: int | None = None
    figure: Figure | None = None

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**_known(cls, data) | {"figure": _optional(Figure, data.get("figure"))})


@dataclass(frozen=True)
class Override:
    score: float
    reason: str


@dataclass(frozen=True)
class StudentResult:
    id: str = ""
    name: str = ""
    repo: str = ""  # without credentials
    commit: str | None = None
    status: StudentStatus = "graded"
    cause: str | None = None
    message: str = ""  # the cause in words
    score: float | None = None  # the override, or else auto_score less late_penalty
    max_score: float = 0
    auto_score: float | None = None
    late_penalty: float = 0  # in points
    override: Override | None = None
    earlier_score: float | None = None  # the last mark of a student who has none now
    review: tuple[str, ...] = ()  # for the instructor alone: may name other students
    notes: tuple[str, ...] = ()  # for the student
    reference: str | None = None
    cases_run: int = 0
    program: str | None = None
    fingerprint: str | None = None  # equal for programs that differ only in comments and names
    checks: tuple[CheckResult, ...] = ()
    figure: Figure | None = None

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        nested = {
            "override": _optional(Override, data.get("override")),
            "review": tuple(data.get("review", ())),
            "notes": tuple(data.get("notes", ())),
            "checks": tuple(map(CheckResult.from_json, data.get("checks", ()))),
            "figure": _optional(Figure, data.get("figure")),
        }
        return cls(**_known(cls, data) | nested)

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

    def to_json(self) -> str:
        """A line for each student: easy to compare and search, and light on memory for a large class."""

        def written(value: object) -> str:
            if isinstance(value, tuple) and value:
                return "[\n" + ",\n".join(map(to_json, value)) + "\n]"
            return to_json(value)

        parts = {"format": FORMAT} | vars(self)
        return "{\n" + ",\n".join(f'"{key}": {written(value)}' for key, value in parts.items()) + "\n}\n"


def to_json(value: object) -> str:
    text = json.dumps(value, default=vars, ensure_ascii=False)
    # A file name that is not UTF-8 holds lone surrogates, which JSON can only carry as escapes.
    return text.encode(errors="backslashreplace").decode()


def read_results(path: Path) -> Results:
    try:
        data = json.loads(path.read_bytes())
        if data["format"] != FORMAT:
            raise InputError(f"{path} has format {data['format']}, which needs a newer grader.")
        groups: dict[str, Any] = {
            key: tuple(map(StudentResult.from_json, data.get(key, ())))
            for key in ("students", "former_students")
        }
        return Results(**_known(Results, data) | groups)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged or is not a results file ({error}). Move it away.") from error


def _known(kind: Any, data: Mapping[str, Any]) -> dict[str, Any]:
    return {each.name: data[each.name] for each in fields(kind) if each.name in data}


def _optional(kind: Any, data: Mapping[str, Any] | None) -> Any:
    return None if data is None else kind(**_known(kind, data))
