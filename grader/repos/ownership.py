"""Refusing a folder whose git data leads to another repository on this machine.

A student who hands in an archive writes its `.git` themselves. git follows several kinds of pointer from
there, and any of them could have a classmate's work, or the instructor's, graded as theirs.
"""

import os
import re
from pathlib import Path

from grader.reasons import reason
from grader.repos.errors import RepositoryError
from grader.text import one_line

_GITFILE = "gitdir: "
_LONGEST_POINTER = 2**20  # git reads no longer one
_WORKTREE_SETTING = re.compile(r'^\s*worktree\s*=\s*"?(.+?)"?\s*$', re.MULTILINE)
_FETCHED_FROM = ("HEAD", "packed-refs", "refs", "reftable", "objects")


def own_storage(repository: Path, home: Path, shown: str) -> Path:
    """The folder with the objects and refs of `repository`, which is what git will be given.

    `home` is what the student handed in. Only a real worktree or submodule may keep its data outside it.
    """
    # As git does, take "ada" to mean "ada.git" if there is only that.
    home, git_folder = _real(home if os.path.lexists(home) else Path(f"{home}.git")), _real(repository)
    # git tries these names too, before or after the one that it is given.
    for other in (repository / ".git", repository.with_name(".git.git")):
        if repository.name == ".git" and os.path.lexists(other):
            raise _leads_out(shown, other)
    if (text := _pointer(repository)).startswith(_GITFILE):
        git_folder = _real(repository.parent / text.removeprefix(_GITFILE))
    storage = _real(git_folder / _pointer(git_folder / "commondir"))
    if not os.path.exists(git_folder) or (git_folder.is_relative_to(home) and storage.is_relative_to(home)):
        return storage  # if there is nothing there, git will say so
    if not _points_back(git_folder, storage, _real(repository.parent)):
        raise _leads_out(shown, repository)
    return storage


def require_own_contents(storage: Path, shown: str) -> None:
    """No commit or branch may come from elsewhere, by a link or by git's "alternates"."""
    for name in _FETCHED_FROM:
        paths = [storage / name]
        for path in paths:
            if os.path.islink(path):
                if not _real(path).is_relative_to(storage) or os.path.isdir(path):
                    raise _leads_out(shown, path)
            elif os.path.isdir(path):
                paths += path.glob("*")
    if _text(storage / "objects/info/alternates").strip():
        raise RepositoryError("borrowed", reason("repo.borrows-objects", address=shown))


def _points_back(git_folder: Path, storage: Path, checkout: Path) -> bool:
    """Whether the other repository itself says that `checkout` is its worktree, or its submodule's."""
    if storage != git_folder:
        back = git_folder / _pointer(git_folder / "gitdir")
        return git_folder.parent == storage / "worktrees" and _real(back.parent) == checkout
    settings = _text(git_folder / "config") + "\n" + _text(git_folder / "config.worktree")
    return any(_real(git_folder / folder) == checkout for folder in _WORKTREE_SETTING.findall(settings))


def _pointer(file: Path) -> str:
    """A file that holds one path, read as git reads it."""
    return _text(file).rstrip("\r\n").partition("\0")[0]


def _text(file: Path) -> str:
    """Empty unless it is a file that can be read. A pipe would never end."""
    try:
        if not file.is_file():
            return ""
        with file.open("rb") as opened:
            return os.fsdecode(opened.read(_LONGEST_POINTER))
    except OSError:
        return ""


def _real(path: Path) -> Path:
    return Path(os.path.realpath(str(path).partition("\0")[0]))


def _leads_out(shown: str, path: Path) -> RepositoryError:
    return RepositoryError("borrowed", reason("repo.leads-out", address=shown, path=one_line(str(path))))
