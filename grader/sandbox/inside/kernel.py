"""The system calls that Python does not wrap, Landlock's among them."""

from __future__ import annotations

import ctypes
import os
import stat
import struct

_PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 4, 36, 38
_CAPABILITY_VERSION_3 = 0x20080522
_ADDR_NO_RANDOMIZE = 0x40000

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_CHAR, _MAKE_SOCK, _MAKE_BLOCK, _IOCTL_DEV = 1 << 6, 1 << 9, 1 << 11, 1 << 15
_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}
_SIGNALS_AND_ABSTRACT_SOCKETS = 3
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _current_core = _libc.prctl, _libc.sched_getcpu


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def syscall(number: int, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(word) if isinstance(word, int) else word for word in (number, *arguments)]
    return _checked(_libc.syscall(*words))


def adopt_orphans() -> None:
    _checked(_prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))


def set_inspectable(inspectable: bool) -> None:
    """Whether processes of the same user may read this one's memory and descriptors."""
    _prctl(_PR_SET_DUMPABLE, inspectable, 0, 0, 0)


def fix_addresses() -> None:
    """Programs started from here are laid out alike each time, unless a container's profile refuses this."""
    _libc.personality(_ADDR_NO_RANDOMIZE)


def fork_here(cores: set[int]) -> int:
    """A fork that starts on this core, which we are about to leave idle. Both may then use all `cores`.

    Linux counts our core as busy, and would often queue the child behind another student's program.
    """
    try:
        os.sched_setaffinity(0, [_current_core()])
    except (OSError, ValueError):  # it is only quicker
        return os.fork()
    child = os.fork()
    os.sched_setaffinity(0, cores)
    return child


def drop_privileges() -> None:
    """Lose root's capabilities, and the means to get them back by running a program."""
    _checked(_prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    _checked(_libc.capset(struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24)))


def install_filter(seccomp: int, code: bytes, flags: int = 0) -> int:
    buffer = ctypes.create_string_buffer(code)
    return syscall(seccomp, 1, flags, struct.pack("HP", len(code) // 8, ctypes.addressof(buffer)))


def landlock_version() -> int:
    """0 if there is no Landlock."""
    try:
        return syscall(_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def landlock(version: int, listable: list[str], readable: list[str], writable: str) -> None:
    """Restrict this process and its descendants to a few folders. See landlock(7)."""
    if not version:
        raise SystemExit("this kernel has no Landlock, or it is switched off")
    everything = (1 << _RIGHTS_IN_VERSION[min(version, 5)]) - 1
    handled = struct.pack("QQQ", everything, 0, _SIGNALS_AND_ABSTRACT_SOCKETS if version >= 6 else 0)
    ruleset = syscall(_CREATE_RULESET, handled, len(handled), 0)
    for path in listable:
        _allow(ruleset, path, _READ_DIR)
    for path in readable:
        _allow(ruleset, path, _READ_DIR | _READ_FILE | _EXECUTE)
    for path in _DEVICES:
        _allow(ruleset, path, _READ_FILE | _WRITE_FILE)
    _allow(ruleset, writable, everything & ~(_MAKE_CHAR | _MAKE_SOCK | _MAKE_BLOCK | _IOCTL_DEV))
    syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        target = os.open(path, os.O_PATH)
    except OSError:
        return  # what we cannot reach, the program cannot either
    if not stat.S_ISDIR(os.fstat(target).st_mode):
        rights &= ~_READ_DIR
    syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, target), 0)
    os.close(target)
