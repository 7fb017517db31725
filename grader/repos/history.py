"""Reading commits and files from a bare repository. Plumbing commands only, so no filter runs."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar

from grader.model.tree import Tree
from grader.reasons import reason
from grader.repos.errors import RepositoryError
from grader.repos.git import MAX_LISTING_BYTES, Git, GitError
from grader.repos.trees import MAX_TOTAL_BYTES, Item, Kind, assemble

T = TypeVar("T")

_COMMIT_LINE = re.compile(r"^= (\w+) (\w+) (.*)$", re.MULTILINE)
_KINDS: dict[str, Kind] = {
    "040000": "folder",
    "100755": "executable",
    "120000": "link",
    "160000": "submodule",
}


@dataclass(frozen=True)
class Commit:
    id: str | None  # None for a plain folder
    time: datetime | None  # the committer's, in UTC
    content_id: str  # equal only for equal files


@dataclass
class History:
    git: Git
    repair: Callable[[], None] | None = None  # tried once, when git cannot read something
    cause_of_damage: str = "damaged"

    @property
    def is_shallow(self) -> bool:
        return (self.git.folder / "shallow").exists()

    def commits(self, ids: Iterable[str]) -> list[Commit]:
        """The commits that these objects are, or are tags of."""
        return self._list_commits(ids, "--no-walk=unsorted")

    def beginning_with(self, prefix: str) -> list[Commit]:
        ids = self.repairing(
            lambda: self.git.run("rev-parse", f"--disambiguate={prefix.lower()}").text.split()
        )
        return self.commits(ids) if ids else []

    def first_parents(self, tip: str) -> list[Commit]:
        return self._list_commits([tip], "--first-parent")

    def changing(self, file_name: str, tips: Iterable[str], limit: int) -> list[Commit]:
        """The latest commits that add, change or delete a file of this name in any folder."""
        pattern = re.sub(r"[\\*?[]", r"\\\g<0>", file_name)
        return self._list_commits(
            tips, "--full-history", f"--max-count={limit}", "--", f":(glob)**/{pattern}"
        )

    def items(self, commit: Commit) -> list[Item]:
        # -t lists folders too, so that millions of empty ones reach the output limit.
        args = ("ls-tree", "-r", "-t", "-l", "-z", "--full-tree", commit.content_id)
        return self.repairing(lambda: list(map(_parse_item, self.git.run(*args).text.split("\0")[:-1])))

    def tree(self, commit: Commit) -> Tree:
        return assemble(self.items(commit), lambda items: self.repairing(lambda: self._read_blobs(items)))

    def repairing(self, read: Callable[[], T]) -> T:
        """Call `read`. If git fails, repair the clone once and try again."""
        try:
            return read()
        except GitError as error:
            if self.repair is None:
                message = reason("repo.unreadable-copy", folder=str(self.git.folder), said=error.summary)
                raise RepositoryError(self.cause_of_damage, message) from None
        repair, self.repair = self.repair, None
        repair()
        return self.repairing(read)

    def _list_commits(self, ids: Iterable[str], *options: str) -> list[Commit]:
        args, feed = ("rev-list", "--format== %H %T %ct", "--stdin", *options), _lines(ids)
        listing = self.repairing(lambda: self.git.run(*args, feed=feed).text)
        return [Commit(id, _time(seconds), tree) for id, tree, seconds in _COMMIT_LINE.findall(listing)]

    def _read_blobs(self, items: Sequence[Item]) -> list[bytes]:
        feed, limit = _lines(item.key for item in items), MAX_TOTAL_BYTES + MAX_LISTING_BYTES
        output = io.BytesIO(self.git.run("cat-file", "--batch", "--buffer", feed=feed, max_output=limit).data)
        blobs = []
        for item in items:
            if output.readline() != f"{item.key} blob {item.size}\n".encode():
                raise GitError(f"{item.path} is missing")
            blobs.append(output.read(item.size))
            output.readline()
        return blobs


def _lines(words: Iterable[str]) -> bytes:
    return "".join(f"{word}\n" for word in words).encode()


def _parse_item(line: str) -> Item:
    facts, _, path = line.partition("\t")
    mode, _, object_id, size = facts.split()
    if size == "BAD":  # ls-tree succeeds all the same
        raise GitError(f"{path} is missing")
    return Item(path, _KINDS.get(mode, "file"), 0 if size == "-" else int(size), object_id)


def _time(seconds: str) -> datetime | None:
    try:
        return datetime.fromtimestamp(int(seconds), UTC)
    except (ValueError, OverflowError, OSError):
        return None
