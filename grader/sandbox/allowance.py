"""The time for one thread and its runs. As with a run's own limits, waiting for a busy machine is free."""

import math
import threading
import time
from dataclasses import replace
from functools import partial

import psutil

from grader.errors import MachineError
from grader.model.run import Command, Run
from grader.sandbox.session import Sandbox
from grader.sandbox.streams import Capture

# The launcher's own work, which no run's time includes.
_SECONDS_TO_OPEN, _SECONDS_TO_LAUNCH = 0.06, 0.001


class Allowance:
    def __init__(self, seconds: float, ends_at: float = math.inf) -> None:
        """However busy the machine is, it ends at `ends_at`, a time.time()."""
        self.seconds, self._ends_at = seconds, ends_at
        self._began, self._in_runs = time.monotonic(), 0.0
        self._before = _used_or_idle()

    @property
    def left(self) -> float:
        # While a core is idle, nothing waits for one. So a program's short sleeps count too.
        spent = min(time.monotonic() - self._began, _used_or_idle() - self._before + self._in_runs)
        return min(self.seconds - spent, self._ends_at - time.time())

    def paying_for(self, sandbox: Sandbox) -> Sandbox:
        """A run in it raises `MachineError` if no time is left, or if it outlasts what is."""
        self._in_runs += _SECONDS_TO_OPEN
        return replace(sandbox, launch=partial(self._launch, sandbox))

    def _launch(self, sandbox: Sandbox, command: Command, stdout: Capture, stderr: Capture) -> Run:
        def cut_short() -> None:
            self._ends_at = 0
            sandbox.interrupt()

        if (left := self.left) <= 0:
            raise MachineError("The time is up.")
        timer = threading.Timer(left, cut_short)
        timer.daemon = True
        if left < sandbox.limits.wall_seconds:  # or else its own limit ends it in time
            timer.start()
        try:
            run = sandbox.launch(command, stdout, stderr)
        finally:
            timer.cancel()
        self._in_runs += run.seconds + _SECONDS_TO_LAUNCH
        return run


def _used_or_idle() -> float:
    """The CPU seconds that this thread has used, and those that nobody wanted."""
    return time.thread_time() + psutil.cpu_times().idle
