"""Confine this process, then start one run for each request."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import os
import resource
import sys
from types import SimpleNamespace

from . import confine, inherited
from .kernel import fork_here
from .warm import Script, Scripts

_LONGEST_REQUEST = 2**18
_INT = 4
_NOT_FOUND = 127


def main() -> None:
    with open(sys.argv[1], "rb") as file:
        settings = SimpleNamespace(**marshal.load(file))
    inherited.forget(settings.stack_bytes)
    control = _socket.socket(fileno=int(sys.argv[2]))
    del sys.path[0]
    if settings.backend != "bubblewrap":
        confine.guard(control.fileno())
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)  # process 1 gets only the signals that it handles
    confine.everything(settings, control)
    control.send(b"confined")
    _serve(control, settings.backstop_seconds).run()


def _serve(control: _socket.socket, cpu_seconds: int) -> Script:
    """Returns only in a child that is to run a warm script."""
    scripts, seed_in_force = Scripts(), None
    inbox, cores = bytearray(_LONGEST_REQUEST), os.sched_getaffinity(0)
    while True:
        size, attached, _, _ = control.recvmsg_into([inbox], _socket.CMSG_SPACE(3 * _INT))
        if not size:
            os._exit(0)
        argv, folder, hash_seed, warm, edition = marshal.loads(memoryview(inbox)[:size])
        streams = memoryview(attached[0][2]).cast("i").tolist()
        script = scripts.aimed(folder, argv, edition) if warm else None
        if hash_seed != seed_in_force:  # here, since each page that the child touches is copied
            os.putenv("PYTHONHASHSEED", str(seed_in_force := hash_seed))
        child = fork_here(cores)
        if child == 0:
            control.close()
            _become_run(streams, folder, cpu_seconds)
            return script or _execute(argv)
        for stream in streams:
            os.close(stream)
        _report(control, child)


def _become_run(streams: list[int], folder: str, cpu_seconds: int) -> None:
    os.setsid()
    for standard, stream in enumerate(streams):
        os.dup2(stream, standard)
        os.close(stream)
    os.chdir(folder)
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))


def _execute(argv: list[bytes]) -> Script:
    for ignored_by_python in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(ignored_by_python, _signal.SIG_DFL)
    try:
        (os.execv if b"/" in argv[0] else os.execvp)(argv[0], argv)  # execvp is slow Python
    except OSError as error:
        os.write(2, argv[0] + f": {error.strerror}\n".encode())
        os._exit(_NOT_FOUND)


def _report(control: _socket.socket, child: int) -> None:
    """Wait for the run's first process. Orphans come to us, so having no child means that all are gone."""
    ended = peak = 0
    cpu = 0.0
    while ended != child:
        ended, status, usage = os.wait4(-1, 0)
        cpu += usage.ru_utime + usage.ru_stime
        peak = max(peak, usage.ru_maxrss)
    strays = not _reap(os.WNOHANG)
    control.send(b"%d %d %d %d" % (status, cpu * 1e6, peak, strays))
    if strays:
        _reap(0)
        control.send(b"clear")


def _reap(options: int) -> bool:
    try:
        while os.waitpid(-1, options)[0]:
            pass
    except ChildProcessError:
        return True
    return False
