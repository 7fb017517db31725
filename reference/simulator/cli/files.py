"""Output files that are whole or untouched, and never the input."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import BinaryIO

from reference.simulator.errors import LabyrinthError


def check_distinct(**paths: Path | None) -> None:
    """Refuse two roles for one file, under whatever names and links."""
    given = [(role, path) for role, path in paths.items() if path is not None]
    for (role, path), (other_role, other) in combinations(given, 2):
        if _target(path) == _target(other) or (path.exists() and other.exists() and path.samefile(other)):
            raise LabyrinthError(f"the {other_role} {other} would overwrite the {role}; name another file")


def check_writable(path: Path) -> None:
    """Find out before a long game what would otherwise come out after it."""
    if _is_stream(path):
        return
    target = _target(path)
    folder = next(parent for parent in target.parents if parent.exists())
    if not folder.is_dir():
        raise LabyrinthError(f"cannot write {path}: {folder} is not a folder")
    if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise LabyrinthError(f"cannot write {path}: permission denied")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as file:
        file.writelines(line.encode() for line in lines)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` in one step, if the block ends well."""
    try:
        if _is_standard_output(path):
            yield sys.stdout.buffer
            sys.stdout.flush()
        else:
            with path.open("wb") if _is_stream(path) else _draft_of(_target(path)) as file:
                yield file
    except BrokenPipeError:
        raise  # the reader has seen enough, and click ends quietly
    except OSError as error:
        raise LabyrinthError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".labyrinth-{os.urandom(8).hex()}.unfinished")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises RuntimeError on a loop of links


def _is_stream(path: Path) -> bool:
    """A device or a pipe is written to, not replaced."""
    return _is_standard_output(path) or (path.exists() and not path.is_file())


def _is_standard_output(path: Path) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(1))
    except OSError:
        return False
