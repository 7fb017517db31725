"""Finding out whether a back end works here, by trying it."""

import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from subprocess import list2cmdline

from grader.model.run import Backend, Command, Isolation, LauncherError, Limits
from grader.model.tree import Tree
from grader.sandbox.session import open_sandbox

CONFINING: tuple[Backend, ...] = ("bubblewrap", "landlock")


def remedy(arguments: Sequence[str] = ("--submissions", "download.zip")) -> str:
    """What to do when no back end works. Off Linux, it is to run `grade` in a container, with `arguments`."""
    if sys.platform == "linux":
        return "Install bubblewrap, or use a kernel with Landlock switched on (Linux 5.13 or later)."
    if sys.platform == "win32":
        typed = list2cmdline(each.replace("\\", "/") for each in arguments)
    else:
        typed = shlex.join(arguments)
    return (
        "The sandbox needs Linux, so use the container. Build it once, in the grader's clone:\n\n"
        "    docker build -f Containerfile -t grader .\n\n"
        "Then run this here. It sees only this folder, so name files by relative paths.\n\n"
        f"    docker run --rm -it -v .:/course grader {typed}"
    ).rstrip()


_TRIAL = Tree({"trial.py": b"import random\nopen('proof', 'w').close()\n"})


@dataclass(frozen=True)
class Probe:
    backend: Backend
    problem: str | None
    gaps: tuple[str, ...] = ()  # guarantees that it cannot give here


def probe(isolation: Isolation) -> Probe:
    backend = isolation.backend
    if sys.platform != "linux" and backend != "none":
        return Probe(backend, "it needs Linux")
    try:
        with open_sandbox(_TRIAL, Limits(), isolation) as sandbox:
            run = sandbox.run(Command(("trial.py",)))
    except LauncherError as error:
        return Probe(backend, str(error))
    if not run.finished or "proof" not in run.files:
        return Probe(
            backend, f"Python does not run in it: {run.stderr.decode(errors='replace').strip()[-200:]}"
        )
    return Probe(backend, None, _gaps(backend, sandbox.has_gatekeeper))


def _gaps(backend: Backend, has_gatekeeper: bool) -> tuple[str, ...]:
    if backend == "none":
        return ("A program can read and change your files, use the network and signal your processes.",)
    if backend == "landlock":
        return ("A program can learn the size and date of a file whose path it guesses, though not read it.",)
    if not has_gatekeeper:
        return (
            "seccomp notification is unavailable, so processes are counted ten times a second rather than at "
            "each fork. Under root, a program could also change the permissions of /dev/null and the like.",
        )
    return ()
