"""How much memory a run's processes use together."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from psutil import Process


def shared_once(processes: "list[Process]") -> int:
    """Resident memory, with each page that forks share counted once. It is slower to measure."""
    import psutil

    total = 0
    for process in processes:
        with suppress(psutil.Error):
            if not _lends_its_memory(process, processes):
                total += _fair_share(process)
    return total


def _fair_share(process: "Process") -> int:
    import psutil

    if sys.platform == "linux":
        with suppress(psutil.AccessDenied):
            return int(process.memory_full_info().pss)
    return int(process.memory_info().rss)


def _lends_its_memory(parent: "Process", processes: "list[Process]") -> bool:
    """Between vfork and exec, a parent waits while its child uses the very same memory."""
    import psutil

    if parent.status() != psutil.STATUS_DISK_SLEEP:
        return False
    for child in processes:
        with suppress(psutil.Error):  # a child that has just ended must not hide its parent's memory
            if child.ppid() == parent.pid and child.memory_info() == parent.memory_info():
                return True
    return False
