"""The system calls that Python does not wrap."""

from __future__ import annotations

import ctypes
import os
import struct

_PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 4, 36, 38
_CAPABILITY_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_prctl = _libc.prctl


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


def drop_privileges() -> None:
    """Lose root's capabilities, and the means to get them back by running a program."""
    _checked(_prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    _checked(_libc.capset(struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24)))


def install_filter(seccomp: int, code: bytes, flags: int = 0) -> int:
    buffer = ctypes.create_string_buffer(code)
    return syscall(seccomp, 1, flags, struct.pack("HP", len(code) // 8, ctypes.addressof(buffer)))
