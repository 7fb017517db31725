"""Files that are whole or absent, and folders that one run uses at a time."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.errors import GraderError, MachineError

_UNFINISHED = ".unfinished"


class BusyError(GraderError):
    """Another run holds the lock."""


def digest(*values: object) -> str:
    """A name for plain values, under which to keep what was made from them."""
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


def remove_unfinished(folder: Path) -> None:
    """Clear away the drafts of a run that was killed. Hold the folder's lock."""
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
