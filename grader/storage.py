"""Writing files so that a kill never leaves half of one, reading stored JSON, and locking folders."""

import gc
import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from grader.errors import GraderError, InputError, MachineError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

T = TypeVar("T")

_UNFINISHED = ".unfinished"


class BusyError(GraderError):
    """Another run holds the lock."""


def digest(*values: object) -> str:
    """A hash of plain values that is the same in every process, for use as a key."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step. After a kill, a power cut or a full disk it is the old file or the new."""
    data = content.encode() if isinstance(content, str) else content
    draft = path.with_name(f".{secrets.token_hex(8)}{_UNFINISHED}")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a device or a pipe must be written to, not replaced
            return
        if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise MachineError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def to_json(value: object, indent: int | None = None) -> str:
    # A file name that is not UTF-8 holds lone surrogates, which JSON can only carry as escapes. msgspec
    # neither writes nor reads those, so the text is left to `json`.
    text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False, indent=indent)
    return text.encode(errors="backslashreplace").decode()


@contextmanager
def _without_collecting() -> Iterator[None]:
    """JSON has no cycles, and looking for them would take half the time of reading a large class."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_without_collecting()
def read_json(path: Path, schema: type[T], known_format: int, advice: str = "Move it away.") -> T:
    """Read a file that the grader stored, or raise `InputError`. Fields not in the schema are ignored."""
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


def to_json_lines(record: "DataclassInstance", format: int) -> str:
    """JSON with a line for each entry of each list, which is easy to compare and to search."""

    def written(value: object) -> str:
        if isinstance(value, tuple | list) and value:
            return "[\n" + ",\n".join(map(to_json, value)) + "\n]"
        return to_json(value)

    parts = {"format": format} | {field.name: getattr(record, field.name) for field in fields(record)}
    return "{\n" + ",\n".join(f'"{key}": {written(value)}' for key, value in parts.items()) + "\n}\n"


def remove_unfinished(folder: Path) -> None:
    """Clear away the drafts of a run that was killed. The caller must hold the folder's lock."""
    for draft in folder.glob(f".*{_UNFINISHED}"):
        draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path, *, wait: bool) -> Iterator[None]:
    """Keep other processes and threads out. The system lets go if this process is killed."""
    import filelock  # slow to import

    lock = filelock.FileLock(path, blocking=wait, thread_local=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise BusyError(f"Another run is using {path.parent}. Wait for it to finish.") from None
    except OSError as error:
        raise MachineError(f"Cannot write in {path.parent}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()
