"""Which parts of the machine a program can read: libraries and tools, and no one's files."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from grader.model.run import Isolation, LauncherError
from grader.sandbox.interpreter import find_interpreter

_PREFIXES = (Path("/"), Path("/usr"), Path("/usr/local"))
_UNDER_A_PREFIX = ("bin", "include", "lib", "lib32", "lib64", "libexec", "pyvenv.cfg")
_SHARED = ("share/zoneinfo", "share/perl", "share/perl5")
_SETTINGS = ("ld.so.cache", "mime.types", "alternatives", "python3*")
_OUR_PACKAGES = ("grader", "reference", "student_repos")
_OUR_FOLDER = Path(__file__).resolve().parents[2]
# An empty folder would still import, as a namespace package.
_ABSENT = 'raise ModuleNotFoundError(f"No module named {__name__!r}", name=__name__)\n'


@dataclass(frozen=True)
class View:
    roots: tuple[Path, ...]  # real paths, none inside another
    aliases: tuple[tuple[Path, Path], ...]  # other names that must lead to a real path, as /bin to /usr/bin
    hidden: tuple[Path, ...]  # inside the roots

    @cached_property
    def pieces(self) -> list[str]:
        """The roots, split into files and folders that avoid the hidden ones. Landlock can only allow."""
        around = {str(parent) for path in self.hidden for parent in path.parents}
        hidden = set(map(str, self.hidden))

        def split(path: str) -> Iterator[str]:
            if path in around:
                for entry in os.scandir(path):
                    if not entry.is_symlink():
                        yield from split(entry.path)
            elif path not in hidden:
                yield path

        return [piece for root in self.roots for piece in split(str(root))]


@cache
def view_for(isolation: Isolation) -> View:
    interpreter = find_interpreter(isolation.python)
    prefixes = (*_PREFIXES, *interpreter.prefixes)
    wanted = [prefix / name for prefix in prefixes for name in (*_UNDER_A_PREFIX, *_SHARED)]
    wanted += [path for name in _SETTINGS for path in Path("/etc").glob(name)]
    wanted += [*_link_chain(interpreter.executable), *interpreter.packages, *isolation.readable]
    wanted += isolation.needs.readable
    existing = _outermost([path for path in wanted if os.path.exists(path)])
    roots = _outermost([path.resolve() for path in existing])
    aliases = [(path, path.resolve()) for path in existing if not _inside(path, roots)]

    allowed = {folder.resolve() for folder in interpreter.packages}
    installed = {folder.resolve() for root in roots for folder in root.glob("python*/*-packages")}
    ours = [folder / name for folder in (*allowed, _OUR_FOLDER) for name in _OUR_PACKAGES]
    unwanted = [*(installed | {_OUR_FOLDER}) - allowed, *ours, *isolation.private]
    real = [path.resolve() for path in unwanted if os.path.exists(path)]
    hidden = _outermost([path for path in real if _inside(path.parent, roots)])
    return View(tuple(roots), tuple(aliases), tuple(hidden))


def bubblewrap_command(view: View, runtime: Path, work: Path) -> list[str]:
    """What goes before a command to give it new namespaces, and a file system built from the view."""
    program = shutil.which("bwrap")
    if program is None:
        raise LauncherError("bwrap is not installed")
    stand_in = runtime / "absent"
    stand_in.mkdir()
    (stand_in / "__init__.py").write_text(_ABSENT)

    # As process 1, the launcher cannot be killed from inside, and when it ends so does every process.
    words: list[str | Path] = [program, "--unshare-all", "--as-pid-1", "--die-with-parent", "--new-session"]
    words += ["--cap-drop", "ALL", "--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"]
    for root in (*view.roots, runtime):
        words += ["--ro-bind", root, root]
    for alias, real in view.aliases:
        words += ["--symlink", real, alias]
    for path in view.hidden:
        words += ["--ro-bind", stand_in if path.is_dir() else "/dev/null", path]
    words += ["--bind", work, work, "--chdir", work, "--dir", "/tmp"]
    for mount in ("/proc", "/dev", "/"):
        words += ["--remount-ro", mount]
    return [*map(str, words), "--"]


def _link_chain(path: Path) -> Iterator[Path]:
    yield path
    if path.is_symlink():
        yield from _link_chain(Path(os.path.normpath(path.parent / path.readlink())))


def _inside(path: Path, folders: list[Path]) -> bool:
    return any(path.parts[: len(folder.parts)] == folder.parts for folder in folders)


def _outermost(paths: list[Path]) -> list[Path]:
    kept: list[Path] = []
    for path in sorted(set(paths)):
        if not _inside(path, kept):
            kept.append(path)
    return kept
