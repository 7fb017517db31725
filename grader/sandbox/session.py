"""One tree in one sandbox, run as many times as needed."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader.errors import InputError, MachineError
from grader.model.run import (
    KEPT_ERROR_BYTES,
    MEGABYTE,
    RUNTIME_FOLDER,
    USUAL_HASH_SEED,
    Command,
    Isolation,
    Limit,
    Limits,
    Needs,
    Run,
)
from grader.model.tree import Tree
from grader.sandbox.interpreter import find_interpreter
from grader.sandbox.packages import node_modules, package_folders
from grader.sandbox.plain_launcher import run_plainly
from grader.sandbox.scratch import scratch_folder
from grader.sandbox.streams import Capture
from grader.sandbox.workspace import Workspace

KEPT_BYTES = MEGABYTE  # of a run's standard output, and of its files together
_ROOM_NEEDED = MEGABYTE
_OUT_OF_MEMORY = (b"MemoryError", b"  what():  std::bad_alloc")


@dataclass(frozen=True)
class Sandbox:
    limits: Limits
    workspace: Workspace
    python: Path
    launch: Callable[[Command, Capture, Capture], Run]  # says how the run ended, and fills the two captures
    has_gatekeeper: bool = False
    interrupt: Callable[[], None] = lambda: None  # for another thread: this run and any later one then fail

    def run(self, command: Command, wanted: Collection[str] = (), keep: int = KEPT_BYTES) -> Run:
        if command.python:
            command = replace(command, argv=(str(self.python), *command.argv))
        self.workspace.give(command.folder, command.files)
        stdout, stderr = Capture(keep), Capture(KEPT_ERROR_BYTES)
        ending = self.launch(command, stdout, stderr)
        if ending.limit is None and shutil.disk_usage(self.workspace.root).free < _ROOM_NEEDED:
            # The program may have failed because our disk is full, which must not cost a mark.
            raise MachineError(f"The disk that holds {tempfile.gettempdir()} is full.")
        changes = self.workspace.take_changes(command.folder, wanted, keep)
        # Paths are given from the repository's root, so that messages are the same in every run.
        errors = stderr.value().replace(os.fsencode(self.workspace.inside), b"")
        passed: dict[Limit, bool] = {
            "disk-limit": changes.size >= self.limits.disk_mb * MEGABYTE,
            "output-limit": stdout.total + stderr.total > self.limits.output_mb * MEGABYTE,
            "memory-limit": ending.exit_code != 0 and errors.rstrip().endswith(_OUT_OF_MEMORY),
        }
        return Run(
            exit_code=ending.exit_code,
            stdout=stdout.value(),
            stderr=errors,
            files=changes.files,
            limit=ending.limit or next((limit for limit in passed if passed[limit]), None),
            executable=frozenset(changes.executable),
            not_files=tuple(changes.not_files),
            seconds=ending.seconds,
            links=tuple(sorted(changes.links.items())),
        )


@contextmanager
def open_sandbox(tree: Tree, limits: Limits, isolation: Isolation) -> Iterator[Sandbox]:
    owner, isolation = _ids(isolation.user), _with_packages(isolation)
    with scratch_folder() as folder:
        runtime = folder / "runtime"
        runtime.mkdir()
        python = find_interpreter(isolation.python).install(runtime)
        workspace = Workspace(folder / "work", tree, owner)
        environment = _environment(python, workspace, isolation) | _provide(isolation.needs, runtime)
        if sys.platform == "linux":
            from grader.sandbox.launcher import Launcher

            if find_interpreter(isolation.python).prefers_forkserver:
                _avoid_forkserver(runtime / "site", environment)
            with closing(Launcher(isolation, limits, workspace, python, environment, runtime)) as launcher:
                has_gatekeeper = launcher.gatekeeper is not None
                yield Sandbox(limits, workspace, python, launcher.run, has_gatekeeper, launcher.interrupt)
        else:
            yield Sandbox(limits, workspace, python, partial(run_plainly, limits, workspace, environment))


def _with_packages(isolation: Isolation) -> Isolation:
    needs, packages = isolation.needs, isolation.packages
    by_variable = {
        "PYTHONPATH": package_folders(packages, isolation.python),
        "GRADER_NODE_MODULES": node_modules(packages),
    }
    for name, folders in by_variable.items():
        if folders:
            needs |= Needs(tuple(folders), environment=((name, os.pathsep.join(map(str, folders))),))
    return replace(isolation, needs=needs)


def search_path(isolation: Isolation) -> list[str]:
    """Where a program finds tools such as compilers."""
    if os.name == "nt":
        return [*map(str, isolation.needs.path), *os.get_exec_path()]
    own = [*isolation.needs.path, *(folder / "bin" for folder in isolation.readable)]
    return [*map(str, own), "/usr/local/bin", "/usr/bin", "/bin"]


def _environment(python: Path, workspace: Workspace, isolation: Isolation) -> dict[str, str]:
    environment = {
        "PATH": os.pathsep.join([str(python.parent), *search_path(isolation)]),
        "LANG": "C.UTF-8",
        "TZ": "UTC0",  # Landlock shows the machine's zone, and bubblewrap does not
        **dict.fromkeys(("USER", "LOGNAME"), "student"),
        "TERM": "xterm",  # without one, `clear` fails
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": str(USUAL_HASH_SEED),
        "PYTHONDONTWRITEBYTECODE": "1",
        "OMP_NUM_THREADS": "1",  # numerical libraries would start a thread a core, and pass the process limit
        **dict.fromkeys(("HOME", "TMPDIR"), str(workspace.temporary)),
    }
    if os.name == "nt":
        environment["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
    return environment


def _provide(needs: Needs, runtime: Path) -> dict[str, str]:
    """Write the files that a language needs, and give its environment variables."""
    for name, text in needs.files:
        (runtime / name).write_text(text, encoding="utf-8")
    return {name: value.replace(RUNTIME_FOLDER, runtime.as_posix()) for name, value in needs.environment}


def _avoid_forkserver(folder: Path, environment: dict[str, str]) -> None:
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("inside") / "sitecustomize.py", folder)
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(folder), environment.get("PYTHONPATH")]))


def _ids(user: str | None) -> tuple[int, int] | None:
    if user is None:
        return None
    if sys.platform != "linux" or os.geteuid() != 0:
        raise InputError("Only root, on Linux, can run programs as another user.")
    import pwd

    try:
        account = pwd.getpwnam(user)
    except KeyError:
        raise InputError(f"There is no user called {user!r}.") from None
    return account.pw_uid, account.pw_gid
