"""What a student handed in on a learning platform, and the `Tree` that it stands for."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from grader.model.tree import STARTABLE, Omission, Tree
from grader.reasons import Words, reason
from grader.repos.archives import (
    SIGNATURES,
    Allowance,
    Member,
    archive_members,
    is_archive,
    items_of,
    without_clutter,
)
from grader.repos.errors import RepositoryError
from grader.repos.lost_folders import with_lost_folders
from grader.repos.trees import MAX_FILE_BYTES, Item, assemble, is_safe
from grader.text import one_line

MAX_NESTING = 3  # archives within one another


@dataclass(frozen=True)
class Attempt:
    files: tuple[Member, ...]  # under the names that the student gave them
    time: datetime | None = None  # with no zone, it is by the platform's clock
    is_late: bool | None = None  # if the platform says
    doubts: tuple[Words, ...] = ()  # for staff


@dataclass(frozen=True)
class Expected:
    """Where the assignment has its program."""

    program: str
    home: str | None = None  # if its commands start in another folder than the program's
    headers: tuple[str, ...] = ()  # where the assignment's own work has them, from its home

    @property
    def way_down(self) -> str:
        inside = posixpath.join(self.home or "", "")
        return "" if self.home is None else posixpath.dirname(self.program.removeprefix(inside))


@dataclass(frozen=True, eq=False)
class Uploads:
    """One student's attempts, or one group's, the earliest first."""

    label: str  # equal only for those who share them
    attempts: tuple[Attempt, ...]
    expected: Expected
    doubt: Words = ""  # with no attempt: why they may have handed something in all the same

    def latest(self) -> Attempt:
        if self.attempts:
            return self.attempts[-1]
        if self.doubt:
            raise RepositoryError("not-in-download", self.doubt)
        raise RepositoryError("empty", reason("upload.nothing"))

    def unpack(self, attempt: Attempt) -> tuple[Tree, list[Words]]:
        """The files, and doubts about them for staff. Raises `RepositoryError` past a limit."""
        unpacker = _Unpacker(self.expected.program)
        files = _with_ending(unpacker.unwrapped(without_clutter(attempt.files)), self.expected.program)
        files = unpacker.unwrapped(unpacker.opened(files, 0))
        programs = [each for each in files if is_program(each.path, self.expected.program)]
        if self.expected.way_down and len(programs) == 1:
            files = with_lost_folders(files, programs[0], self.expected.way_down, self.expected.headers)
        return _tree(files), [*attempt.doubts, *unpacker.doubts]


def is_program(path: str, program: str) -> bool:
    """By its name alone. A program with no ending may have any."""
    name, wanted = (posixpath.basename(each).casefold() for each in (path, program))
    return bool(wanted) and not is_archive(name) and wanted in (name, posixpath.splitext(name)[0])


class _Unpacker:
    def __init__(self, program: str) -> None:
        self._program, self._allowance = program, Allowance()
        self.doubts: list[Words] = []

    def unwrapped(self, files: list[Member]) -> list[Member]:
        """Without the folders that hold everything, unless the assignment asks for them."""
        while all(each.path != self._program for each in files):
            safe = [each for each in files if is_safe(each.path)]
            tops = {each.path[: each.path.find("/") + 1] for each in safe}
            if len(tops) != 1 or not (top := tops.pop()):
                break
            files = [each.at(each.path.removeprefix(top)) for each in files]
        return files

    def opened(self, files: list[Member], depth: int) -> list[Member]:
        """With each archive's files in its place. Near the program, an archive is more likely data."""
        has_program = any(is_program(each.path, self._program) for each in files)
        by_path = {each.path: each for each in files}
        for archive in sorted(files, key=lambda each: each.path):
            is_data = has_program and (depth or "/" in archive.path)
            if is_data or archive.kind == "link" or not (is_archive(archive.path) and is_safe(archive.path)):
                continue
            inside = self._inside(archive, depth + 1, is_beside_program=has_program)
            if clash := next((each for each in inside if _differs(each, by_path.get(each.path))), None):
                name, path = one_line(archive.path), one_line(clash.path)
                self.doubts.append(reason("upload.two-versions", name=name, path=path))
                continue
            if not has_program:
                del by_path[archive.path]
            by_path |= {each.path: each for each in inside}
        return list(by_path.values())

    def _inside(self, archive: Member, depth: int, *, is_beside_program: bool) -> list[Member]:
        if depth > MAX_NESTING:
            why = reason("upload.too-deep", name=one_line(archive.path), limit=MAX_NESTING)
            raise RepositoryError("too-large", why)
        try:
            files = archive_members(archive, self._allowance)
        except RepositoryError as error:
            if not is_beside_program:
                raise
            self.doubts.append(error.message)
            return []
        is_data = is_beside_program and not any(is_program(each.path, self._program) for each in files)
        files = self.opened(files if is_data else self.unwrapped(files), depth)
        return [each.at(posixpath.join(posixpath.dirname(archive.path), each.path)) for each in files]


def _with_ending(files: list[Member], program: str) -> list[Member]:
    """A lone file that has no ending is an archive, or else is meant for the program."""
    if len(files) != 1 or "." in (lone := files[0]).path or lone.kind == "link" or lone.size > MAX_FILE_BYTES:
        return files
    is_packed = (lone.read() or b"").startswith(SIGNATURES)
    return [lone.at(lone.path + (".zip" if is_packed else posixpath.splitext(program)[1]))]


def _differs(new: Member, old: Member | None) -> bool:
    if old is None:
        return False
    return new.size != old.size or new.size > MAX_FILE_BYTES or new.read() != old.read()


def _tree(files: Sequence[Member]) -> Tree:
    by_path = {each.path: each for each in files}

    def read(wanted: Sequence[Item]) -> Iterator[bytes | None]:
        return (by_path[item.path].read() for item in wanted)

    tree = assemble(items_of(files), read)
    unsafe: dict[str, Omission] = {one_line(path): "unsafe-path" for path in by_path if not is_safe(path)}
    # An upload loses its permissions, and each unpacking invents others. So the content decides.
    executable = frozenset(path for path, content in tree.files.items() if content.startswith(STARTABLE))
    return replace(tree, executable=executable, left_out={**tree.left_out, **unsafe})
