"""`grade.toml`, and the flags that win over it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from datetime import date
from pathlib import Path
from typing import Any

from grader.course.deadlines import LatePolicy
from grader.course.toml import Table, read_toml
from grader.errors import InputError
from grader.sandbox.facts import Limits

FILE_NAME = "grade.toml"


@dataclass(frozen=True)
class AddedCase:
    args: tuple[str, ...] = ()
    stdin: str = ""
    files: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Settings:
    # How work is marked.
    assignment: str | Path | None = None  # a built-in one's name, or a folder
    match: str = "any"
    examples: int = 100
    seed: int = 0
    misplaced: str = "deduct"
    ignore_folders: bool = False
    weights: Mapping[str, float] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    case: tuple[AddedCase, ...] = ()
    budget: float = 120
    warm: bool = True
    # Where it runs.
    python: Path | None = None
    cpu_limit: float = Limits.cpu_seconds
    memory_limit: int = Limits.memory_mb
    process_limit: int = Limits.processes
    disk_limit: int = Limits.disk_mb
    output_limit: int = Limits.output_mb
    sandbox: str = "auto"
    run_as: str | None = None
    readable: tuple[Path, ...] = ()
    # The roster run.
    roster: Path | None = None
    out: Path = Path("grades")
    repos: Path = Path("student_repos/clones")
    jobs: int | None = None
    repo_template: str | None = None
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    deadline: str | None = None
    timezone: str | None = None
    late: LatePolicy | None = None
    overrides: Path | None = None
    scheduler: str | None = None
    git_timeout: float = 120

    @property
    def limits(self) -> Limits:
        return Limits(
            self.cpu_limit, self.memory_limit, self.process_limit, self.disk_limit, self.output_limit
        )


MARKING = ("match", "examples", "seed", "misplaced", "ignore_folders", "weights", "labels", "case", "budget")
LIMITS = ("cpu_limit", "memory_limit", "process_limit", "disk_limit", "output_limit")


def read_settings(path: Path, built_in: tuple[str, ...]) -> dict[str, Any]:
    """The settings that the file gives, by the names of `Settings`."""
    table = read_toml(path)
    table.allow_only(["format", *(each.name for each in fields(Settings))])

    def text(key: str) -> str | None:
        return table.get(key, str)

    def located(name: str) -> Path:
        return path.parent / Path(name).expanduser()

    readers: dict[tuple[str, ...], Callable[[str], Any]] = {
        ("assignment",): lambda key: text(key) if text(key) in built_in else located(table.required(key)),
        ("match",): lambda key: table.choice(key, ("any", "exact")),
        ("misplaced",): lambda key: table.choice(key, ("deduct", "zero")),
        ("sandbox",): lambda key: table.choice(key, ("auto", "bubblewrap", "landlock", "none")),
        ("examples", "seed"): lambda key: table.number(key, whole=True),
        ("jobs", *LIMITS[1:]): lambda key: table.number(key, 1, whole=True),
        ("budget", "cpu_limit", "git_timeout"): lambda key: table.number(key, 0.1),
        ("warm", "ignore_folders"): lambda key: table.get(key, bool),
        ("run_as", "repo_template", "encoding", "timezone", "scheduler"): text,
        ("python", "roster", "out", "repos", "overrides"): lambda key: located(table.required(key)),
        ("readable",): lambda key: tuple(located(name).absolute() for name in table.words(key) or ()),
        ("labels", "columns"): table.texts,
        ("weights",): lambda key: {name: table.table(key).number(name) for name in table.table(key).values},
        ("case",): lambda key: tuple(map(added_case, table.tables(key))),
        ("late",): lambda key: _late_policy(table),
        ("deadline",): lambda key: str(value) if isinstance(value := table.values[key], date) else text(key),
    }
    return {key: read(key) for keys, read in readers.items() for key in keys if key in table.values}


def students_share(values: Mapping[str, Any]) -> dict[str, Any]:
    """What a student's own file may set: nothing that runs code or loosens the sandbox."""
    return {
        key: value
        for key, value in values.items()
        if key in (*MARKING, "warm", "jobs") or (key == "assignment" and isinstance(value, str))
    }


def added_case(table: Table) -> AddedCase:
    table.allow_only(("args", "stdin", "files"))
    files = table.texts("files")
    for name in files:
        if not is_plain_path(name):
            raise table.error("files", f"{name!r} must be a relative path without '..'")
    return AddedCase(table.words("args") or (), table.get("stdin", str) or "", files)


def is_plain_path(name: str) -> bool:
    return not {"", ".", ".."} & set(name.split("/")) and not {"\\", ":", "\0"} & set(name)


def _late_policy(table: Table) -> LatePolicy:
    late = table.table("late")
    late.allow_only(("share_per_day", "grace_minutes", "max_days"))
    if "share_per_day" not in late.values:
        raise late.error("share_per_day", "is missing")
    try:
        return LatePolicy(**{key: late.number(key, whole=key == "max_days") for key in late.values})
    except InputError as error:
        raise table.error("late", str(error).rstrip(".")) from None
