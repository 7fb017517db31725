"""Allows or refuses the system calls that namespaces and Landlock do not cover. See seccomp_unotify(2)."""

import errno
import fcntl
import os
import struct
from contextlib import suppress

from grader.sandbox.file_calls import FileCalls, Rules, peek, signed
from grader.sandbox.meter import Meter
from grader.sandbox.owner import acting_as
from grader.sandbox.seccomp import CHANGING_FILES, OPENING, READING, SIGNALLING, SPAWNING
from grader.sandbox.syscalls import NAMES

_CLONE_THREAD = 0x10000
_QUESTION = struct.Struct("QIIiIQ6Q")
_ANSWER = struct.Struct("QqiI")
_NEW_DESCRIPTOR = struct.Struct("QIIII")
_RECEIVE, _SEND, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
_SET_FLAGS, _WAKE_ON_THIS_CORE = 0x40082104, 1
_OWN_PROCESS = {f"/proc/self/{name}".encode(): name for name in ("maps", "environ", "cmdline", "stat")}
_CARRY_ON = 1
_SA_FLAGS_AT, _SA_RESTART = 8, 0x10000000


class Gatekeeper:
    def __init__(self, listener: int, launcher: int, rules: Rules, owner: tuple[int, int] | None) -> None:
        self.listener = listener
        self._launcher = launcher
        self._rules, self._owner = rules, owner
        # The caller waits for us, so waking another core only costs time. Linux before 6.6 lacks the flag.
        with suppress(OSError):
            fcntl.ioctl(listener, _SET_FLAGS, _WAKE_ON_THIS_CORE)

    def answer(self, meter: Meter) -> None:
        question = bytearray(_QUESTION.size)
        try:
            fcntl.ioctl(self.listener, _RECEIVE, question)
        except FileNotFoundError:
            return  # the caller has died, or was interrupted
        ticket, caller, _, number, _, _, *arguments = _QUESTION.unpack(question)
        try:
            result = self._rule(ticket, NAMES[number], caller, arguments, meter)
            answer = _ANSWER.pack(ticket, result or 0, 0, _CARRY_ON if result is None else 0)
        except (OSError, ValueError, OverflowError, struct.error) as error:
            answer = _ANSWER.pack(ticket, 0, -(getattr(error, "errno", None) or errno.EPERM), 0)
        with suppress(FileNotFoundError):
            fcntl.ioctl(self.listener, _SEND, answer)

    def _rule(self, ticket: int, call: str, caller: int, arguments: list[int], meter: Meter) -> int | None:
        """Raise to refuse. None lets the call go on, and a number is its result if we made it ourselves."""
        if caller == self._launcher:
            return None
        if call in SPAWNING:
            is_a_thread = call == "clone" and arguments[0] & _CLONE_THREAD
            if not (meter.admit_thread(caller) if is_a_thread else meter.admit_process()):
                raise BlockingIOError(errno.EAGAIN, "too many processes")
            return None
        if call in SIGNALLING:
            if not meter.owns(signed(arguments[0])):
                raise PermissionError
            return None
        with acting_as(self._owner):
            if call == "rt_sigaction":
                _restart_calls(caller, arguments[1])
                return None
            files = FileCalls(caller, self._rules)
            if call in OPENING:
                path_at, flags, mode = arguments[OPENING[call] :][:3]
                if flags in READING:
                    return self._hand_over(ticket, _open_own_process(caller, path_at), flags)
                return self._hand_over(ticket, files.open_stand_in(path_at, flags, mode), flags)
            if call in CHANGING_FILES:
                files.change(call, arguments)
                return 0
            return 0 if files.relink(call, arguments) else None

    def _hand_over(self, ticket: int, file: int | None, flags: int) -> int | None:
        """Move a descriptor of ours to the caller, and give its number there."""
        if file is None:
            return None
        try:
            request = bytearray(_NEW_DESCRIPTOR.pack(ticket, 0, file, 0, flags & os.O_CLOEXEC))
            return int(fcntl.ioctl(self.listener, _ADD_DESCRIPTOR, request))
        finally:
            os.close(file)


def _open_own_process(caller: int, path_at: int) -> int | None:
    """Landlock could only show all of /proc or none. Any other path is left for Landlock to judge."""
    with suppress(OSError, OverflowError):
        if name := _OWN_PROCESS.get(peek(caller, path_at, 32).partition(b"\0")[0]):
            return os.open(f"/proc/{caller}/{name}", os.O_RDONLY)
    return None


def _restart_calls(caller: int, action_at: int) -> None:
    """Add SA_RESTART to a SIGCHLD handler.

    Without it, a fork that waits for us fails if another child ends meanwhile, and sh gives up on a pipeline.
    """
    with suppress(OSError, OverflowError, struct.error), open(f"/proc/{caller}/mem", "r+b", 0) as memory:
        (flags,) = struct.unpack("Q", os.pread(memory.fileno(), 8, action_at + _SA_FLAGS_AT))
        os.pwrite(memory.fileno(), struct.pack("Q", flags | _SA_RESTART), action_at + _SA_FLAGS_AT)
