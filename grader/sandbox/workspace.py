"""The one folder that a program can write: a copy of its repository, put back as it was after each run."""

import os
import stat
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from grader.model.run import CUT_MARK
from grader.model.tree import Tree
from grader.sandbox.scratch import open_up, remove

_BLOCK = 4096  # the least that an entry counts for, so that empty files are not free
_LONG_AGO = 1_000_000_000 * 10**9  # given to files, so that any write changes their time
_VANISHING = suppress(FileNotFoundError, NotADirectoryError)  # a running program can remove a folder

Stamp = tuple[int, ...]  # the mode comes first


@dataclass
class Changes:
    size: int = 0
    files: dict[str, bytes] = field(default_factory=dict)
    executable: set[str] = field(default_factory=set)
    not_files: list[str] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)


class Workspace:
    def __init__(self, root: Path, tree: Tree, owner: tuple[int, int] | None) -> None:
        self.root = root
        self.repository = root / "repository"
        self.inside = os.path.join(self.repository, "")  # how the paths in the repository begin
        self.temporary = root / "tmp"
        self._tree = tree
        self.owner = owner
        self.edition = 0  # goes up whenever we write a file
        self._original: dict[str, Stamp] = {}
        self._given: dict[str, Stamp] = {}  # the original, and this run's input files
        self._given_size = 0
        root.mkdir()
        self._own(root)
        self._lay_out()

    def hold(self, tree: Tree) -> None:
        """From now on, in place of the tree that it had."""
        old, self._tree = self._tree, tree
        if (old.files.keys(), old.links, old.executable) != (tree.files.keys(), tree.links, tree.executable):
            self._start_again()
        elif changed := [name for name, content in tree.files.items() if content != old.files[name]]:
            for name in changed:
                self._write(self.repository / name, tree.files[name], executable=name in tree.executable)
            self._remember_given()
            self._original = self._given

    def give(self, folder: str, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            path = self.repository / folder / name
            self._clear_way(path)
            self._write(path, content, executable=content.startswith(b"#!"))
        if files:
            self._remember_given()

    def is_over(self, allowance: int) -> bool:
        """Whether a running program has added `allowance` bytes. True if it cannot be measured."""
        size = -self._given_size
        try:
            for _, facts in self._scan():
                size += max(facts.st_size, _BLOCK)
                if size >= allowance:
                    return True
        except OSError:
            return True
        return False

    def take_changes(self, folder: str, wanted: Collection[str], keep: int) -> Changes:
        """What a run wrote, `wanted` files first and `keep` bytes in all. Every process must have ended."""
        try:
            found = self._scan_all()
        except OSError:
            self._start_again()
            return Changes(size=2**62)
        stamps = {path: _stamp(facts) for path, facts in found.items()}
        changes = Changes(sum([max(facts.st_size, _BLOCK) for facts in found.values()]) - self._given_size)
        start = os.path.join(self.inside, folder, "")
        written = {
            _relative(path, start): (path, found[path])
            for path, _ in stamps.items() - self._given.items()
            if path.startswith(self.inside)
        }
        # Small files first, so that a long log does not use up the room for an answer under another name.
        for name in sorted(written, key=lambda name: (name not in wanted, written[name][1].st_size, name)):
            path, facts = written[name]
            if not stat.S_ISREG(facts.st_mode):
                changes.not_files.append(name)
                if stat.S_ISLNK(facts.st_mode):
                    changes.links[name] = self._end_of_link(path, start)
                continue
            changes.files[name] = _read(path, facts, keep)
            keep = max(0, keep - facts.st_size)
            if facts.st_mode & stat.S_IXUSR:
                changes.executable.add(name)
        changes.not_files.sort()
        self._restore(stamps)
        return changes

    def _end_of_link(self, link: str, start: str) -> str:
        """From the starting folder. Empty unless it leads to something in the repository."""
        with suppress(OSError, RecursionError):  # a loop, or a very long chain
            end = os.path.realpath(link, strict=True)
            if end.startswith(os.path.join(os.path.realpath(self.repository), "")):
                return _relative(end, os.path.join(os.path.realpath(start), ""))
        return ""

    def _scan(self) -> Iterator[tuple[str, os.stat_result]]:
        waiting = [str(self.root)]
        while waiting:
            with _VANISHING, os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    try:
                        facts = entry.stat(follow_symlinks=False)
                    except FileNotFoundError:
                        continue
                    yield entry.path, facts
                    if stat.S_ISDIR(facts.st_mode):
                        waiting.append(entry.path)

    def _scan_all(self) -> dict[str, os.stat_result]:
        try:
            return dict(self._scan())
        except PermissionError:
            open_up(self.root)
            return dict(self._scan())

    def _restore(self, found: Mapping[str, Stamp]) -> None:
        if not self._original.items() <= found.items():
            self._start_again()
            return
        for path in sorted(found.keys() - self._original.keys(), reverse=True):
            try:
                (os.rmdir if stat.S_ISDIR(found[path][0]) else os.unlink)(path)
            except PermissionError:
                self._start_again()
                return
        if self._given is not self._original:
            self._remember_given()
            self._given = self._original

    def _start_again(self) -> None:
        for entry in self.root.iterdir():
            remove(entry)
        self._lay_out()

    def _lay_out(self) -> None:
        self._make_folder(self.temporary)
        self._make_folder(self.repository)
        for name, content in self._tree.files.items():
            self._write(self.repository / name, content, executable=name in self._tree.executable)
        for name, target in self._tree.links.items():
            link = self.repository / name
            self._make_folder(link.parent)
            with suppress(OSError):  # Windows lets few users make links
                link.symlink_to(os.path.relpath(self.repository / target, link.parent))
        self._remember_given()
        self._original = self._given

    def _remember_given(self) -> None:
        found = dict(self._scan())
        self._given = {path: _stamp(facts) for path, facts in found.items()}
        self._given_size = sum(max(facts.st_size, _BLOCK) for facts in found.values())

    def _clear_way(self, path: Path) -> None:
        """Make room for an input file, whatever the repository holds under its name or its folders'."""
        for folder in reversed(path.relative_to(self.repository).parents):
            if (step := self.repository / folder).is_file():
                step.unlink()
        remove(path)

    def _write(self, path: Path, content: bytes, *, executable: bool = False) -> None:
        self.edition += 1
        self._make_folder(path.parent)
        path.write_bytes(content)
        path.chmod(0o755 if executable else 0o644)  # whatever our umask is
        os.utime(path, ns=(_LONG_AGO, _LONG_AGO))
        self._own(path)

    def _make_folder(self, path: Path) -> None:
        if not path.is_dir():
            self._make_folder(path.parent)
            path.mkdir()
            path.chmod(0o755)
            self._own(path)

    def _own(self, path: Path) -> None:
        if self.owner:
            os.chown(path, *self.owner)


def _stamp(facts: os.stat_result) -> Stamp:
    if stat.S_ISDIR(facts.st_mode):
        return (facts.st_mode,)
    return facts.st_mode, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns


def _relative(path: str, start: str) -> str:
    below = path.removeprefix(start) if path.startswith(start) else os.path.relpath(path, start)
    return below.replace(os.sep, "/")


def _read(path: str, facts: os.stat_result, keep: int) -> bytes:
    if not facts.st_mode & stat.S_IRUSR:
        os.chmod(path, 0o600)
    with open(path, "rb", 0) as file:
        return file.read(min(keep, facts.st_size)) + (CUT_MARK if facts.st_size > keep else b"")
