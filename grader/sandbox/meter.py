"""Measures all of one run's processes together, and says which limit they have passed."""

import os
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import MachineError
from grader.model.run import MEGABYTE, Limit, Limits, Run
from grader.sandbox.memory import shared_once
from grader.sandbox.owner import acting_as
from grader.sandbox.workspace import Workspace

if TYPE_CHECKING:
    from psutil import Process

TICK = 0.1
# Short-lived processes can use CPU time between two ticks and vanish, so their total is limited.
_MOST_PROCESSES_EVER = 2000
_STARVED_AFTER = 100  # times the clock limit


class Meter:
    def __init__(self, root: int, limits: Limits, workspace: Workspace, *, with_root: bool = False) -> None:
        self.limit: Limit | None = None
        self._root, self._with_root = root, with_root
        self._limits = limits
        self._most_threads = limits.processes + limits.spare_threads
        self._workspace = workspace
        self._started = self._last_tick = time.monotonic()
        self._cpu_seen: dict[int, float] = {}
        self.cpu_seconds = self._asleep = 0.0
        self.admitted = 1  # processes and threads, in all
        self._was_over_memory = self._was_asleep = False

    def exceed(self, limit: Limit, condition: bool) -> None:
        if condition and self.limit is None:
            self.limit = limit

    def processes(self) -> "list[Process]":
        import psutil  # most runs end before the first tick, and never need it

        try:
            root = psutil.Process(self._root)
            return root.children(recursive=True) + ([root] if self._with_root else [])
        except psutil.NoSuchProcess:
            return []

    def admit_process(self) -> bool:
        self.admitted += 1
        if self.admitted > self._limits.processes:
            alive = sum(len(threads_of(process.pid)) for process in self.processes())
            self.exceed("process-limit", alive >= self._limits.processes)
            self.exceed("process-limit", self.admitted > _MOST_PROCESSES_EVER)
        return self.limit is None

    def admit_thread(self, caller: int) -> bool:
        """Spare ones need no total, since a thread's CPU time stays with its process."""
        if not self._limits.spare_threads:
            return self.admit_process()
        self.exceed("process-limit", len(threads_of(caller)) >= self._most_threads)
        return self.limit is None

    def owns(self, target: int) -> bool:
        """Whether kill(2)'s first argument names nothing but this run. Each run has its own session."""
        if target == 0:
            return True
        for process in self.processes():
            with suppress(ProcessLookupError):
                if str(target) in threads_of(process.pid) or -target == os.getpgid(process.pid):
                    return True
        if target != -1:
            os.kill(target, 0)  # "no such process" is the answer that a program expects for a reaped child
        return False

    def kill(self) -> None:
        import psutil

        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()

    def tick(self, *, waits_for_us: bool = False) -> None:
        now = time.monotonic()
        if now - self._last_tick < TICK:
            return
        processes = self.processes()
        # Count only time asleep or computing, so that a busy or suspended machine costs the student nothing.
        is_asleep = not waits_for_us and not any(_wants_cpu(process.pid) for process in processes)
        # One look is not enough: on a busy machine, a run often ends while we list its processes.
        if is_asleep and self._was_asleep:
            self._asleep += min(now - self._last_tick, 3 * TICK)
        self._last_tick, self._was_asleep = now, is_asleep
        self._measure(processes)
        if now - self._started > _STARVED_AFTER * max(self._limits.wall_seconds, 10):
            raise MachineError("The machine is too busy: a program got almost no CPU time.")

    def ending(self, exit_code: int, cpu_seconds: float = 0, peak_bytes: int = 0) -> Run:
        self.cpu_seconds = max(self.cpu_seconds, cpu_seconds)
        self.exceed("cpu-limit", self.cpu_seconds > self._limits.cpu_seconds)
        self.exceed("memory-limit", peak_bytes > self._limits.memory_mb * MEGABYTE)
        return Run(exit_code, limit=self.limit, seconds=self.cpu_seconds + self._asleep)

    def _measure(self, processes: "list[Process]") -> None:
        import psutil

        memory = threads = 0
        with_reaped = 0.0
        for process in processes:
            with suppress(psutil.Error), process.oneshot():
                times = process.cpu_times()
                self._cpu_seen[process.pid] = times.user + times.system
                with_reaped += times.user + times.system + times.children_user + times.children_system
                memory += process.memory_info().rss + _page_tables(process.pid)
                threads += process.num_threads()
        self.cpu_seconds = max(self.cpu_seconds, with_reaped, sum(self._cpu_seen.values()))
        limits = self._limits
        self.exceed("process-limit", threads > self._most_threads)
        self.exceed("memory-limit", self._is_over_memory(processes, memory))
        with acting_as(self._workspace.owner):
            deleted = _deleted_bytes(processes)
        self.exceed("disk-limit", self._workspace.is_over(limits.disk_mb * MEGABYTE - deleted))
        self.exceed("cpu-limit", self.cpu_seconds > limits.cpu_seconds)
        self.exceed("wall-limit", self.cpu_seconds + self._asleep > limits.wall_seconds)

    def _is_over_memory(self, processes: "list[Process]", resident: int) -> bool:
        """`resident` counts a page once for each process that shares it."""
        most = self._limits.memory_mb * MEGABYTE
        was_over, self._was_over_memory = self._was_over_memory, False
        if resident <= most or len(processes) == 1:
            return resident > most
        with acting_as(self._workspace.owner):
            used = shared_once(processes) + sum(_page_tables(process.pid) for process in processes)
        # Forks that end while we add up hand their shares on, so one sample can be too high.
        self._was_over_memory = used > most
        return was_over and self._was_over_memory


def threads_of(pid: int) -> list[str]:
    try:
        return os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []


def _page_tables(pid: int) -> int:
    """Reading all over a huge empty mapping fills memory with these, and adds nothing resident."""
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/status").read_bytes().partition(b"\nVmPTE:")[2].split()[0]) * 1024
    return 0


def _wants_cpu(pid: int) -> bool:
    if sys.platform != "linux":
        import psutil

        with suppress(psutil.Error):
            return psutil.MACOS and psutil.Process(pid).status() == psutil.STATUS_RUNNING
    for thread in threads_of(pid):
        with suppress(OSError):
            if Path(f"/proc/{pid}/task/{thread}/stat").read_bytes().rpartition(b") ")[2].startswith(b"R"):
                return True
    return False


def _deleted_bytes(processes: "list[Process]") -> int:
    """The space taken by files that are deleted but still open."""
    sizes = {}
    for process in processes:
        with suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as descriptors:
            for descriptor in descriptors:
                with suppress(OSError):
                    facts = descriptor.stat()
                    if stat.S_ISREG(facts.st_mode) and facts.st_nlink == 0:
                        sizes[facts.st_ino] = facts.st_size
    return sum(sizes.values())
