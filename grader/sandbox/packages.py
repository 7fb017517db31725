"""The packages from pip and npm that programs may import, installed once on each machine and then kept."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from grader.errors import MachineError
from grader.model.run import Packages
from grader.sandbox.interpreter import Interpreter, find_interpreter
from grader.storage import digest, locked
from grader.text import printable

CACHE_VARIABLE = "GRADER_CACHE"

_FORMAT = 1
_LIBRARY = "site-packages"  # by this name, Hypothesis and others tell a library from the code under test
_INSTALL_SECONDS = 1800
_LINES_SHOWN = 6


def package_folders(packages: Packages, python: Path | None = None) -> list[Path]:
    """For the search path of the interpreter `python`. What is not there yet is installed first."""
    interpreter = find_interpreter(python)
    folders = [_from_pip(packages.wanted, interpreter)] if packages.wanted else []
    if packages.lent:
        # Our copies may hold compiled code, or lack what an older Python needs.
        fits = interpreter.version == sys.version
        folders.append(_from_ours(packages.lent) if fits else _from_pip(packages.lent, interpreter))
    return folders


def node_modules(packages: Packages) -> list[Path]:
    """The folder with those from npm, if there are any. They are installed first if need be."""
    name = f"npm-{digest(_FORMAT, packages.npm, sysconfig.get_platform())[:16]}/project"
    return [kept_folder(name, partial(_npm_install, packages.npm)) / "node_modules"] if packages.npm else []


def package_versions(packages: Packages, python: Path | None) -> dict[str, str]:
    from_npm = {
        name: each for folder in node_modules(packages) for name, each in _npm_versions(folder).items()
    }
    if not (last_wins := package_folders(packages, python)[::-1]):
        return from_npm
    from importlib.metadata import distributions  # slow to import

    found = {each.name: each.version for folder in last_wins for each in distributions(path=[str(folder)])}
    return dict(sorted(found.items())) | from_npm


def is_requirement(text: str) -> bool:
    """A name, perhaps with versions. A path or an address would mean something else on another machine."""
    from packaging.requirements import InvalidRequirement, Requirement  # slow to import

    try:
        return Requirement(text).url is None and not text.endswith((".whl", ".zip", ".tar.gz"))
    except InvalidRequirement:
        return False


def cache_folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen).resolve()
    if sys.platform == "linux" and os.geteuid() == 0:
        return Path("/var/cache/maze-grader")  # root may run programs as a user who cannot enter its home
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "maze-grader").resolve()


def _from_pip(requirements: tuple[str, ...], interpreter: Interpreter) -> Path:
    return _kept(requirements, interpreter.version, partial(_pip_install, requirements, interpreter))


def _from_ours(names: tuple[str, ...]) -> Path:
    """A copy, since the folder in which they are installed also holds the grader and its solutions."""
    releases = _with_dependencies(names)
    return _kept([" ".join(each) for each in releases.items()], sys.version, partial(_copy, releases))


def _kept(contents: Iterable[str], python_version: str, fill: Callable[[Path], None]) -> Path:
    key = ascii([_FORMAT, sorted(contents), python_version, sysconfig.get_platform()])
    return kept_folder(f"packages-{hashlib.sha256(key.encode()).hexdigest()[:16]}/{_LIBRARY}", fill)


def kept_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder of the cache that programs can read, filled once. After a kill it is whole or absent.

    `name` has two steps. The first is the folder's own home, which also holds its lock and its drafts.
    """
    library = cache_folder() / name
    home = library.parent
    try:
        if library.is_dir():
            return library
        for folder in (home.parent, home):
            if not folder.is_dir():
                folder.mkdir(parents=True, exist_ok=True)
                folder.chmod(0o755)
        with locked(home / "lock", wait=True):
            if not library.is_dir():
                _make(library, fill)
    except OSError as error:
        raise MachineError(
            f"Cannot keep packages in {home.parent}: {error.strerror}. "
            f"Set {CACHE_VARIABLE} to another folder."
        ) from error
    return library


