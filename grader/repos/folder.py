"""A working tree as it stands. Needs no git, and works on Windows and macOS too."""

import os
import stat
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from grader.model.tree import Tree
from grader.reasons import reason
from grader.repos.errors import RepositoryError
from grader.repos.trees import MAX_FILE_BYTES, MAX_ITEMS, Item, assemble, is_clutter, is_safe, too_many_files

# A file may have become a link or a pipe since it was listed.
_CAREFULLY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_WINDOWS_JUNCTION = 0xA0000003


def read_folder(path: Path) -> Tree:
    root = os.path.realpath(path)
    items = list(islice(list_folder(path), MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        raise too_many_files()
    return assemble(items, lambda wanted: (content_of(item, root) for item in wanted))


def list_folder(path: Path) -> Iterator[Item]:
    """Without clutter, and without following a link."""
    try:
        return _walk("", _scan(os.path.realpath(path)))
    except (FileNotFoundError, NotADirectoryError):
        raise RepositoryError("not-found", reason("repo.no-folder", path=str(path))) from None
    except OSError as error:
        raise RepositoryError(
            "unreadable", reason("repo.unreadable-folder", path=str(path), error=error.strerror)
        ) from error


def _scan(folder: str) -> dict[str, os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return {entry.name: entry for entry in entries if entry.name != ".git"}


def _walk(prefix: str, entries: dict[str, os.DirEntry[str]]) -> Iterator[Item]:
    for name, entry in entries.items():
        path = prefix + name
        try:
            item = _describe(path, entry)
            inside = _scan(entry.path) if item.kind == "folder" and is_safe(path) else {}
        except OSError:
            item, inside = Item(path, "unreadable"), {}
        if item.kind != "folder" or not is_clutter(path, inside.keys()):
            yield item
            yield from _walk(f"{path}/", inside)


def _describe(path: str, entry: os.DirEntry[str]) -> Item:
    facts = entry.stat(follow_symlinks=False)
    if stat.S_ISLNK(facts.st_mode) or getattr(facts, "st_reparse_tag", 0) == _WINDOWS_JUNCTION:
        return Item(path, "link", key=entry.path)
    if stat.S_ISDIR(facts.st_mode):
        return Item(path, "folder")
    if stat.S_ISREG(facts.st_mode):
        return Item(path, "executable" if facts.st_mode & stat.S_IXUSR else "file", facts.st_size, entry.path)
    return Item(path, "unreadable")


def content_of(item: Item, root: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
    try:
        if item.kind == "link":
            return _target(item.key, root).encode(errors="surrogateescape")
        with open(item.key, "rb", opener=lambda path, flags: os.open(path, flags | _CAREFULLY)) as file:
            facts = os.fstat(file.fileno())
            usable = stat.S_ISREG(facts.st_mode) and facts.st_size <= limit
            return file.read(facts.st_size) if usable else None
    except OSError:
        return None


def _target(link: str, root: str) -> str:
    """A link's target as git would store it. An absolute one that stays inside `root` becomes relative."""
    target = os.readlink(link)
    if os.path.isabs(target):
        target = os.path.realpath(link)
        if not Path(target).is_relative_to(root):
            return "/"
        target = os.path.relpath(target, os.path.dirname(link))
    return target.replace(os.sep, "/")
