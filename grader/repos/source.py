"""One student's work, whether a git repository or a plain folder holds it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grader.model.tree import Tree
from grader.reasons import Reason, Words, reason
from grader.repos.address import Address
from grader.repos.clone import Clone, claim
from grader.repos.errors import RepositoryError
from grader.repos.folder import read_folder
from grader.repos.git_source import GitSource
from grader.repos.history import Commit
from grader.repos.ownership import own_storage, require_own_contents
from grader.repos.process import pause
from grader.text import one_line


class FolderSource:
    """A plain folder has one state and no dates, so it is graded as it stands whatever the deadline."""

    is_folder = True
    notices: tuple[Words, ...] = ()

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._commit = Commit(None, None, tree.digest())

    def head(self) -> Commit:
        return self._commit

    def resolve(self, ref: str) -> Commit:
        message = reason("repo.folder-has-no-refs", ref=one_line(ref))
        raise RepositoryError("unknown-ref", message)

    def last_before(self, time: datetime) -> Commit | None:
        return self._commit

    def tree(self, commit: Commit) -> Tree:
        return self._tree

    def elsewhere(self, file_name: str, commit: Commit) -> Reason | None:
        return None


Source = GitSource | FolderSource  # any method may raise `RepositoryError`
# By student and address: the folder of clones that it was fetched into, or why it could not be.
Fetches = dict[tuple[str, str], Path | RepositoryError]


@contextmanager
def open_source(
    address: Address, clones: Path, student_id: str, *, timeout: float = 120, fetches: Fetches | None = None
) -> Iterator[Source]:
    """Clone or update, and keep other runs off the clone meanwhile. `timeout` is for each git command.

    What is in `fetches` is not fetched again, and what is fetched is added.
    """
    pause(0)
    if path := address.path:
        repository = find_repository(path, address.shown)
        if repository is None:
            yield FolderSource(read_folder(path))
            return
        require_own_contents(own_storage(repository, path, address.shown), address.shown)
        address = replace(address, location=str(repository))
    fetches, key = {} if fetches is None else fetches, (student_id, address.location)
    earlier = fetches.get(key)
    if isinstance(earlier, RepositoryError):
        raise earlier
    with claim(earlier or clones, student_id) as folder:
        clone = Clone(folder, address, timeout)
        try:
            source = clone.as_fetched() if earlier else clone.update()
        except RepositoryError as error:
            fetches[key] = error
            raise
        fetches[key] = earlier or clones
        if address.browsed:
            source.follow(address.browsed)
        yield source


def find_repository(path: Path, shown: str) -> Path | None:
    """What git should fetch from, or None if `path` is a plain folder. Never looks in a folder above."""
    try:
        names = set(os.listdir(path))
    except NotADirectoryError:
        if path.is_file():
            return path  # perhaps a bundle
        raise RepositoryError("not-a-repository", reason("repo.not-a-folder", path=shown)) from None
    except FileNotFoundError:
        if os.path.isdir(with_suffix := Path(f"{path}.git")):
            return find_repository(with_suffix, shown) or with_suffix
        raise RepositoryError("not-found", reason("repo.no-folder", path=shown)) from None
    except OSError as error:
        raise RepositoryError(
            "unreadable", reason("repo.unreadable", path=shown, error=error.strerror)
        ) from error
    if ".git" in names:
        return path / ".git"
    return path if {"HEAD", "objects"} <= names and names & {"refs", "packed-refs"} else None
