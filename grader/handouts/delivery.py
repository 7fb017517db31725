"""Putting files into someone's folder: all of them or none, and over none of their own unasked."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from grader.errors import InputError
from grader.handouts.earlier_files import is_untouched
from grader.storage import write_atomically


def deliver(folder: Path, files: Mapping[str, bytes | None], *, force: bool) -> list[str]:
    """None removes a file. Gives the names of those that changed."""
    before = {name: _content(folder, name) for name in files}
    changed = [name for name in files if files[name] != before[name]]
    taken = [name for name in changed if before[name] is not None and not is_untouched(folder, name)]
    if taken and not force:
        raise InputError(
            f"Nothing was written: {folder} already has {', '.join(taken)}, which may hold your own work. "
            "--force replaces."
        )
    with ExitStack() as undo:
        for name in changed:
            _put(folder / name, files[name])
            undo.callback(_put, folder / name, before[name])
        undo.pop_all()
    return changed


def ignored_by_git(folder: Path, names: Iterable[str]) -> list[str]:
    """Those that `git add` would pass over in silence."""
    if not (git := shutil.which("git")):
        return []
    command = [git, "-c", "core.fsmonitor=false", "check-ignore", "--", *names]
    return os.fsdecode(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout).split()


def _content(folder: Path, name: str) -> bytes | None:
    path = folder / name
    for step in (folder / part for part in (Path(name), *Path(name).parents[:-1])):
        if step.is_symlink():
            raise InputError(f"Nothing was written: {step} is a link, which could lead anywhere.")
        if step.exists() and not (step.is_file() if step == path else step.is_dir()):
            raise InputError(f"Nothing was written: {step} is in the way. Move it.")
    return path.read_bytes() if path.exists() else None


def _put(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink()
    else:
        write_atomically(path, content)
