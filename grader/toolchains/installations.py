"""Finding a compiler where people install it, and the parts of the machine that belong to it."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from glob import glob
from pathlib import Path

from grader.errors import MachineError
from grader.model.run import Isolation
from grader.sandbox.session import search_path

# Installers put these on the PATH of an interactive shell alone, so cron and CI would miss them.
_USUAL_PLACES = (
    *("~/.local/share/mise/shims", "~/.asdf/shims", "~/.local/bin"),
    *("~/miniforge3/bin", "~/miniconda3/bin", "~/anaconda3/bin", "~/micromamba/bin", "/opt/conda/bin"),
)
_PARTS = ("bin", "include", "lib", "lib64", "libexec", "*-linux-*")
# Enough for a version manager to find its own files. Options such as NODE_OPTIONS stay out.
_KEPT_VARIABLES = re.compile(r"PATH|HOME|USERPROFILE|SYSTEMROOT|\w+_(HOME|DIR|ROOT)")
_VERSION = re.compile(r"(?<![\w.-])v?(\d+\.\d[\w.+-]*|(?<=\")\d+(?=\"))")
_SECONDS_TO_ANSWER = 120

Version = tuple[int, ...]  # empty if it is not known


@dataclass(frozen=True)
class Compiler:
    """A language's compiler or interpreter, and how to find it on any machine."""

    programs: tuple[str, ...]  # the first is looked for, and the others lie beside it
    packages: tuple[str, ...]  # Debian's and Ubuntu's
    version_flag: str = "--version"
    # Arguments that make it name its own folder, and a pattern for that. This sees through a shim.
    home_query: tuple[str, ...] = ()
    home_pattern: str = r"(.+)"
    places: tuple[str, ...] = ()  # patterns for folders that may hold it, though they are not on the PATH
    parts: tuple[str, ...] = ()  # patterns for what it reads in its folder, besides bin, lib and the like
    helpers: tuple[str, ...] = ()  # other commands that come with it
    system_first: bool = False  # the distribution's copy outranks one on the PATH

    @property
    def advice(self) -> str:
        return f"On Debian or Ubuntu: apt install {' '.join(self.packages)}"


@dataclass(frozen=True)
class Installation:
    program: Path
    version: str
    readable: tuple[Path, ...]


class NotInstalledError(MachineError):
    """There is no copy that programs could use."""


def find_installation(compiler: Compiler, isolation: Isolation) -> Installation:
    found = _search(compiler, tuple(_folders(compiler, isolation)), isolation.user)
    if isinstance(found, str):
        raise NotInstalledError(found)
    return found


def _folders(compiler: Compiler, isolation: Isolation) -> Iterator[str]:
    yield from (str(folder / "bin") for folder in isolation.readable)
    if compiler.system_first:
        yield from search_path(isolation)
    yield from filter(os.path.isabs, os.get_exec_path())  # a relative one may lead into a student's work
    yield from search_path(isolation)
    for pattern in (*compiler.places, *_USUAL_PLACES):
        yield from sorted(glob(os.path.expanduser(os.path.expandvars(pattern))), key=version_in, reverse=True)


def version_in(text: str) -> Version:
    return tuple(int(number) for number in re.findall(r"\d+", text))


def is_before(version: Version, other: Version) -> bool:
    return bool(version) and version < other


@cache
def _search(compiler: Compiler, folders: tuple[str, ...], user: str | None) -> Installation | str:
    """The first copy that works, or else what is wrong."""
    problems = []
    for folder in dict.fromkeys(folders):
        if candidate := shutil.which(compiler.programs[0], path=folder):
            try:
                return _examine(compiler, Path(candidate), user)
            except NotInstalledError as error:
                problems.append(str(error))
    problem = problems[0] if problems else f"This machine has no {compiler.programs[0]}."
    return f"{problem} {compiler.advice}"


def _examine(compiler: Compiler, candidate: Path, user: str | None) -> Installation:
    program = candidate.resolve()
    if compiler.home_query:
        home = re.search(compiler.home_pattern, _ask(candidate, compiler.home_query), re.MULTILINE)
        program = (Path(home[1]) / "bin" / candidate.name).resolve() if home else program
        program = program if program.exists() else candidate.resolve()
    for name in compiler.programs[1:]:
        if not shutil.which(name, path=program.parent):
            raise NotInstalledError(f"{program} has no {name} beside it.")
    version = _VERSION.search(_ask(program, (compiler.version_flag,), user))
    return Installation(program, version[1] if version else "unknown", _parts(compiler, program))


def _ask(program: Path, arguments: tuple[str, ...], user: str | None = None) -> str:
    kept = {name: value for name, value in os.environ.items() if _KEPT_VARIABLES.fullmatch(name)}
    try:
        done = subprocess.run(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            # Version managers obey files in the current folder, which may be a student's.
            cwd=program.anchor,
            env=kept | {"RUSTUP_AUTO_INSTALL": "0"},
            user=user,
            timeout=_SECONDS_TO_ANSWER,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        if user and isinstance(error, PermissionError):
            advice = "Install it where that user can reach it."
            raise NotInstalledError(f"The user {user} cannot run {program}. {advice}") from None
        raise NotInstalledError(f"{program} cannot be run: {error}.") from None
    if done.returncode:
        said = (done.stderr or done.stdout).strip().partition("\n")[0].rstrip(".")
        raise NotInstalledError(f"{program} does not work: {said or f'status {done.returncode}'}.")
    return done.stdout + done.stderr


def _parts(compiler: Compiler, program: Path) -> tuple[Path, ...]:
    """What a sandbox may read. Not the whole folder: conda's also holds settings and other environments."""
    home, personal = program.parent.parent, Path(os.path.expanduser("~/.local")).resolve()
    if program.parent.name != "bin" or personal.is_relative_to(home):
        return (program,)  # the rest of the folder is someone's own files
    found = (path for pattern in (*_PARTS, *compiler.parts) for path in home.glob(pattern) if path.exists())
    # A distribution moves a few of the files to /etc, and leaves links.
    return tuple(sorted({each for path in found for each in (path, path.resolve())}))
