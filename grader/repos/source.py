"""One student's work, whether a git repository, a plain folder or a platform's download holds it."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from grader.model.tree import Tree
from grader.reasons import Reason, Words, reason
from grader.repos.address import Address, parse_address
from grader.repos.clone import Clone, claim
from grader.repos.errors import RepositoryError
from grader.repos.folder import read_folder
from grader.repos.git_source import GitSource
from grader.repos.history import Commit
from grader.repos.ownership import own_storage, require_own_contents
from grader.repos.process import pause
from grader.repos.uploads import Attempt, Uploads
from grader.text import one_line


class FolderSource:
    """A plain folder has one state and no dates, so it is graded as it stands whatever the deadline."""

    def __init__(self, tree: Tree, notices: tuple[Words, ...] = ()) -> None:
        self._tree, self.notices = tree, notices
        self._commit = Commit(None, None, tree.digest())

    def head(self) -> Commit:
        return self._commit

    def resolve(self, ref: str) -> Commit:
        message = reason("repo.folder-has-no-refs", ref=one_line(ref))
        raise RepositoryError("unknown-ref", message)

    def tree(self, commit: Commit) -> Tree:
        return self._tree

    def elsewhere(self, file_name: str, commit: Commit) -> Reason | None:
        return None


class UploadSource:
    """Each attempt stands for a commit, and is unpacked when it is first asked for."""

    def __init__(self, uploads: Uploads) -> None:
        self.uploads = uploads
        self.notices: tuple[Words, ...] = ()  # about the attempts that have been unpacked
        self._trees: dict[str, Tree] = {}

    def commit_of(self, attempt: Attempt) -> Commit:
        tree, doubts = self.uploads.unpack(attempt)
        commit = Commit(None, None, tree.digest())
        self._trees[commit.content_id] = tree
        self.notices += tuple(doubts)
        return commit

    def head(self) -> Commit:
        """The latest attempt, whenever it was made."""
        attempt = self.uploads.latest()
        self.notices += (reason("upload.flagged-late"),) if attempt.is_late else ()
        return self.commit_of(attempt)

    def resolve(self, ref: str) -> Commit:
        raise RepositoryError("unknown-ref", reason("upload.not-downloaded"))

    def tree(self, commit: Commit) -> Tree:
        return self._trees[commit.content_id]

    def elsewhere(self, file_name: str, commit: Commit) -> Reason | None:
        return None


Source = GitSource | FolderSource | UploadSource  # any method may raise `RepositoryError`
# By student and address: the folder of clones that it was fetched into, or why it could not be.
Fetches = dict[tuple[str, str], Path | RepositoryError]


def open_work(
    work: str | Uploads, base: Path, clones: Path, owner: str, timeout: float, fetches: Fetches | None = None
) -> AbstractContextManager[Source]:
    """`work` is a student's uploads, or else a repository's address, which may be relative to `base`."""
    if isinstance(work, Uploads):
        return nullcontext(UploadSource(work))
    return open_source(parse_address(work, base), clones, owner, timeout=timeout, fetches=fetches)


@contextmanager
def open_source(
    address: Address, clones: Path, student_id: str, *, timeout: float = 120, fetches: Fetches | None = None
) -> Iterator[GitSource | FolderSource]:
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
