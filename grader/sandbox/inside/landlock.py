"""Restricting this process and its descendants to a few folders. See landlock(7)."""

from __future__ import annotations

import os
import stat
import struct

from .kernel import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_CHAR, _MAKE_SOCK, _MAKE_BLOCK, _IOCTL_DEV = 1 << 6, 1 << 9, 1 << 11, 1 << 15
_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}
_SIGNALS_AND_ABSTRACT_SOCKETS = 3
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")


def restrict(listable: list[str], readable: list[str], writable: str) -> None:
    try:
        version = syscall(_CREATE_RULESET, None, 0, 1)
    except OSError:
        raise SystemExit("this kernel has no Landlock, or it is switched off") from None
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
