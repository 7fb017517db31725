"""The Python packages that programs may import, installed once on each machine and then kept."""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from grader.errors import MachineError
from grader.model.run import Packages
from grader.sandbox.interpreter import Interpreter, find_interpreter
from grader.storage import locked
from grader.text import printable

CACHE_VARIABLE = "GRADER_CACHE"

_FORMAT = 1
_LIBRARY = "site-packages"  # by this name, Hypothesis and others tell a library from the code under test
_PIP_SECONDS = 1800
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


def package_versions(packages: Packages, python: Path | None) -> dict[str, str]:
    if not (last_wins := package_folders(packages, python)[::-1]):
        return {}
    from importlib.metadata import distributions  # slow to import

    found = {each.name: each.version for folder in last_wins for each in distributions(path=[str(folder)])}
    return dict(sorted(found.items()))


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
    """The folder appears in one step, so after a kill it is whole or absent."""
    key = ascii([_FORMAT, sorted(contents), python_version, sysconfig.get_platform()])
    home = cache_folder() / f"packages-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    library = home / _LIBRARY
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
            f"Cannot keep Python packages in {home.parent}: {error.strerror}. "
            f"Set {CACHE_VARIABLE} to another folder."
        ) from error
    return library


def _make(library: Path, fill: Callable[[Path], None]) -> None:
    for abandoned in library.parent.glob("draft-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    # A new name each time, as the pip of a run that was killed may still be writing to the old one.
    with tempfile.TemporaryDirectory(prefix="draft-", dir=library.parent) as scratch:
        draft = Path(scratch, _LIBRARY)
        draft.mkdir()
        fill(draft)
        for path in (draft, *draft.rglob("*")):  # programs may run as another user, whatever our umask is
            path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
        draft.rename(library)


def _pip_install(requirements: tuple[str, ...], interpreter: Interpreter, target: Path) -> None:
    options = ["--quiet", "--no-input", "--disable-pip-version-check", "--no-user", "--target", str(target)]
    command = [*_pip_for(interpreter), "install", *options, "--", *requirements]
    environment = {**os.environ, "PIP_ROOT_USER_ACTION": "ignore"}  # an old pip would refuse the option
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=_PIP_SECONDS, env=environment)
    except subprocess.SubprocessError as error:
        said = (getattr(error, "stderr", None) or b"It did not finish.").decode(errors="replace")
        last_words = printable("\n".join(said.strip().splitlines()[-_LINES_SHOWN:]))
        raise MachineError(
            f"Nobody was graded, because pip could not install {', '.join(requirements)}. "
            f"Check the names, and that pip works here and can reach its index. It said:\n{last_words}"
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
