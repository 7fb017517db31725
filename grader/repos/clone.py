"""Our bare copy of one student's repository. It is only a cache: when in doubt, it is fetched afresh."""

import itertools
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError, MachineError
from grader.reasons import Reason, Words, reason
from grader.repos.address import Address
from grader.repos.errors import RepositoryError
from grader.repos.git import Git, GitError, make_bare
from grader.repos.git_source import GitSource
from grader.repos.history import History
from grader.repos.process import pause
from grader.repos.remote import Refs, Remote, short_name
from grader.storage import BusyError, locked, read_json, to_json, write_atomically
from grader.text import file_stem, one_line

_LOCKS = ".locks"
_MARKER = "made-by-grader"
_RECORD = "fetched.json"
_FORMAT = 1


@dataclass(frozen=True)
class Fetched:
    """The last fetch that finished. Its notices are stored, so that a killed run does not lose them."""

    format: int
    shown: str
    location: str
    refs: Refs
    notices: tuple[Words, ...]


@contextmanager
def claim(clones: Path, student_id: str) -> Iterator[Path]:
    """Lock this student's clone and give its folder. A name that someone else's folder has is skipped."""
    stem = file_stem(student_id)
    with ExitStack() as stack:
        while True:
            try:
                stack.enter_context(locked(clones / _LOCKS / stem, wait=False))
                break
            except BusyError:
                pause(0.05)  # unlike waiting for the lock, this can be cancelled
        names = itertools.chain([f"{stem}.git"], (f"{stem}.{number}.git" for number in itertools.count(2)))
        yield next(clones / name for name in names if _is_ours_or_free(clones / name))


class Clone:
    def __init__(self, folder: Path, address: Address, timeout: float) -> None:
        self._folder = folder
        self._address = address
        self._git = Git(folder, timeout)
        self._remote = Remote(address, self._git)

    def update(self) -> GitSource:
        last = self._read_record()
        same_place = last is not None and last.location == self._address.location
        refs = self._list_refs()
        if not refs.ids:
            if same_place:
                message = reason("repo.emptied", address=self._address.shown, folder=str(self._folder))
                raise RepositoryError("emptied", message)
            raise RepositoryError("empty", reason("repo.empty", address=self._address.shown))
        history = History(self._git, repair=lambda: self._fetch_afresh(refs))
        if last and same_place and last.refs == refs:
            return GitSource(history, refs, last.notices)

        if same_place:
            self._fetch_news(refs)
        else:
            self._fetch_afresh(refs)
        notices: tuple[Words, ...] = tuple(self._changes_since(last, refs)) if last else ()
        if last and same_place and last.refs.without_feedback == refs.without_feedback:
            notices = notices or last.notices  # publishing is no change of the student's
        fetched = Fetched(_FORMAT, self._address.shown, self._address.location, refs, notices)
        write_atomically(self._folder / _RECORD, to_json(fetched))
        return GitSource(history, refs, notices)

    def as_fetched(self) -> GitSource:
        """Without asking the server again."""
        last = self._read_record()
        if last is None or last.location != self._address.location:
            return self.update()
        history = History(self._git, repair=lambda: self._fetch_afresh(last.refs))
        return GitSource(history, last.refs, last.notices)

    def _list_refs(self) -> Refs:
        """Asked from an empty repository, so that damage to our clone is not blamed on the student.

        It lies beside the clone, where the instructor's `includeIf "gitdir:..."` settings apply.
        """
        with self._writing():
            empty = self._folder.parent / _LOCKS / f"{self._folder.name}.empty"
            make_bare(empty, sha256=False)
        try:
            return Remote(self._address, Git(empty, self._git.timeout)).list_refs()
        finally:
            shutil.rmtree(empty, ignore_errors=True)

    def _fetch_news(self, refs: Refs) -> None:
        with self._writing():
            for pattern in ("*.lock", "refs/**/*.lock", "objects/pack/tmp_*", "objects/pack/*.keep"):
                for leftover in filter(Path.is_file, list(self._folder.glob(pattern))):
                    leftover.unlink()
        try:
            self._remote.fetch(refs)
        except RepositoryError as error:
            if error.cause not in ("damaged", "fetch-failed", "not-found"):
                raise
            self._fetch_afresh(refs)  # the damage may be on our side

    def _fetch_afresh(self, refs: Refs) -> None:
        with self._writing():
            self._folder.mkdir(exist_ok=True)
            (self._folder / _MARKER).touch()
            for path in self._folder.iterdir():
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                elif path.name not in (_MARKER, _RECORD):
                    path.unlink()
            make_bare(self._folder, sha256=refs.sha256)
        self._remote.fetch(refs)

    def _changes_since(self, last: Fetched, refs: Refs) -> Iterator[Reason]:
        if last.location != self._address.location:
            if last.shown != self._address.shown:
                yield reason("repo.address-changed", old=last.shown)
            return
        old, new = last.refs.default, refs.default
        if old is None or new is None:
            return
        if old != new:
            yield reason("repo.default-changed", new=one_line(short_name(new)), old=one_line(short_name(old)))
        old_tip, new_tip = last.refs.ids[old], refs.ids.get(old, refs.ids[new])
        if old_tip != new_tip and not self._is_ancestor(old_tip, new_tip):
            yield reason("repo.rewritten", commit=old_tip[:7])

    def _is_ancestor(self, old: str, new: str) -> bool:
        try:
            self._git.run("merge-base", "--is-ancestor", old, new)
        except GitError:
            return False
        return True

    def _read_record(self) -> Fetched | None:
        try:
            return read_json(self._folder / _RECORD, Fetched, _FORMAT)
        except InputError:
            return None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise MachineError(f"Cannot write in {self._folder}: {error.strerror}.") from error


def _is_ours_or_free(folder: Path) -> bool:
    try:
        names = os.listdir(folder)
    except OSError:
        return not os.path.lexists(folder)
    return not folder.is_symlink() and (not names or _MARKER in names)
