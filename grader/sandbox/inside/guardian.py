"""An unconfined parent that kills what the launcher leaves running, where there is no process namespace."""

from __future__ import annotations

import os
import select

from .kernel import adopt_orphans

_SIGKILL = 9


def guard(control: int) -> None:
    """Fork, and return in the child. The parent ends everything once the child or the grader has gone."""
    adopt_orphans()
    launcher = os.fork()
    if launcher == 0:
        return
    hang_up = select.poll()
    hang_up.register(control, 0)
    while os.waitpid(launcher, os.WNOHANG)[0] == 0:
        if hang_up.poll(200):
            os.kill(launcher, _SIGKILL)
            os.waitpid(launcher, 0)
            break
    try:
        while True:
            os.waitpid(-1, os.WNOHANG)
            for child in _children():
                os.kill(child, _SIGKILL)
    except ChildProcessError:
        os._exit(0)


def _children() -> list[int]:
    children = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{pid}/stat", "rb") as file:
                parent = int(file.read().rpartition(b") ")[2].split()[1])
        except (OSError, IndexError):
            continue
        if parent == os.getpid():
            children.append(int(pid))
    return children
