"""`grade.toml`, and the flags that win over it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, get_type_hints

from msgspec import Meta

from grader.course.deadlines import LatePolicy, parse_deadline
from grader.course.toml import LARGEST_NUMBER, Name, Words, convert_values, mistake, read_toml, within
from grader.model.register import RubricItem
from grader.model.run import Limits
from grader.reasons import Catalogue
from grader.reasons.translation import find_catalogue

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
    """Also the schema of `grade.toml`: each field but `course` is a key.

    docs/generate.py copies the fields' docstrings into the manual.
    """

    # How work is marked.
    assignment: str | Path | None = None
    """A folder, or the name of a [built-in assignment](../set-work/README.md#built-in-assignments)."""
    starter: Path | None = None
    """A folder with the code that students are given, so that it is taken neither for work nor for
    copying."""
    match: Literal["any", "exact"] = "any"
    """`"exact"` gives points for matching a built-in reference byte for byte."""
    examples: int = 100
    """How many cases are generated, up to 10,000."""
    seed: int | None = None
    """Chooses the generated cases. Unset, they are the kit's and some [private
    ones](../set-work/generated-cases.md#private-cases). 0 gives just the kit's."""
    misplaced: Literal["deduct", "zero"] = "deduct"
    """`"zero"` gives 0 for a program in the wrong place."""
    ignore_folders: bool = False
    """Makes the check `location` look only at the file's name. `submissions` turns it on."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """Points by check, as in `weights.builds = 5`. The maximum mark is the sum over all checks."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Patterns for the totals that a built-in assignment reads from a program's output."""
    case: tuple[AddedCase, ...] = ()
    """More fixed cases, each a `[[case]]` with `args`, `stdin` and `files`."""
    budget: Seconds = 120
    """Seconds of one student's running time, after which generated cases are dropped."""
    patience: Positive = 4
    """How many cases get their full time from a program that finishes none."""
    warm: bool = True
    """`false` starts a [new interpreter](../internals/sandbox.md#the-warm-path) for every case."""
    fix_hints: bool = False
    """Has `grade check` say [on which line](../run-a-class/fixes.md#hints-for-students) a small change
    would mend the work."""

    # What students read.
    locale: str | None = None
    """The [language of feedback](../run-a-class/locales.md): `"en"`, `"el"`, `"pt"` or one of your own."""
    translations: Path | None = None
    """A folder of your own gettext catalogues, such as `fr.po`."""

    # Where it runs.
    python: Path | None = None
    """Another interpreter, 3.9 or later. Programs may use its packages."""
    cpu_limit: Seconds | None = None
    """Seconds for one run. Unset, the assignment's own or the [default limit](../internals/sandbox.md#limits)
    applies."""
    memory_limit: Positive | None = None
    """MB for one run, with the same fallback."""
    process_limit: Positive = Limits.processes
    """Processes and threads at once."""
    disk_limit: Positive = Limits.disk_mb
    """MB of new files."""
    output_limit: Positive = Limits.output_mb
    """MB of standard output and error."""
    sandbox: Literal["auto", "bubblewrap", "landlock", "none"] = "auto"
    """`"bubblewrap"` or `"landlock"` insists on one. `"none"` is `--no-sandbox`."""
    run_as: str | None = None
    """The user who runs programs when the grader is root."""
    readable: tuple[Path, ...] = ()
    """More folders that programs may read, such as a toolchain. Each one's `bin` is put on their `PATH`."""

    # The roster run.
    roster: Path | None = None
    """The [class list](../run-a-class/rosters.md)."""
    submissions: Path | None = None
    """A platform's [download of submissions](../run-a-class/downloads.md), in place of repositories."""
    out: Path = Path("grades")
    """The folder for the [results](results.md)."""
    repos: Path = Path("student_repos/clones")
    """The folder for the clones."""
    jobs: Positive | None = None
    """How many programs run at once; one a core if unset. One student's cases can use up to 8."""
    repo_template: str | None = None
    """Builds each repository's address from the roster's columns."""
    encoding: str | None = None
    """The roster's encoding, if the guess is wrong."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The heading to use for a role in the roster, as in `columns.id = "SIS User ID"`."""
    deadline: str | None = None
    """The time that [chooses the commit](../run-a-class/deadlines.md)."""
    timezone: str | None = None
    """For times that name none, such as `"Europe/Athens"`."""
    late: LatePolicy | None = None
    """A [late policy](../run-a-class/deadlines.md#late-work): `share_per_day`, `grace_minutes` and
    `max_days`."""
    overrides: Path | None = None
    """A file of [scores that you set](../run-a-class/decisions.md#overrides)."""
    show_reasons: bool | None = None
    """Whether students see their override's reason. Unset, it stays as it was, and is true at first."""
    rubric: tuple[RubricItem, ...] = ()
    """[Items that staff mark](../run-a-class/decisions.md#a-rubric), each with `id`, `points` and `title`."""
    scheduler: str | None = None
    """The address of a [Dask cluster](../run-a-class/cluster.md)."""
    git_timeout: Seconds = 120
    """Seconds for one git command."""
    cache_limit: Positive = 2048
    """MB that the [cache](results.md#reruns) in `out` may hold."""

    # Its place in a course.
    weight: Annotated[float, Meta(ge=0, le=10**9, description="a number from 0 to 1,000,000,000")] = 1
    """In a course, the assignment's share of the total, relative to the others. 0 is for practice."""
    gradebook_column: str | None = None
    """In a course, the assignment's column in the gradebook."""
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

    def parsed_deadline(self) -> datetime | None:
        return parse_deadline(self.deadline, self.timezone) if self.deadline else None

    @property
    def has_class(self) -> bool:
        return bool(self.roster or self.submissions)

    @property
    def class_files(self) -> list[Path]:
        """The files and folders that tell of students."""
        own = (self.roster, self.submissions, self.out, self.repos, self.overrides)
        return [*filter(None, own), *(self.course.class_files if self.course else ())]

    @property
    def catalogue(self) -> Catalogue:
        return find_catalogue(self.locale, self.translations)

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

_PATHS = (
    "assignment",
    "starter",
    "python",
    "roster",
    "submissions",
    "out",
    "repos",
    "overrides",
    "translations",
)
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
        if key in (*MARKING, "warm", "jobs", "locale") or (key == "assignment" and isinstance(value, str))
    }


def is_plain_path(name: str) -> bool:
    return not {"", ".", ".."} & set(name.split("/")) and not {"\\", ":", "\0"} & set(name)
