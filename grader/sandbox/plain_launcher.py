"""macOS and Windows: plain child processes, metered but not confined."""

import io
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO

from grader.sandbox.facts import MEGABYTE, Command, Ending, Limits
from grader.sandbox.meter import TICK, Meter
from grader.sandbox.streams import Capture
from grader.sandbox.workspace import Workspace

_NOT_FOUND = 127


class PlainLauncher:
    has_gatekeeper = False

    def __init__(
        self, limits: Limits, workspace: Workspace, python: Path, environment: Mapping[str, str]
    ) -> None:
        self._limits, self._workspace, self._python = limits, workspace, python
        self._environment = environment

    def run(self, command: Command, stdout: Capture, stderr: Capture) -> Ending:
        try:
            process = subprocess.Popen(
                (self._python, *command.argv) if command.python else command.argv,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                cwd=self._workspace.repository / command.folder,
                env={**self._environment, "PYTHONHASHSEED": str(command.hash_seed)},
                start_new_session=True,
            )
        except OSError as error:
            stderr.add(f"{command.argv[0]}: {error.strerror}\n".encode())
            return Ending(_NOT_FOUND, None, 0)
        meter = Meter(process.pid, self._limits, self._workspace, with_root=True)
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
                meter.exceed("output-limit", stdout.total + stderr.total > self._limits.output_mb * MEGABYTE)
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

    def close(self) -> bytes:
        return b""


def _write(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:
        rest = memoryview(data)
        while rest:
            rest = rest[pipe.write(rest) :]


def _read(pipe: IO[bytes], capture: Capture) -> None:
    with pipe:
        while chunk := pipe.read(io.DEFAULT_BUFFER_SIZE * 8):
            capture.add(chunk)
