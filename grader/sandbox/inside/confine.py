"""Confining the launcher. Every program that it starts inherits the restrictions."""

from __future__ import annotations

import _socket
import os
import resource
import select
import struct
from types import SimpleNamespace

from . import kernel

_MEGABYTE = 2**20
OPEN_FILES = 256
_SIGKILL = 9
_SCM_RIGHTS = 1  # `sitecustomize` removes it from `_socket`
_NEW_LISTENER, _WAIT_KILLABLE = 8, 32
# The meter judges the memory in use. This only stops one huge request, and leaves room for threads' stacks.
SPARE_ADDRESS_SPACE_MB = 2048
_THREADS_STACK_MB = 16  # with room for what malloc reserves for each


def everything(settings: SimpleNamespace, control: _socket.socket) -> None:
    kernel.adopt_orphans()
    kernel.set_inspectable(False)
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_NOFILE, OPEN_FILES)
    _lower(resource.RLIMIT_FSIZE, settings.disk_mb * _MEGABYTE)
    if not settings.reserves_addresses:
        spare = SPARE_ADDRESS_SPACE_MB + settings.spare_threads * _THREADS_STACK_MB
        _lower(resource.RLIMIT_AS, (settings.memory_mb + spare) * _MEGABYTE)
    if settings.fixed_addresses:
        kernel.fix_addresses()
    if settings.backend != "none":
        kernel.drop_privileges()
    if settings.backend == "landlock":
        kernel.landlock(settings.landlock, settings.listable, settings.readable, settings.writable)
    if settings.seccomp is None:
        control.send(b"hello")
        return
    seccomp, questions, refusals = settings.seccomp
    listener = _listen(seccomp, questions)
    if listener is not None:
        control.sendmsg([b"hello"], [(_socket.SOL_SOCKET, _SCM_RIGHTS, struct.pack("i", listener))])
        _socket.close(listener)
    elif settings.backend == "landlock":
        raise SystemExit("seccomp notification is unavailable")
    else:
        _lower(resource.RLIMIT_NPROC, 4 * settings.processes + settings.spare_threads)
        control.send(b"hello")
    kernel.install_filter(seccomp, refusals)


def _listen(seccomp: int, questions: bytes) -> int | None:
    for flags in (_NEW_LISTENER | _WAIT_KILLABLE, _NEW_LISTENER):  # the first needs Linux 5.19
        try:
            return kernel.install_filter(seccomp, questions, flags)
        except OSError:
            continue
    return None  # a process can have one listener, and some container managers take it


def _lower(kind: int, value: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))


def guard(control: int) -> None:
    """Where there is no process namespace: fork, and return in the child.

    The parent is the guardian. Unconfined, it ends everything once the child or the grader has gone.
    """
    kernel.adopt_orphans()
    launcher = os.fork()
    if launcher == 0:
        return
    hang_up = select.poll()
    hang_up.register(control, 0)
    while os.waitpid(launcher, os.WNOHANG)[0] == 0:
        if hang_up.poll(200):
            os.kill(launcher, _SIGKILL)
            os.waitpid(launcher, 0)
            break
    try:
        while True:
            os.waitpid(-1, os.WNOHANG)
            for child in _children():
                os.kill(child, _SIGKILL)
    except ChildProcessError:
        os._exit(0)


def _children() -> list[int]:
    children = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{pid}/stat", "rb") as file:
                parent = int(file.read().rpartition(b") ")[2].split()[1])
        except (OSError, IndexError):
            continue
        if parent == os.getpid():
            children.append(int(pid))
    return children
