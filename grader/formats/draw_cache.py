"""Drawn cases, kept in the user's cache because drawing them takes seconds on every command.

An entry may hold private cases, and it is a pickle. So nobody but this user may read or write the folder, and
the sandbox hides it. An entry that cannot be used, for whatever reason, is simply drawn again.
"""

import os
import pickle
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import grader
from grader.api import Case
from grader.errors import MachineError
from grader.sandbox.packages import cache_folder
from grader.storage import digest, write_atomically

MOST_BYTES = 64 * 2**20

# A file's path, size and time of last change. The numbers are None if it is not there.
Stamp = tuple[str, int | None, int | None]


def stamp(path: str) -> Stamp:
    try:
        facts = os.stat(path)
    except OSError:
        return path, None, None
    return path, facts.st_size, facts.st_ctime_ns


def private_folder() -> Path | None:
    """Made if need be. None if it cannot be made, or if others could get at it."""
    with suppress(OSError, RuntimeError), _opened() as (folder, _):  # RuntimeError: the user has no home
        return folder
    return None


def entry_name(strategy: str, seed: int, count: int) -> str:
    installation = sys.executable, grader.__file__, os.environ.get("PYTHONPATH")
    return digest(strategy, seed, count, installation)


def load(name: str) -> list[Case] | None:
    """None unless every source file that took part in drawing the cases is unchanged."""
    # A damaged pickle can raise anything.
    with (
        suppress(Exception),
        _opened() as (_, folder),
        open(os.open(name, os.O_RDONLY, dir_fd=folder), "rb") as file,
    ):
        if all(stamp(each[0]) == each for each in pickle.load(file)):
            cases: list[Case] = pickle.load(file)
            return cases
    return None


def save(name: str, cases: Sequence[Case], sources: Iterable[Stamp]) -> None:
    """`sources` are the files loaded to draw them: those of Hypothesis, the grader and other libraries."""
    if folder := private_folder():
        with suppress(MachineError, OSError):
            write_atomically(folder / name, pickle.dumps(list(sources)) + pickle.dumps(list(cases)))
            _remove_oldest(folder)


@contextmanager
def _opened() -> Iterator[tuple[Path, int]]:
    """The folder, and a descriptor to read by, so that the folder cannot be swapped after the check."""
    if sys.platform == "win32":
        raise PermissionError("a file's mode does not tell who can write it")
    folder = cache_folder() / f"draws-{os.geteuid()}"
    if not folder.parent.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.parent.chmod(0o755)  # programs that run as another user import packages from it
    folder.mkdir(mode=0o700, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        facts = os.fstat(descriptor)
        if facts.st_uid != os.geteuid() or facts.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            raise PermissionError(f"{folder} is open to other users")
        yield folder, descriptor
    finally:
        os.close(descriptor)


def _remove_oldest(folder: Path) -> None:
    entries = {path: path.stat() for path in folder.iterdir()}
    total = 0
    for path in sorted(entries, key=lambda path: entries[path].st_mtime_ns, reverse=True):
        total += entries[path].st_size
        if total > MOST_BYTES:
            path.unlink(missing_ok=True)
