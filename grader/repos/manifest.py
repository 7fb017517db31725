"""What a snapshot says about each student, and its stored form, `manifest.json`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from grader.errors import InputError
from grader.repos.history import Commit
from grader.repos.refs import Refs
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


def write_manifest(path: Path, taken: datetime, records: Mapping[str, Record]) -> None:
    data = {"format": FORMAT, "taken": taken, "students": dict(sorted(records.items()))}
    write_atomically(path, json.dumps(data, default=_plain, indent=1) + "\n")


def read_manifest(path: Path) -> tuple[datetime, dict[str, Record]]:
    try:
        data = json.loads(path.read_bytes())
        if data["format"] != FORMAT:
            raise InputError(f"{path} has format {data['format']}, which needs a newer grader.")
        records = {student_id: _record(record) for student_id, record in data["students"].items()}
        return datetime.fromisoformat(data["taken"]), records
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged ({error}). Restore it, or move its folder away.") from error


def _plain(value: object) -> object:
    return value.isoformat() if isinstance(value, datetime) else vars(value)


def _record(data: Mapping[str, Any]) -> Record:
    values = {each.name: data[each.name] for each in fields(Record)}
    values |= {"taken": datetime.fromisoformat(data["taken"]), "notices": tuple(data["notices"])}
    if commit := data["commit"]:
        time = datetime.fromisoformat(commit["time"]) if commit["time"] else None
        values["commit"] = Commit(commit["id"], time, commit["content_id"])
    if refs := data["refs"]:
        values["refs"] = Refs(refs["ids"], refs["default"])
    return Record(**values)