def _make(library: Path, fill: Callable[[Path], None]) -> None:
    for abandoned in library.parent.glob("draft-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    # A new name each time, as the pip of a run that was killed may still be writing to the old one.
    with tempfile.TemporaryDirectory(prefix="draft-", dir=library.parent) as scratch:
        draft = Path(scratch, library.name)
        draft.mkdir()
        fill(draft)
        for path in (draft, *draft.rglob("*")):  # programs may run as another user, whatever our umask is
            path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
        draft.rename(library)


def _pip_install(requirements: tuple[str, ...], interpreter: Interpreter, target: Path) -> None:
    options = ["--quiet", "--no-input", "--disable-pip-version-check", "--no-user", "--target", str(target)]
    command = [*_pip_for(interpreter), "install", *options, "--", *requirements]
    environment = {**os.environ, "PIP_ROOT_USER_ACTION": "ignore"}  # an old pip would refuse the option
    _install("pip", ", ".join(requirements), command, environment)


def _npm_install(files: tuple[tuple[str, str], ...], target: Path) -> None:
    """No package's script is run, since this is outside the sandbox."""
    # A relative folder on the PATH may lead into a student's work.
    npm = shutil.which("npm", path=os.pathsep.join(filter(os.path.isabs, os.get_exec_path())))
    if npm is None:
        raise MachineError("Nobody was graded: the tests need npm. On Debian or Ubuntu: apt install npm")
    for name, text in files:
        (target / name).write_text(text, encoding="utf-8")
    options = [
        "--ignore-scripts",
        "--include=dev",
        "--no-bin-links",
        "--no-audit",
        "--no-fund",
        "--package-lock",
    ]
    command = [npm, "install", *options, "--loglevel=error", f"--prefix={target}"]
    _install("npm", "what package.json asks for", command, os.environ)


def fetch(what: str, command: Sequence[str], target: Path, tool_folders: Sequence[str]) -> None:
    """Runs a registry's client in `target`, with the user's settings. It must run nothing that it gets."""
    path = os.pathsep.join(tool_folders)
    tool = shutil.which(command[0], path=path) or command[0]
    _install(command[0], what, [tool, *command[1:]], {**os.environ, "PATH": path}, target)


def _npm_versions(folder: Path) -> dict[str, str]:
    """Of those that package.json names."""
    locked = json.loads((folder.parent / "package-lock.json").read_bytes())["packages"]
    names = {**locked[""].get("dependencies", {}), **locked[""].get("devDependencies", {})}
    return {f"npm:{name}": locked[f"node_modules/{name}"]["version"] for name in sorted(names)}


def _install(
    tool: str, what: str, command: list[str], environment: Mapping[str, str], folder: Path | None = None
) -> None:
    try:
        subprocess.run(
            command, capture_output=True, check=True, timeout=_INSTALL_SECONDS, env=environment, cwd=folder
        )
    except subprocess.SubprocessError as error:
        said = (getattr(error, "stderr", None) or b"It did not finish.").decode(errors="replace")
        last_words = printable("\n".join(said.strip().splitlines()[-_LINES_SHOWN:]))
        raise MachineError(
            f"Nobody was graded, because {tool} could not install {what}. "
            f"Check the names, and that {tool} works here and can reach its index. It said:\n{last_words}"
        ) from None


def _pip_for(interpreter: Interpreter) -> list[str]:
    """-P and -I keep a student's pip.py, in the folder where we were started, from being run."""
    from importlib.metadata import PackageNotFoundError, metadata  # slow to import

    from packaging.specifiers import SpecifierSet

    ours, theirs = [sys.executable, "-P", "-m", "pip"], str(interpreter.executable)
    if interpreter.version == sys.version:
        return ours
    with suppress(PackageNotFoundError):
        if interpreter.release in SpecifierSet(metadata("pip")["Requires-Python"]):
            return [*ours, "--python", theirs]
    if not interpreter.has_pip:
        raise MachineError(
            f"Nobody was graded: the grader has no pip that supports Python {interpreter.release}, and "
            f"{theirs} has no pip of its own. Install one with `{theirs} -m ensurepip`."
        )
    return [theirs, "-I", "-m", "pip"]


@cache
def _with_dependencies(names: tuple[str, ...]) -> dict[str, str]:
    """The versions of these installed distributions, and of all that they need."""
    from importlib.metadata import distribution  # slow to import

    from packaging.requirements import Requirement

    found: dict[str, str] = {}
    waiting = list(names)
    while waiting:
        installed = distribution(waiting.pop())
        if installed.name not in found:
            found[installed.name] = installed.version
            needs = map(Requirement, installed.requires or ())
            waiting += [each.name for each in needs if not each.marker or each.marker.evaluate({"extra": ""})]
    return found


def _copy(names: Iterable[str], target: Path) -> None:
    import compileall
    from importlib.metadata import distribution

    for name in names:
        files = distribution(name).files
        if not files:
            raise MachineError(f"{name} was installed without a list of its files. Install it with pip.")
        for file in files:
            if ".." not in file.parts and os.path.isfile(file.locate()):  # its commands lie outside
                (target / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(file.locate(), target / file)
    compileall.compile_dir(target, quiet=2)  # programs cannot write here, and would compile at each start
