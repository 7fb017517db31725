"""From the path that the instructor gives to who handed in what, whichever platform it came from."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.downloads.blackboard import BLACKBOARD
from grader.classroom.downloads.brightspace import BRIGHTSPACE
from grader.classroom.downloads.canvas import CANVAS
from grader.classroom.downloads.eclass import ECLASS
from grader.classroom.downloads.gradescope import GRADESCOPE
from grader.classroom.downloads.moodle import MOODLE
from grader.classroom.downloads.plain import PLAIN
from grader.classroom.downloads.records import HandIn, Layout
from grader.errors import InputError
from grader.repos.archives import (
    DAMAGE,
    Allowance,
    Member,
    archive_members,
    folder_members,
    is_archive,
    is_litter,
    zip_members,
)
from grader.repos.errors import RepositoryError
from grader.repos.trees import MAX_DEPTH
from grader.repos.uploads import is_program
from grader.text import listed, one_line
from grader.toolchains.catalogue import language_by_ending

LAYOUTS = (GRADESCOPE, MOODLE, BLACKBOARD, BRIGHTSPACE, CANVAS, ECLASS)  # the most telling names first

_EXPECTED = (
    "Expected the zip of all submissions from Canvas, Moodle, Open eClass, Gradescope, Blackboard or "
    "Brightspace, or the same unpacked, or a folder that has a folder or an archive for each student."
)


@dataclass(frozen=True)
class Download:
    layout: Layout
    hand_ins: tuple[HandIn, ...]
    unclaimed: tuple[str, ...]  # the files that belong to nobody


@dataclass(frozen=True)
class _Level:
    """The download, or the folder in it that holds nearly everything."""

    files: Sequence[Member]
    prefix: str = ""
    outside: tuple[str, ...] = ()

    def read(self, layout: Layout, program: str) -> Download:
        files = [each for each in self.files if each.kind != "folder" or layout is PLAIN]
        # A link is never followed, so it must not pass for a student's empty work.
        offered = [each for each in files if each.kind != "link" or "/" in each.path]
        hand_ins = sorted(layout.read(offered, program), key=lambda each: each.sources[0].path)
        claimed = {file.path for each in hand_ins for file in each.sources}.union(layout.own_files)
        rest = (
            self.prefix + each.path for each in files if each.kind != "folder" and each.path not in claimed
        )
        return Download(layout, tuple(hand_ins), tuple(sorted([*self.outside, *rest])))


def read_download(path: Path, program: str, ours: Collection[Path] = ()) -> Download:
    """`ours` are the instructor's files, such as the results, which may lie in the same folder."""
    try:
        levels = list(_levels(_members(path, ours)))
        found = next(filter(None, (_from_a_platform(each, program) for each in levels)), None)
    except RepositoryError as error:
        raise InputError(f"{error} Download it again.") from None
    if found:
        return found
    if found := _plain(levels, program):
        if all(_is_a_download(each.sources, program) for each in found.hand_ins):
            inner = one_line(found.hand_ins[0].sources[0].path)
            raise InputError(f"{path} only holds the download, {inner}. Give that file itself. {_EXPECTED}")
        return found
    names = sorted({one_line(_top(each), 60) for each in levels[0].files})
    holds = f"It holds {listed(names)}." if names else "It is empty."
    raise InputError(f"{path} is not a download of submissions. {holds} {_EXPECTED}")


def _members(path: Path, ours: Collection[Path]) -> list[Member]:
    if not path.exists():
        raise InputError(f"There is no {path}. {_EXPECTED}")
    if path.is_dir():
        inside = (os.path.relpath(each.resolve(), path.resolve()) for each in ours)
        skipped = tuple(f"{Path(each).as_posix()}/" for each in inside)
        members = [each for each in folder_members(path) if not f"{each.path}/".startswith(skipped)]
    else:
        try:
            members = zip_members(path, path.name)
        except DAMAGE as error:
            cause = getattr(error, "strerror", None) or "it is not a zip, or only part of one"
            raise InputError(f"Cannot read {path}: {cause}. {_EXPECTED}") from None
    return [each for each in members if each.path and not is_litter(each.path)]


def _top(file: Member) -> str:
    return file.path.partition("/")[0]


def _levels(files: Sequence[Member]) -> Iterator[_Level]:
    """Platforms and unpacking wrap a download in a folder. A worksheet may have been put beside that."""
    level = _Level(files)
    for _ in range(MAX_DEPTH):
        yield level
        folders = {_top(each) for each in level.files if "/" in each.path}
        loose = [each.path for each in level.files if "/" not in each.path and each.kind != "folder"]
        if len(folders) != 1 or any(map(is_archive, loose)):
            return
        top = f"{folders.pop()}/"
        inside = [each.at(each.path.removeprefix(top)) for each in level.files if each.path.startswith(top)]
        level = _Level(inside, level.prefix + top, (*level.outside, *(level.prefix + each for each in loose)))


def _from_a_platform(level: _Level, program: str) -> Download | None:
    """One name that looks like a platform's may be a student's own choice. Half of them are not."""
    for layout in LAYOUTS:
        download = level.read(layout, program)
        claimed = {_top(file) for each in download.hand_ins for file in each.sources}
        others = {_top(each) for each in level.files if _could_be_work(each, program)} - claimed
        if claimed and len(claimed) >= len(others):
            return download
    return None


def _plain(levels: Sequence[_Level], program: str) -> Download | None:
    """The level at which most have a program. If it lies loose at the top, this is one student's work."""
    options = []
    for level in levels:
        download = level.read(PLAIN, program)
        theirs = [
            [file for file in each.sources if _could_be_work(file, program)] for each in download.hand_ins
        ]
        sure = sum(any(is_program(f.path, program) or is_archive(f.path) for f in files) for files in theirs)
        if sure < 2 and any("/" not in each.path and is_program(each.path, program) for each in level.files):
            break
        if any(theirs):
            options.append(((sure, 0 if sure else sum(map(bool, theirs))), download))
    return max(options, key=lambda each: each[0])[1] if options else None


def _is_a_download(files: Sequence[Member], program: str) -> bool:
    """Whether what looks like one student's archive is a platform's download."""
    if files[1:] or not is_archive(files[0].path):
        return False
    try:
        downloads = [
            _from_a_platform(each, program) for each in _levels(archive_members(files[0], Allowance()))
        ]
    except (RepositoryError, InputError):
        return False
    return any(each and each.hand_ins[1:] for each in downloads)


def _could_be_work(file: Member, program: str) -> bool:
    is_code = language_by_ending(file.path) or is_program(file.path, program) or file.path.endswith(".ipynb")
    return file.kind != "folder" and bool(is_code or is_archive(file.path))
