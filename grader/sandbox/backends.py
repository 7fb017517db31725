"""Finding out whether a back end works here, by trying it."""

import sys
from dataclasses import dataclass

from grader.model.run import Backend, Command, Isolation, LauncherError, Limits
from grader.model.tree import Tree
from grader.sandbox.session import open_sandbox

CONFINING: tuple[Backend, ...] = ("bubblewrap", "landlock")

REMEDY = (
    "Install bubblewrap, or use a kernel with Landlock switched on (Linux 5.13 or later)."
    if sys.platform == "linux"
    else "To keep the sandbox on Windows, run the grader inside WSL2; on macOS, inside a Linux container or "
    "virtual machine. Neither has been tried by this project: `grade doctor` there says whether it works."
)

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
