"""Undoing what the instructor's shell passed down, so that no mark depends on it."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import resource
import sys

_UMASK = 0o022
_NOT_ALWAYS_SET = ("AS", "CPU", "DATA", "MEMLOCK", "NPROC", "SIGPENDING")  # `confine` sets the other limits
_IGNORED_BY_PYTHON = (_signal.SIGPIPE, _signal.SIGXFSZ)


def forget(stack_bytes: int) -> None:
    if resource.getrlimit(resource.RLIMIT_STACK)[0] != stack_bytes:
        resource.setrlimit(resource.RLIMIT_STACK, (stack_bytes, resource.getrlimit(resource.RLIMIT_STACK)[1]))
        # The C library took the size of threads' stacks from the old limit, as this process started.
        os.execv(sys.executable, [sys.executable, *sys.argv])
    for name in _NOT_ALWAYS_SET:
        kind = getattr(resource, f"RLIMIT_{name}")
        ceiling = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (ceiling, ceiling))
    os.umask(_UMASK)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, [])
    for number in _signal.valid_signals():
        if _signal.getsignal(number) == _signal.SIG_IGN and number not in _IGNORED_BY_PYTHON:
            _signal.signal(number, _signal.SIG_DFL)
