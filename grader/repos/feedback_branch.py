"""Putting files on the grader's own branch of a student's repository, by one commit on top."""

import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.reasons import reason
from grader.repos.address import Address, parse_address
from grader.repos.errors import RepositoryError
from grader.repos.exposure import Exposure, exposure
from grader.repos.git import Git, GitError, make_bare
from grader.repos.ownership import own_storage
from grader.repos.remote import FEEDBACK_BRANCHES, Remote, short_name
from grader.repos.source import find_repository
from grader.repos.stand_in import make_stand_in
from grader.storage import locked

# By this message a later run knows the branches that the grader began, so it must stay as it is.
_MESSAGE = b"Update the feedback\n\n[skip ci]\n"
_NOBODY = "Grader <grader@example.invalid>"


def repository_key(repo: str, base: Path, timeout: float) -> object:
    """Equal for two ways of writing one repository's address. None if it leads to no repository."""
    try:
        address = parse_address(repo, base)
        return _storage_at(address.path, address.shown, timeout) if address.path else address.host_and_path
    except RepositoryError:
        return None


@contextmanager
def workshop(clones: Path) -> Iterator[Path]:
    """A folder for the commits in the making. It is among the clones, where the same git settings apply."""
    folder = clones.absolute() / ".publishing"
    with locked(clones / ".publishing.lock", wait=False):
        shutil.rmtree(folder, ignore_errors=True)  # left by a run that was killed
        folder.mkdir(exist_ok=True)
        yield folder


@contextmanager
def open_branch(address: Address, workshop: Path, timeout: float) -> Iterator["FeedbackBranch"]:
    with TemporaryDirectory(dir=workshop) as folder:
        yield FeedbackBranch(address, Path(folder), timeout)


class FeedbackBranch:
    """Any method may raise `RepositoryError`. Only `push` changes the student's repository."""

    def __init__(self, address: Address, folder: Path, timeout: float) -> None:
        self._git = Git(folder / "ours.git", timeout)
        make_bare(self._git.folder, sha256=False)
        self._written, self._reached = address, self._after_rewriting(address)
        storage = None
        if path := self._reached.path:
            storage = _storage_at(path, address.shown, timeout)
            address = Address(address.shown, str(storage))
        self._source = self._target = Remote(address, self._git)
        self.refs = self._source.list_refs()
        make_bare(self._git.folder, sha256=self.refs.sha256)
        self.name = self._choose()
        if storage:
            stand_in = Git(folder / "stand-in.git", timeout)
            make_stand_in(stand_in, storage, self.name, sha256=self.refs.sha256)
            self._target = Remote(Address(address.shown, str(stand_in.folder)), self._git)

    def exposure(self) -> Exposure:
        return exposure(self._written, self._reached, self._git)

    def commit(self, files: Mapping[str, bytes], replacing: Collection[str]) -> bool:
        """Prepare the commit, and say whether it changes anything. The folders in `replacing` are emptied."""
        exists = self.name in self.refs.ids
        script = [f"commit {self.name}\ncommitter {self._committer()} now\n".encode(), _data(_MESSAGE)]
        script += [f"from {_fetched(self.name)}^0\n".encode()] if exists else []
        script += [f"D {_quoted(folder)}\n".encode() for folder in replacing]
        for name, content in files.items():
            script += [f"M 100644 inline {_quoted(name)}\n".encode(), _data(content)]
        try:
            self._git.run("fast-import", "--quiet", "--date-format=now", feed=b"".join(script))
            if not exists:
                return True
            trees = (f"{each}^{{tree}}" for each in (_fetched(self.name), self.name))
            before, after = self._git.run("rev-parse", *trees).text.split()
        except GitError as error:
            raise RepositoryError("damaged", reason("repo.cannot-commit", said=error.summary)) from None
        return before != after

    def push(self) -> None:
        self._target.push(self.name)

    def _choose(self) -> str:
        """A branch that the grader began, or else a name that is free."""
        for name in FEEDBACK_BRANCHES:
            if name in self.refs.ids and self._is_ours(name):
                return name
        # `feedback/week-1` blocks the name in git, and `Feedback` does on a student's Mac or Windows.
        taken = {"/".join(name.casefold().split("/")[:3]) for name in self.refs.ids}
        for name in FEEDBACK_BRANCHES:
            if name not in taken:
                return name
        raise RepositoryError("refused", reason("repo.branches-taken"))

    def _is_ours(self, name: str) -> bool:
        """By its first commit, since a student may have added others, or merged their work into it."""
        self._source.fetch_branch(name, _fetched(name))
        try:
            first = self._git.run(
                "rev-list", "--first-parent", "--max-parents=0", _fetched(name)
            ).text.strip()
            return self._git.run("cat-file", "commit", first).data.partition(b"\n\n")[2] == _MESSAGE
        except GitError as error:
            raise RepositoryError("damaged", reason("repo.cannot-read-branch", said=error.summary)) from None

    def _after_rewriting(self, address: Address) -> Address:
        try:
            url = self._git.run("ls-remote", "--get-url", "--", address.location).text.removesuffix("\n")
        except GitError as error:
            raise RepositoryError("fetch-failed", reason("repo.git-said", said=error.summary)) from None
        return address if url == address.location else parse_address(url, Path())

    def _committer(self) -> str:
        """The instructor, if git knows them. Some servers refuse anyone else's commits."""
        try:
            identity = self._git.run("-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT").data
        except GitError:
            return _NOBODY
        return identity.decode(errors="replace").rsplit(" ", 2)[0]


def _storage_at(path: Path, shown: str, timeout: float) -> Path:
    """The folder with the objects and the branches, which a worktree shares with its main repository."""
    repository = find_repository(path, shown)
    if repository is None or (repository == path and path.is_file()):
        raise RepositoryError("not-a-repository", reason("repo.has-no-branches", address=shown))
    own_storage(repository, path, shown)  # or the feedback could go to someone else
    try:
        return Path(Git(repository, timeout).run("rev-parse", "--git-common-dir").text[:-1]).resolve()
    except GitError as error:
        raise RepositoryError(
            "damaged", reason("repo.cannot-read", address=shown, said=error.summary)
        ) from None


def _fetched(branch: str) -> str:
    return f"refs/before/{short_name(branch)}"


def _data(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)


def _quoted(path: str) -> str:
    return '"' + re.sub(r'["\\\n]', lambda found: f"\\{ord(found[0]):03o}", path) + '"'
