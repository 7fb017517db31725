"""Linux: our end of the confined process that starts each run. Its own code is in `inside`."""

import marshal
import os
import select
import shutil
import signal
import socket
import struct
import subprocess
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from grader.errors import MachineError
from grader.model.run import MEGABYTE, Command, Isolation, LauncherError, Limits, Run
from grader.sandbox import seccomp, syscalls
from grader.sandbox.ceilings import backstop_seconds, require_room, stack_bytes
from grader.sandbox.file_calls import Rules
from grader.sandbox.gatekeeper import Gatekeeper
from grader.sandbox.inside import kernel
from grader.sandbox.meter import TICK, Meter
from grader.sandbox.streams import Capture, Pipes
from grader.sandbox.typist import Typist
from grader.sandbox.view import bubblewrap_command, view_for
from grader.sandbox.workspace import Workspace

_BOOT = "from _launcher.serve import main\nmain()\n"
_START_UP_SECONDS = 300
_SEND_BUFFER = 2**18  # holds the longest request
_CREDENTIALS = struct.Struct("iII")


class Launcher:
    def __init__(
        self,
        isolation: Isolation,
        limits: Limits,
        workspace: Workspace,
        python: Path,
        environment: Mapping[str, str],
        runtime: Path,
    ) -> None:
        require_room(limits, isolation.needs.stack_mb)
        self._isolation, self._limits, self._workspace = isolation, limits, workspace
        self._landlock = kernel.landlock_version() if isolation.backend == "landlock" else None
        self._rules = Rules(workspace.root, limits.disk_mb * MEGABYTE, moves=self._landlock == 1)
        self.gatekeeper: Gatekeeper | None = None
        self._pid: int | None = None
        argv = self._install(python, runtime)
        if owner := workspace.owner:
            _lend(runtime, owner)
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._control.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        self._control.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
        as_owner: dict[str, Any] = {"user": owner[0], "group": owner[1], "extra_groups": []} if owner else {}
        with theirs:
            try:
                self._process: subprocess.Popen[bytes] = subprocess.Popen(
                    [*argv, str(theirs.fileno())],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    pass_fds=[theirs.fileno()],
                    cwd=workspace.root,
                    env=environment,
                    start_new_session=True,
                    **as_owner,
                )
            except OSError as error:
                self._control.close()
                if owner and isinstance(error, PermissionError):
                    raise LauncherError(f"the user {isolation.user} cannot run {python.resolve()}") from error
                raise LauncherError(f"cannot start {argv[0]}: {error.strerror}") from error
        try:
            self._await_greeting()
        except BaseException:
            self.close()
            raise

    def run(self, command: Command, stdout: Capture, stderr: Capture) -> Run:
        assert self._pid is not None
        meter = Meter(self._pid, self._limits, self._workspace)
        typist = Typist(command.stdin, meter) if command.line_by_line else None
        with closing(Pipes(command.stdin, stdout, stderr, self._workspace.owner, typist)) as pipes:
            self._send(command, pipes.theirs)
            self._watch(meter, pipes)
            status, microseconds, peak_kb, strays = map(int, self._receive().split())
            if strays:
                self._end_strays(meter)
            pipes.drain()
        return meter.ending(os.waitstatus_to_exitcode(status), microseconds / 1e6, peak_kb * 1024)

    def interrupt(self) -> None:
        with suppress(OSError):  # it is closed already
            self._control.shutdown(socket.SHUT_RDWR)

    def close(self) -> bytes:
        """End everything inside, and give what the launcher itself wrote to standard error."""
        self._control.close()  # the guardian then kills every process inside
        if self.gatekeeper:
            os.close(self.gatekeeper.listener)
            self.gatekeeper = None
        if self._process.returncode is not None:
            return b""
        if self._isolation.backend == "bubblewrap" and self._pid and self._process.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)
        try:
            return self._process.communicate(timeout=60)[1]
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
            return b""

    def _install(self, python: Path, runtime: Path) -> list[str]:
        backend, limits = self._isolation.backend, self._limits
        settings: dict[str, Any] = {"backend": backend, "seccomp": None, **vars(limits)}
        needs = self._isolation.needs
        settings["reserves_addresses"] = needs.reserves_addresses
        settings["fixed_addresses"] = needs.fixed_addresses
        settings["backstop_seconds"] = backstop_seconds(limits)
        settings["stack_bytes"] = stack_bytes(limits, needs.stack_mb)
        if backend != "none" and syscalls.SUPPORTED:
            is_landlock = backend == "landlock"
            questions = seccomp.questions(
                signals=is_landlock, opening=is_landlock and needs.reads_own_process, moves=self._rules.moves
            )
            settings["seccomp"] = syscalls.NUMBERS["seccomp"], questions, seccomp.refusals()
        elif backend == "landlock":
            raise LauncherError("there is no seccomp filter for this kind of processor")
        if backend == "landlock":
            view = view_for(self._isolation)
            settings["landlock"] = self._landlock
            settings["listable"] = [str(root) for root in view.roots if root.is_dir()]
            settings["readable"] = [*view.pieces, str(runtime)]
            settings["writable"] = str(self._workspace.root)
        shutil.copytree(Path(__file__).with_name("inside"), runtime / "_launcher")
        (runtime / "settings").write_bytes(marshal.dumps(settings, 4))
        (runtime / "boot.py").write_text(_BOOT)
        argv = [str(python), str(runtime / "boot.py"), str(runtime / "settings")]
        if backend == "bubblewrap":
            return bubblewrap_command(view_for(self._isolation), runtime, self._workspace.root) + argv
        return argv

    def _await_greeting(self) -> None:
        self._control.settimeout(_START_UP_SECONDS)
        with suppress(TimeoutError, ConnectionError):
            greeting, extras, _, _ = self._control.recvmsg(16, 256, socket.MSG_CMSG_CLOEXEC)
            attached = {kind: data for _, kind, data in extras}
            if greeting:
                # The kernel gives the sender's number as we see it, outside its namespace.
                self._pid = pid = _CREDENTIALS.unpack(attached[socket.SCM_CREDENTIALS])[0]
                if socket.SCM_RIGHTS in attached:
                    (listener,) = struct.unpack("i", attached[socket.SCM_RIGHTS])
                    self.gatekeeper = Gatekeeper(listener, pid, self._rules, self._workspace.owner)
                self._receive()  # it is fully confined
                self._control.settimeout(None)
                return
        raise self._died()

    def _send(self, command: Command, streams: list[int]) -> None:
        folder = self._workspace.inside + command.folder
        words = [word.encode(errors="surrogateescape") for word in command.argv]
        warm = command.warm and command.python
        request = marshal.dumps((words, folder, command.hash_seed, warm, self._workspace.edition), 4)
        try:
            socket.send_fds(self._control, [request], streams)
        except ConnectionError:
            raise self._died() from None

    def _receive(self) -> bytes:
        with suppress(ConnectionError):
            if message := self._control.recv(256):
                return message
        raise self._died()

    def _died(self) -> MachineError:
        last_words = self.close().decode(errors="replace").strip().rpartition("\n")[2]
        if self._pid and self._isolation.backend == "none" and self._isolation.user:
            # Not a LauncherError, which is retried: a program that outlived its launcher could then
            # plant links for root to write through.
            return MachineError("The process that watches the program was killed, perhaps by the program.")
        return LauncherError(last_words or "the sandbox ended unexpectedly")

    def _watch(self, meter: Meter, pipes: Pipes) -> None:
        """Handle the run's streams and system calls until the launcher reports that it has ended."""
        poll = select.poll()
        listener = [self.gatekeeper.listener] if self.gatekeeper else []
        for descriptor in (self._control.fileno(), *pipes.captures, *listener):
            poll.register(descriptor, select.POLLIN)
        while True:
            # Input that is still to be sent is topped up at each turn, so the turns come quickly.
            for descriptor, event in poll.poll(1 if pipes.feed() else TICK * 1000):
                if descriptor == self._control.fileno():
                    return
                if descriptor in pipes.captures:
                    pipes.read(descriptor)
                elif self.gatekeeper and event & select.POLLIN:
                    self.gatekeeper.answer(meter)
                else:
                    poll.unregister(descriptor)  # no caller is left, and older kernels would block on it
            printed = sum(capture.total for capture in pipes.captures.values())
            meter.exceed("output-limit", printed > self._limits.output_mb * MEGABYTE)
            meter.tick(waits_for_us=pipes.awaits_typist)
            if meter.limit:
                meter.kill()

    def _end_strays(self, meter: Meter) -> None:
        # The gatekeeper is not listening, so no new process can appear while we work.
        poll = select.poll()
        poll.register(self._control, select.POLLIN)
        meter.kill()
        while not poll.poll(10):
            meter.kill()
        self._receive()


def _lend(runtime: Path, owner: tuple[int, int]) -> None:
    """Let another user read the runtime, whatever our umask is."""
    os.chown(runtime.parent, -1, owner[1])
    runtime.parent.chmod(0o710)
    for path in (runtime, *runtime.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755)
