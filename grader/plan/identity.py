"""Digests of the machine and of the grader's own code, which say when kept work must be done again.

Each kind of kept work depends only on the code that can change it. So a new report reruns nothing, and a
changed check is judged again from the kept runs.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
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

# The code that makes a run. Other code only chooses the files, the command, the limits and the language's
# needs, and those are in each run's own key.
RUNNING_CODE = ("sandbox", "model/run.py", "model/tree.py", "toolchains/sandboxes.py")

# The code that cannot change a finding: the version number, the sentences, and the layers above the judge.
# All else counts as judging code, so that a new package is not forgotten.
NOT_JUDGING_CODE = (
    *("__init__.py", "__main__.py", "reasons/en", "reasons/locales"),
    *("pytest_plugin", "cli", "desk", "handouts", "importer", "markbook"),
    *("termbook.py", "reports", "classroom", "search", "similarity", "pipeline.py", "words.py", "marks"),
)

_PACKAGE = Path(grader.__file__).parent
_JUDGING_LIBRARIES = ("chardet", "hypothesis", "networkx")
_LIBRARY_INDEX = Path("/etc/ld.so.cache")  # written anew when a system library is installed or upgraded


def running_identity(assignment: Assignment, isolation: Isolation) -> str:
    """All that can change a run on this machine, other than what the run's own key holds."""
    toolchain, path = assignment.toolchain, os.pathsep.join(search_path(isolation))
    named = {*toolchain.build[:1], *toolchain.run[:1], *toolchain.tools}
    tools = sorted(Path(found) for name in named if (found := shutil.which(name, path=path)))
    readable = (*isolation.readable, *isolation.needs.readable)
    return digest(
        code_identity(RUNNING_CODE),
        _installed(isolation, languages_used(assignment)),
        (isolation.backend, isolation.user, isolation.python, isolation.readable),
        _state_of([_LIBRARY_INDEX, *readable, *_environment(isolation), *filter(Path.is_absolute, tools)]),
    )


def judging_identity(running: str) -> str:
    """All that can change a finding, other than the submission and the plan. It changes if `running` does."""
    return digest(running, _judging_code(), library_versions(_JUDGING_LIBRARIES))


def worker_identity(isolation: Isolation, languages: Sequence[str]) -> dict[str, str]:
    """What must be the same on all of a cluster's machines. A worker may be asked to run any of our code."""
    code = digest(code_identity(("",)), _reference_code())[:16]
    return {
        "grader": f"{grader.__version__} ({code})",
        **_installed(isolation, languages),
        **library_versions(_JUDGING_LIBRARIES),
    }


@cache
def code_identity(parts: tuple[str, ...]) -> str:
    """Of these files and folders of the grader's package."""
    return digest([_contents_of(_PACKAGE / part) for part in parts])


@cache
def _judging_code() -> str:
    return _contents_of(_PACKAGE, {_PACKAGE / part for part in NOT_JUDGING_CODE}) + _reference_code()


def _reference_code() -> str:
    return _contents_of(SHIPPED / "reference")


def _contents_of(top: Path, left_out: Collection[Path] = ()) -> str:
    contents = hashlib.sha256()
    for path in _source_files(top, left_out):
        contents.update(os.fsencode(path.relative_to(top).as_posix()) + path.read_bytes())
    return contents.hexdigest()


def _source_files(path: Path, left_out: Collection[Path]) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir():
        for each in sorted(path.iterdir()):
            if not (each in left_out or each.name.startswith(".") or each.name == "__pycache__"):
                yield from _source_files(each, left_out)


def _installed(isolation: Isolation, languages: Sequence[str]) -> dict[str, str]:
    return {
        "Python": sys.version.split()[0],
        "students' Python": find_interpreter(isolation.python).identity(),
        "set of packages": str(package_versions(isolation.packages, isolation.python)),
        "set of test frameworks": str([each.name for each in isolation.needs.readable if each.exists()]),
        **compiler_versions(languages, isolation),
    }


@cache
def library_versions(libraries: tuple[str, ...]) -> Mapping[str, str]:
    return {library: version(library) for library in libraries}


def _environment(isolation: Isolation) -> Sequence[Path]:
    """Where the packages of `--python` are. An edit there need not change any version number."""
    interpreter = find_interpreter(isolation.python)
    own = interpreter.prefixes[:1] if len(set(interpreter.prefixes)) > 1 else ()  # a virtual environment
    return [*own, *(each for each in interpreter.packages if not any(map(each.is_relative_to, own)))]


def _state_of(places: Iterable[Path]) -> str:
    """Changes when any file there does. It reads only sizes and times, since a toolchain can be gigabytes."""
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
