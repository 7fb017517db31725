"""`grade.toml`, and the flags that win over it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, get_type_hints

from msgspec import Meta

from grader.course.deadlines import LatePolicy
from grader.course.toml import LARGEST_NUMBER, Name, Words, convert_values, mistake, read_toml, within
from grader.model.register import RubricItem
from grader.model.run import Limits

FILE_NAME = "grade.toml"

Seconds = Annotated[float, Meta(ge=0.1, le=LARGEST_NUMBER, description="a number, at least 0.1")]
Positive = Annotated[int, Meta(ge=1, description="a whole number, at least 1")]


@dataclass(frozen=True)
class AddedCase:
    args: Words = ()
    stdin: str = ""
    files: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in self.files:
            if not is_plain_path(name):
                raise mistake("files", f"{name!r} must be a relative path without '..'")


@dataclass(frozen=True)
class Membership:
    """What an assignment must know of the course that it is in."""

    name: str
    share_roster: tuple[str, ...]  # the other assignments that read the same roster
    class_files: tuple[Path, ...]  # those of the whole course
    folders: tuple[Path, ...]  # every assignment's, each with its solution
    others: tuple[tuple[str, str | Path | None], ...] = ()  # each other assignment's name and `assignment`


@dataclass(frozen=True)
class Settings:
    """Also the schema of `grade.toml`: each field but `course` is a key."""

    # How work is marked.
    assignment: str | Path | None = None  # a built-in one's name, or a folder
    starter: Path | None = None  # the code that students are given
    match: Literal["any", "exact"] = "any"
    examples: int = 100
    seed: int | None = None  # None draws as 0 does, and adds private cases where a reference gives answers
    misplaced: Literal["deduct", "zero"] = "deduct"
    ignore_folders: bool = False
    weights: Mapping[str, float] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    case: tuple[AddedCase, ...] = ()
    budget: Seconds = 120
    patience: Positive = 4  # how many cases get their full time from a program that finishes none
    warm: bool = True
    # Where it runs.
    python: Path | None = None
    cpu_limit: Seconds | None = None  # without this or the next, the assignment's own or the default applies
    memory_limit: Positive | None = None
    process_limit: Positive = Limits.processes
    disk_limit: Positive = Limits.disk_mb
    output_limit: Positive = Limits.output_mb
    sandbox: Literal["auto", "bubblewrap", "landlock", "none"] = "auto"
    run_as: str | None = None
    readable: tuple[Path, ...] = ()
    # The roster run.
    roster: Path | None = None
    out: Path = Path("grades")
    repos: Path = Path("student_repos/clones")
    jobs: Positive | None = None
    repo_template: str | None = None
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    deadline: str | None = None
    timezone: str | None = None
    late: LatePolicy | None = None
    overrides: Path | None = None
    show_reasons: bool | None = None  # of overrides, to students. None leaves that as it was
    rubric: tuple[RubricItem, ...] = ()
    scheduler: str | None = None
    git_timeout: Seconds = 120
    cache_limit: Positive = 2048  # MB
    # Its place in a course.
    weight: Annotated[float, Meta(ge=0, le=10**9, description="a number from 0 to 1,000,000,000")] = 1
    gradebook_column: str | None = None
    course: Membership | None = None

    def __post_init__(self) -> None:
        ids = [item.id for item in self.rubric]
        for item in self.rubric:
            if not item.id or not item.id.isprintable() or item.id != item.id.strip():
                raise mistake("rubric", f'{item.id!r} cannot be an id. Use a word, such as "style"')
            if ids.count(item.id) > 1:
                raise mistake("rubric", f"two items have the id {item.id}")
            if not item.points:
                raise mistake("rubric", f"{item.id} needs more than 0 points")

    @property
    def name(self) -> str:
        """In the course. Empty without one."""
        return self.course.name if self.course else ""

    @property
    def class_files(self) -> list[Path]:
        """The files and folders that tell of students."""
        own = (self.roster, self.out, self.repos, self.overrides)
        return [*filter(None, own), *(self.course.class_files if self.course else ())]

    @property
    def cores(self) -> int:
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.jobs or usable or 1

    @property
    def limits(self) -> Limits:
        return Limits(
            self.cpu_limit or Limits.cpu_seconds,
            self.memory_limit or Limits.memory_mb,
            self.process_limit,
            self.disk_limit,
            self.output_limit,
        )


MARKING = (
    "match",
    "examples",
    "seed",
    "misplaced",
    "ignore_folders",
    "weights",
    "labels",
    "case",
    "budget",
    "patience",
)
LIMITS = ("cpu_limit", "memory_limit", "process_limit", "disk_limit", "output_limit")

_PATHS = ("assignment", "starter", "python", "roster", "out", "repos", "overrides")
# A path is written as text.
_TYPES = get_type_hints(Settings, include_extras=True) | dict.fromkeys(_PATHS, Name) | {"readable": Words}
del _TYPES["course"]


def read_settings(path: Path, built_in: tuple[str, ...]) -> dict[str, Any]:
    """The settings that the file gives, by the names of `Settings`. `assignments` holds each one's own."""

    def located(name: str) -> Path:
        return path.parent / Path(name).expanduser()

    def converted(table: dict[str, Any], types: Mapping[str, Any]) -> dict[str, Any]:
        if isinstance(table.get("deadline"), date):
            table["deadline"] = str(table["deadline"])
        values = convert_values(table, types)
        for key in values.keys() & _PATHS:
            if key != "assignment" or values[key] not in built_in:
                values[key] = located(values[key])
        if "readable" in values:
            values["readable"] = tuple(located(name).absolute() for name in values["readable"])
        return values

    table = read_toml(path)
    with within(f"{path}: "):
        values = converted(table, _TYPES | {"assignments": Mapping[str, dict]})  # type: ignore[type-arg]
        for name, own in values.get("assignments", {}).items():
            with within(f"assignments.{name}: "):
                values["assignments"][name] = converted(own, _TYPES)
    return values


def students_share(values: Mapping[str, Any]) -> dict[str, Any]:
    """What a student's own file may set: nothing that runs code or loosens the sandbox."""
    return {
        key: value
        for key, value in values.items()
        if key in (*MARKING, "warm", "jobs") or (key == "assignment" and isinstance(value, str))
    }


def is_plain_path(name: str) -> bool:
    return not {"", ".", ".."} & set(name.split("/")) and not {"\\", ":", "\0"} & set(name)
