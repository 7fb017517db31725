"""Where submissions are graded: by default, a pool of processes on this machine."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from ctypes import c_int
from multiprocessing.connection import Connection, wait
from pathlib import Path
from threading import Lock, Thread
from typing import Any, Protocol, TypeVar, cast

from grader.errors import MachineError
from grader.sandbox.scratch import remove_own, scratch_folder
from grader.toolchains import self_test

T = TypeVar("T")
_ATTEMPTS = 3
_GRACE_SECONDS = 5
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # a student's runs all live until the verdicts, so few are garbage


class Pool(Protocol):
    size: int

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Wait for the result. Many threads may call at once."""

    def close(self) -> None:
        """Stop the workers, even in the middle of a call."""


_share = c_int(1)  # in a worker, this is replaced by a number in shared memory that the pool updates


def share_of_cores() -> int:
    """How many cores this worker may use just now. It is more than one while other workers have no work."""
    return _share.value


class LocalPool:
    def __init__(self, size: int) -> None:
        self.size = size
        self._lock = Lock()
        self._executor: ProcessPoolExecutor | None = None
        # Workers stop when this pipe closes, which it also does if this process is killed.
        self._workers_end, self._our_end = multiprocessing.Pipe(duplex=False)
        self._calls, self._share = 0, multiprocessing.RawValue(c_int, 1)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        self._count_calls(1)
        try:
            # In a file: before Python 3.11.5, the executor hangs if its pipe is full when a worker ends.
            with scratch_folder() as folder:
                (folder / "call").write_bytes(pickle.dumps((function, arguments)))
                return cast(T, self._call(folder / "call"))
        finally:
            self._count_calls(-1)

    def _count_calls(self, change: int) -> None:
        with self._lock:
            self._calls += change
            self._share.value = max(1, self.size // max(1, self._calls))

    def _call(self, call: Path) -> object:
        for _ in range(_ATTEMPTS):
            executor = None
            try:
                with self._lock:
                    executor = self._running()
                    future = executor.submit(_work, call)
                return future.result()
            except CancelledError:  # by `close`, before a worker had taken it
                raise KeyboardInterrupt from None
            except BrokenProcessPool:
                # One killed worker, say for lack of memory, breaks the whole executor. Start another.
                with self._lock:
                    if self._executor is executor:
                        self._executor = None
        raise MachineError("A grading process was killed again and again. Is the machine short of memory?")

    def close(self) -> None:
        with self._lock:
            self._our_end.close()
            executor, self._executor = self._executor, None
        if executor:
            executor.shutdown(cancel_futures=True)
        self._workers_end.close()

    def _running(self) -> ProcessPoolExecutor:
        if self._our_end.closed:
            raise KeyboardInterrupt
        if self._executor is None:
            # Not fork: this process has threads, and holds locks that a child must not inherit.
            with _hangups_held_back():
                self._executor = ProcessPoolExecutor(
                    self.size,
                    multiprocessing.get_context("spawn"),
                    _start_worker,
                    (self._workers_end, self._share, frozenset(self_test.PASSED)),
                )
        return self._executor


@contextmanager
def _hangups_held_back() -> Iterator[None]:
    """Block SIGHUP while a pool starts, so that Python's resource tracker survives a closed terminal."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(pipe: Connection, share: c_int, trials_passed: frozenset[object]) -> None:
    global _share
    _share = share
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    self_test.PASSED.update(trials_passed)
    for each in signal.Signals:
        if each.name in ("SIGINT", "SIGHUP"):  # the parent decides what Ctrl-C and a closed terminal mean
            signal.signal(each, lambda *_: None)
    Thread(target=_stop_when_closed, args=(pipe,), daemon=True).start()


def _work(call: Path) -> object:
    """SIGTERM becomes an exception here, so that `finally` blocks run and close the sandbox."""
    signal.signal(signal.SIGTERM, _interrupt)
    try:
        function, arguments = pickle.loads(call.read_bytes())
        return function(*arguments)
    except KeyboardInterrupt:
        remove_own()
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _interrupt(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt


def _stop_when_closed(pipe: Connection) -> None:
    wait([pipe])
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)
