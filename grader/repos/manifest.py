"""What a snapshot says about each student, and its stored form, `manifest.json`."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from grader.repos.history import Commit
from grader.repos.refs import Refs
from grader.results import read_json, to_json
from grader.storage import write_atomically

FORMAT = 1


@dataclass(frozen=True)
class Record:
    state: Literal["recorded", "empty", "not-recorded"]
    repo: str  # without credentials
    taken: datetime
    commit: Commit | None = None
    kept: bool = False  # from an earlier snapshot, because the latest try failed
    cause: str | None = None  # of the latest try, if that gave no commit
    message: str = ""
    notices: tuple[str, ...] = ()
    copy: str | None = None  # a name in the snapshot's folder of copies
    refs: Refs | None = None  # None for a plain folder


@dataclass(frozen=True)
class _Manifest:
    format: int
    taken: datetime
    students: dict[str, Record]


def write_manifest(path: Path, taken: datetime, records: Mapping[str, Record]) -> None:
    manifest = _Manifest(FORMAT, taken, dict(sorted(records.items())))
    write_atomically(path, to_json(manifest, indent=1) + "\n")


def read_manifest(path: Path) -> tuple[datetime, dict[str, Record]]:
    manifest = read_json(path, _Manifest, FORMAT, "Restore it, or move its folder away.")
    return manifest.taken, manifest.students
