"""Allows or refuses the system calls that namespaces and Landlock do not cover. See seccomp_unotify(2)."""

import errno
import fcntl
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.sandbox.meter import Meter
from grader.sandbox.seccomp import CHANGING_METADATA, OPENING, SIGNALLING, SPAWNING
from grader.sandbox.syscalls import NAMES

_QUESTION = struct.Struct("QIIiIQ6Q")
_ANSWER = struct.Struct("QqiI")
_NEW_DESCRIPTOR = struct.Struct("QIIII")
_RECEIVE, _SEND, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
_OWN_PROCESS = {f"/proc/self/{name}".encode(): name for name in ("maps", "environ", "cmdline")}
_CARRY_ON = 1
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100
_UTIME_NOW, _UTIME_OMIT = 2**30 - 1, 2**30 - 2
_SA_FLAGS_AT, _SA_RESTART = 8, 0x10000000
_PATH_MAX = 4096


class Gatekeeper:
    def __init__(self, listener: int, launcher: int, work: Path) -> None:
        self.listener = listener
        self._launcher = launcher
        self._work = work

    def answer(self, meter: Meter) -> None:
        question = bytearray(_QUESTION.size)
        try:
            fcntl.ioctl(self.listener, _RECEIVE, question)
        except FileNotFoundError:
            return  # the caller has died, or was interrupted
        ticket, caller, _, number, _, _, *arguments = _QUESTION.unpack(question)
        try:
            if NAMES[number] in OPENING:
                answer = self._open_own_process(ticket, caller, arguments[OPENING[NAMES[number]]])
            else:
                done_for_it = self._rule(NAMES[number], caller, arguments, meter)
                answer = _ANSWER.pack(ticket, 0, 0, 0 if done_for_it else _CARRY_ON)
        except (OSError, ValueError, OverflowError, struct.error) as error:
            answer = _ANSWER.pack(ticket, 0, -(getattr(error, "errno", None) or errno.EPERM), 0)
        with suppress(FileNotFoundError):
            fcntl.ioctl(self.listener, _SEND, answer)

    def _rule(self, call: str, caller: int, arguments: list[int], meter: Meter) -> bool:
        """Raise to refuse. True means that the call has been made on the caller's behalf."""
        if caller == self._launcher:
            return False
        if call in CHANGING_METADATA:
            self._change_metadata(call, caller, arguments)
            return True
        if call in SPAWNING and not meter.admit_process():
            raise BlockingIOError(errno.EAGAIN, "too many processes")
        if call in SIGNALLING and not meter.owns(_signed(arguments[0])):
            raise PermissionError
        if call == "rt_sigaction":
            _restart_calls(caller, arguments[1])
        return False

    def _open_own_process(self, ticket: int, caller: int, path_at: int) -> bytes:
        """Landlock could only show all of /proc or none. Any other path is left for Landlock to judge."""
        with suppress(OSError, OverflowError):
            name = _OWN_PROCESS.get(_peek(caller, path_at, 32).partition(b"\0")[0])
            if name and caller != self._launcher:
                with open(f"/proc/{caller}/{name}", "rb", 0) as file:
                    request = bytearray(_NEW_DESCRIPTOR.pack(ticket, 0, file.fileno(), 0, 0))
                    return _ANSWER.pack(ticket, fcntl.ioctl(self.listener, _ADD_DESCRIPTOR, request), 0, 0)
        return _ANSWER.pack(ticket, 0, 0, _CARRY_ON)

    def _change_metadata(self, call: str, caller: int, arguments: list[int]) -> None:
        # Made here, on a file held open: the caller could swap the path once it had been approved.
        if call == "chmod":
            arguments = [_AT_FDCWD, *arguments]
        elif call == "fchmod":
            arguments = [arguments[0], 0, arguments[1]]
        folder, name, value = arguments[:3]
        on_link = call == "utimensat" and arguments[3] & _AT_SYMLINK_NOFOLLOW
        with self._file_in_work(caller, _signed(folder), name, os.O_NOFOLLOW if on_link else 0) as file:
            if call != "utimensat":
                os.chmod(file, value & 0o777)
                return
            seconds, nanoseconds = (
                struct.unpack("16xqq", _peek(caller, value, 32)) if value else (0, _UTIME_NOW)
            )
            if nanoseconds == _UTIME_NOW:
                os.utime(file)
            elif nanoseconds != _UTIME_OMIT:
                os.utime(file, ns=(seconds * 10**9 + nanoseconds,) * 2)

    @contextmanager
    def _file_in_work(self, caller: int, folder: int, name_at: int, flags: int) -> Iterator[str]:
        path = f"/proc/{caller}/cwd" if folder == _AT_FDCWD else f"/proc/{caller}/fd/{folder}"
        if name := os.fsdecode(_peek(caller, name_at, _PATH_MAX).partition(b"\0")[0]) if name_at else "":
            path = os.path.join(path, name)
        descriptor = os.open(path, os.O_PATH | flags)
        try:
            held = f"/proc/self/fd/{descriptor}"
            if not os.readlink(held).startswith(f"{self._work}/"):
                raise PermissionError
            yield held
        finally:
            os.close(descriptor)


def _restart_calls(caller: int, action_at: int) -> None:
    """Add SA_RESTART to a SIGCHLD handler.

    Without it, a fork that waits for us fails if another child ends meanwhile, and sh gives up on a pipeline.
    """
    with suppress(OSError, OverflowError, struct.error), open(f"/proc/{caller}/mem", "r+b", 0) as memory:
        (flags,) = struct.unpack("Q", os.pread(memory.fileno(), 8, action_at + _SA_FLAGS_AT))
        os.pwrite(memory.fileno(), struct.pack("Q", flags | _SA_RESTART), action_at + _SA_FLAGS_AT)


def _peek(process: int, address: int, size: int) -> bytes:
    with open(f"/proc/{process}/mem", "rb", 0) as memory:
        return os.pread(memory.fileno(), size, address)


def _signed(argument: int) -> int:
    return (argument + 2**31) % 2**32 - 2**31
