"""macOS and Windows: plain child processes, metered but not confined."""

import io
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from threading import Thread
from typing import IO

from grader.sandbox.facts import MEGABYTE, Command, Limits, Run
from grader.sandbox.meter import TICK, Meter
from grader.sandbox.streams import Capture
from grader.sandbox.workspace import Workspace

_NOT_FOUND = 127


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
    waiter = Thread(target=process.wait, daemon=True)
    copiers = [
        Thread(target=_write, args=(process.stdin, command.stdin), daemon=True),
        Thread(target=_read, args=(process.stdout, stdout), daemon=True),
        Thread(target=_read, args=(process.stderr, stderr), daemon=True),
    ]
    for thread in (waiter, *copiers):
        thread.start()
    try:
        while waiter.is_alive() and not meter.limit:
            waiter.join(TICK)
            meter.exceed("output-limit", stdout.total + stderr.total > limits.output_mb * MEGABYTE)
            meter.tick()
    finally:
        if waiter.is_alive():
            meter.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
    for thread in copiers:
        thread.join(5)  # a detached child may hold a pipe open for ever
    return meter.ending(process.wait())


def _write(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:
        rest = memoryview(data)
        while rest:
            rest = rest[pipe.write(rest) :]


def _read(pipe: IO[bytes], capture: Capture) -> None:
    with pipe:
        while chunk := pipe.read(io.DEFAULT_BUFFER_SIZE * 8):
            capture.add(chunk)
