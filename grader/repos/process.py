"""Running a git command with limits. It and its children end at a limit, on Ctrl-C, or when we do."""

import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from grader.errors import MachineError
from grader.reasons import reason
from grader.repos.errors import RepositoryError
from grader.repos.trees import MIB

_POLL_SECONDS = 0.1
_STDERR_BYTES = 16_384
# Our end of standard input closes however we end, SIGKILL included; the watcher then ends the group.
_TETHER = """
exec 3<&0 </dev/null
{ read -r _ <&3; kill -9 0; } >/dev/null 2>&1 &
"$@" 3<&-
status=$?
kill -9 $!
wait $! 2>/dev/null
exit $status
"""

_cancelled = threading.Event()


class Cancelled(KeyboardInterrupt):
    """Ctrl-C in a thread other than the main one. `except Exception` does not catch it."""


def cancel_all() -> None:
    """Make every call into this package, running or yet to come, end its processes and raise `Cancelled`."""
    _cancelled.set()


def resume() -> None:
    """Undo `cancel_all`, for a program that carries on once its threads have stopped."""
    _cancelled.clear()


def pause(seconds: float) -> None:
    if _cancelled.wait(seconds):
        raise Cancelled


def run(
    command: Sequence[str],
    environment: Mapping[str, str],
    *,
    timeout: float,
    max_output: int,
    feed: bytes | None,
    watch: Callable[[], None],
) -> subprocess.CompletedProcess[bytes]:
    """Raises `RepositoryError` at a limit, `Cancelled`, or whatever `watch` raises meanwhile."""
    pause(0)
    deadline = time.monotonic() + timeout
    pipe = subprocess.PIPE
    try:
        # A new session has no terminal, so not even ssh can ask a question.
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, bufsize=0, start_new_session=True
        )
    except OSError as error:
        raise MachineError(f"Cannot start {command[0]}: {error.strerror}.") from error

    def check() -> None:
        pause(0)
        watch()
        if time.monotonic() > deadline:
            raise RepositoryError("time-out", reason("repo.time-out", seconds=timeout))

    with process:
        try:
            stdout, stderr = _exchange(process, feed, max_output, check)
        except BaseException:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
        return subprocess.CompletedProcess(command, process.wait(), stdout, stderr)


def tethered(command: Sequence[str]) -> list[str]:
    """Wrap a command so that it ends if this process is killed. It cannot be given input."""
    return ["/bin/sh", "-c", _TETHER, "sh", *command]


def _exchange(
    process: subprocess.Popen[bytes], feed: bytes | None, max_output: int, check: Callable[[], None]
) -> tuple[bytes, bytes]:
    assert process.stdin and process.stdout and process.stderr  # noqa: PT018
    stdout, stderr, unsent = bytearray(), bytearray(), memoryview(feed or b"")
    with selectors.PollSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ, stdout)
        selector.register(process.stderr, selectors.EVENT_READ, stderr)
        if feed is not None:
            os.set_blocking(process.stdin.fileno(), False)
            selector.register(process.stdin, selectors.EVENT_WRITE)
        while selector.get_map():
            ready = selector.select(_POLL_SECONDS)
            if not ready and process.poll() is not None and not selector.select(0):
                break  # a daemon, such as ssh's shared connection, has kept a pipe open
            for key, _ in ready:
                if key.fileobj is process.stdin:
                    if not (unsent := _send(key.fd, unsent)):
                        selector.unregister(process.stdin)
                        process.stdin.close()
                elif chunk := os.read(key.fd, 1 << 16):
                    key.data.extend(chunk)
                else:
                    selector.unregister(key.fileobj)
            del stderr[:-_STDERR_BYTES]
            if len(stdout) > max_output:
                message = reason("repo.listing-too-long", limit=max_output // MIB)
                raise RepositoryError("too-large", message)
            check()
    return bytes(stdout), bytes(stderr)


def _send(descriptor: int, data: memoryview) -> memoryview:
    try:
        return data[os.write(descriptor, data) :]
    except BrokenPipeError:
        return data[:0]
