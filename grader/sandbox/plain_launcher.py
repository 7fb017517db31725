"""macOS and Windows: plain child processes, metered but not confined."""

import io
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from threading import Thread
from typing import IO

from grader.model.run import MEGABYTE, Command, Limits, Run
from grader.sandbox.meter import TICK, Meter
from grader.sandbox.streams import Capture
from grader.sandbox.workspace import Workspace

_NOT_FOUND = 127
_QUIET_SECONDS, _MOST_PAUSES = 0.05, 40


def run_plainly(
    limits: Limits,
    workspace: Workspace,
    environment: Mapping[str, str],
    command: Command,
    stdout: Capture,
    stderr: Capture,
) -> Run:
    try:
        process = subprocess.Popen(
            command.argv,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            cwd=workspace.repository / command.folder,
            env={**environment, "PYTHONHASHSEED": str(command.hash_seed)},
            start_new_session=True,
        )
    except OSError as error:
        stderr.add(f"{command.argv[0]}: {error.strerror}\n".encode())
        return Run(_NOT_FOUND)
    meter = Meter(process.pid, limits, workspace, with_root=True)
    pieces = _line_by_line(command.stdin, meter) if command.line_by_line else [command.stdin]
    waiter = Thread(target=process.wait, daemon=True)
    copiers = [
        Thread(target=_write, args=(process.stdin, pieces), daemon=True),
        Thread(target=_read, args=(process.stdout, stdout), daemon=True),
        Thread(target=_read, args=(process.stderr, stderr), daemon=True),
    ]
    for thread in (waiter, *copiers):
        thread.start()
    try:
        while waiter.is_alive() and not meter.limit:
            waiter.join(TICK)
            meter.exceed("output-limit", stdout.total + stderr.total > limits.output_mb * MEGABYTE)
            meter.tick(waits_for_us=command.line_by_line and copiers[0].is_alive())
    finally:
        if waiter.is_alive():
            meter.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
    for thread in copiers:
        thread.join(5)  # a detached child may hold a pipe open for ever
    return meter.ending(process.wait())


def _line_by_line(text: bytes, meter: Meter) -> Iterator[bytes]:
    """These systems do not tell what a program has read, so each line waits until it stops computing."""
    import psutil

    for line in io.BytesIO(text):
        yield line
        before = None
        with suppress(psutil.Error):
            for _ in range(_MOST_PAUSES):
                if before == (before := [process.cpu_times() for process in meter.processes()]):
                    break
                time.sleep(_QUIET_SECONDS)


def _write(pipe: IO[bytes], pieces: Iterable[bytes]) -> None:
    with suppress(OSError), pipe:
        for piece in pieces:
            rest = memoryview(piece)
            while rest:
                rest = rest[pipe.write(rest) :]


def _read(pipe: IO[bytes], capture: Capture) -> None:
    with pipe:
        while chunk := pipe.read(io.DEFAULT_BUFFER_SIZE * 8):
            capture.add(chunk)
