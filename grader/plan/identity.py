"""What, outside a submission and its cases, can change a run."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import grader
from grader.api import Assignment
from grader.formats.source import SHIPPED
from grader.model.run import Isolation
from grader.sandbox.interpreter import find_interpreter
from grader.sandbox.packages import package_versions
from grader.sandbox.session import search_path
from grader.storage import digest
from grader.toolchains.self_test import compiler_versions, languages_used

_LIBRARY_INDEX = Path("/etc/ld.so.cache")  # written anew when a system library is installed or upgraded


def running_identity(assignment: Assignment, isolation: Isolation) -> str:
    """On this machine. The files, the command and the limits are in each run's own key."""
    toolchain, path = assignment.toolchain, os.pathsep.join(search_path(isolation))
    named = {*toolchain.build[:1], *toolchain.run[:1], *toolchain.tools}
    tools = sorted(Path(found) for name in named if (found := shutil.which(name, path=path)))
    return digest(
        machine_identity(isolation, languages_used(assignment)),
        (isolation.backend, isolation.user, isolation.python, isolation.readable),
        _state_of(
            [_LIBRARY_INDEX, *isolation.readable, *_environment(isolation), *filter(Path.is_absolute, tools)]
        ),
    )


def machine_identity(isolation: Isolation, languages: Sequence[str]) -> dict[str, str]:
    """What must be the same on two machines for them to give the same results."""
    return {
        "grader": f"{grader.__version__} ({own_code()})",
        "Python": sys.version.split()[0],
        "students' Python": find_interpreter(isolation.python).identity(),
        "set of packages": str(package_versions(isolation.packages, isolation.python)),
        **{library: version(library) for library in ("hypothesis", "networkx")},
        **compiler_versions(languages, isolation),
    }


@cache
def own_code() -> str:
    code = hashlib.sha256()
    for package in (Path(grader.__file__).parent, SHIPPED / "reference"):
        for path in sorted(package.rglob("*.py")):
            code.update(path.relative_to(package).as_posix().encode() + path.read_bytes())
    return code.hexdigest()[:16]


def _environment(isolation: Isolation) -> Sequence[Path]:
    """Where the packages of `--python` are. An edit there need not change any version number."""
    interpreter = find_interpreter(isolation.python)
    own = interpreter.prefixes[:1] if len(set(interpreter.prefixes)) > 1 else ()  # a virtual environment
    return [*own, *(each for each in interpreter.packages if not any(map(each.is_relative_to, own)))]


def _state_of(places: Iterable[Path]) -> str:
    """Changes when a file in them does. A toolchain can be gigabytes, so it goes by sizes and times."""
    state = hashlib.sha256()
    for top in places:
        # Python writes its compiled copies whenever somebody uses a package.
        folders = (each for each in os.walk(top) if os.path.basename(each[0]) != "__pycache__")
        below = (Path(folder, name) for folder, _, names in folders for name in names)
        for path in sorted([top] if top.is_file() else below):
            with suppress(OSError):  # such as a link to nothing
                facts = path.stat()
                state.update(ascii((str(path), facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)).encode())
    return state.hexdigest()
