"""A test's own timeout. As for a whole run, it is CPU time, and three times as much by the clock."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from threading import Event, Thread
from time import monotonic, process_time
from typing import Any

import pytest

_SECONDS_BETWEEN_LOOKS = 0.05


def marked_seconds(item: pytest.Item) -> float | None:
    """From pytest-timeout's mark, which needs no plug-in here."""
    mark = item.get_closest_marker("timeout")
    seconds = mark and (mark.args[0] if mark.args else mark.kwargs.get("timeout"))
    return float(seconds) if seconds else None


def decorated_seconds(test: Any) -> float | None:
    """From the package timeout-decorator, which ends the test by itself."""
    while inspect.isroutine(test):
        if "timeout_decorator" in getattr(getattr(test, "__code__", None), "co_filename", ""):
            return float(inspect.getclosurevars(test).nonlocals.get("seconds") or 0) or None
        test = getattr(test, "__wrapped__", None)
    return None


class Watch:
    """Ends the whole run when the time is up, since a program can catch an exception."""

    def __init__(self, seconds: float, tell: Callable[[], None]) -> None:
        self._tell, self._stopped = tell, Event()
        self._cpu_ends, self._clock_ends = process_time() + seconds, monotonic() + 3 * seconds
        self._thread = Thread(target=self._keep_looking, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()
        self._look()  # one long call into C keeps the thread from running

    def _keep_looking(self) -> None:
        while not self._stopped.wait(_SECONDS_BETWEEN_LOOKS):
            self._look()

    def _look(self) -> None:
        if process_time() > self._cpu_ends or monotonic() > self._clock_ends:
            self._tell()
            os._exit(0)
