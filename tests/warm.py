"""Runs `grade` in a fork of a process that has already imported it.

Importing is most of what a short command costs, and each pool worker pays it again. A fork still has its own
folder, environment, streams, caches and exit status, and runs the real `main`. Only the pool is replaced.
"""

import atexit
import gc
import os
import pickle
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

_LONGEST_REQUEST = 2**17
_NOT_FOR_COMMANDS = re.compile(r"\.(inside|__main__|pytest_plugin)\b")
_LIBRARIES_IMPORTED_LATE = ("filelock", "networkx", "packaging.requirements", "psutil", "rich.progress")


class WarmParent:
    """The tests' end. It runs one command at a time."""

    def __init__(self):
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__],
                cwd=Path(__file__).parent.parent,
                stdin=theirs,
                stdout=subprocess.PIPE,  # so that sys.stdout is set up for a pipe, which each fork gets
                stderr=subprocess.PIPE,
            )
        atexit.register(self._close)

    def run(self, args, cwd, env):
        (out, their_out), (err, their_err) = os.pipe(), os.pipe()
        with open(out, encoding="utf-8") as out, open(err, encoding="utf-8") as err:
            try:
                request = pickle.dumps((args, os.path.abspath(cwd), env))
                socket.send_fds(self._control, [request], [their_out, their_err])
            finally:
                os.close(their_out)
                os.close(their_err)
            pid = self._number()
            with ThreadPoolExecutor(2) as readers:
                printed = readers.map(lambda stream: stream.read(), (out, err))
                try:
                    status = self._number()
                except BaseException:
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGTERM)
                    raise
                return subprocess.CompletedProcess(["grade", *args], status, *printed)

    def _number(self):
        with suppress(ConnectionError):
            if reply := self._control.recv(32):
                return int(reply)
        raise RuntimeError(f"The warm parent has ended:\n{self._process.stderr.read().decode()}")

    def _close(self):
        self._control.close()
        self._process.communicate()


class PoolOfOne:
    """Does a worker's jobs in this process, one at a time. They and their results are still pickled."""

    def __init__(self, size):
        self.size = size
        self._lock = threading.Lock()

    def call(self, function, *arguments):
        with self._lock:
            function, arguments = _copied((function, arguments))
            return _copied(function(*arguments))

    def close(self):
        pass


def _copied(value):
    return pickle.loads(pickle.dumps(value))


def _warm_up():
    gc.disable()
    import_module("grader.pool").LocalPool = PoolOfOne
    for module in walk_packages(import_module("grader").__path__, "grader."):
        if not _NOT_FOR_COMMANDS.search(module.name):
            _compile_templates(import_module(module.name))
    for name in _LIBRARIES_IMPORTED_LATE:
        import_module(name)
    import_module("chardet").detect(b"id,repo")  # which loads its tables
    gc.freeze()
    gc.enable()


def _compile_templates(module):
    for value in vars(module).values():
        if isinstance(value, import_module("jinja2").Environment):
            for name in value.list_templates(["html"]):
                value.get_template(name)


def _fork_for_each_request():
    """Returns only in a fork, with its request."""
    with socket.socket(fileno=os.dup(0)) as control:
        while True:
            request, streams, _, _ = socket.recv_fds(control, _LONGEST_REQUEST, 2)
            if not request:
                os._exit(0)
            if not (pid := os.fork()):
                return streams, *pickle.loads(request)
            for stream in streams:
                os.close(stream)
            control.send(b"%d" % pid)
            control.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def _become(streams, args, cwd, env):
    """Take on what a new process would have started with."""
    for number, stream in enumerate([os.open(os.devnull, os.O_RDONLY), *streams]):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    tempfile.tempdir = None
    sys.path[0], sys.argv[1:] = cwd, args


def _serve():
    status = 1

    @atexit.register  # first, so it runs after the grader's own
    def exit_without_freeing_memory():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)

    _warm_up()
    _become(*_fork_for_each_request())
    try:
        import_module("grader.cli.main").main()
    except SystemExit as ending:
        status = ending.code or 0


if __name__ == "__main__":
    _serve()
