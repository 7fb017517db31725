"""Temporary folders that go away whatever a program did to them."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.storage import BusyError, locked

_PREFIX = "grader-sandbox-"
_OWN_PREFIX = f"{_PREFIX}{os.urandom(6).hex()}-"  # not the pid, which containers that share /tmp can repeat
_LOCK = "in-use"
_SURELY_LOCKED_AFTER = 60  # seconds


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix=_OWN_PREFIX)).resolve()
    try:
        with locked(folder / _LOCK, wait=True):
            yield folder
    finally:
        remove(folder)


def remove_own() -> None:
    """Remove this process's folders before it exits. An interrupt can arrive outside any `finally`."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_OWN_PREFIX}*"):
        remove(folder)


def remove_abandoned() -> None:
    """Clear away the folders of runs that were killed."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError, BusyError):
            facts = folder.lstat()
            is_ours = sys.platform != "win32" and facts.st_uid == os.geteuid() and not folder.is_symlink()
            if is_ours and time.time() - facts.st_mtime > _SURELY_LOCKED_AFTER:
                with locked(folder / _LOCK, wait=False):
                    remove(folder)


def open_up(folder: Path) -> None:
    if sys.platform != "win32":
        subprocess.run(["chmod", "-R", "u+rwX", folder], capture_output=True, check=False)


def remove(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path, ignore_errors=sys.platform == "win32")
    except (OSError, RecursionError):
        # Closed to its owner, or nested deeper than Python can follow.
        open_up(path)
        subprocess.run(["rm", "-rf", path], capture_output=True, check=False)
