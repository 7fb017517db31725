"""The graded commit's files, as a student's screen shows them."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from grader.classroom.kept_work import KeptFile
from grader.desk.source_lines import MOST_LINES, highlighted
from grader.desk.tags import tag
from grader.model.decisions import Decision
from grader.model.results import StudentResult
from grader.similarity.tokens import language_of_file
from grader.text.encodings import readable

_ROOM, _MOST_OPEN = 80_000, 20  # for the files that are open without being asked for
_WHY_ABSENT = {
    "binary": "not text",
    "link": "a link",
    "no-room": "not kept: there is too much text",
    "too-large": "too large",
    "outside-link": "a link that leads outside",
    "submodule": "a submodule",
}


@dataclass(frozen=True)
class ShownFile:
    path: str
    key: str
    absent: str
    lines: Sequence[str] | None  # None unless it is open
    is_cut: bool
    comments: Mapping[int, Sequence[Decision]]
    faults: Mapping[int, str]  # the check that points at a line


def shown_files(
    student: StudentResult,
    files: Mapping[str, KeptFile],
    standing: Sequence[Decision],
    asked: Collection[str],
    masked: Callable[[str], str] = str,
) -> list[ShownFile]:
    """Open are the program, the sources and README beside it, what is commented on, and the keys `asked`."""
    comments: dict[str, dict[int, list[Decision]]] = defaultdict(lambda: defaultdict(list))
    for each in standing:
        if each.file and each.line and each.commit == student.work:  # or the line may be another now
            comments[each.file][each.line].append(each)
    faults: dict[str, dict[int, str]] = defaultdict(dict)
    for check in student.checks:
        if check.file and isinstance(check.line, int):
            faults[check.file].setdefault(check.line, check.id)
    wanted = {*_sources(student.program, files), *_readme(student.program, files), *comments, *faults}
    shown = []
    # Code comes first. The program may be a Makefile, which is often the course's own.
    for path, file in sorted(files.items(), key=lambda each: not language_of_file(each[0])):
        is_open = not file.absent and (path in wanted or tag(path) in asked)
        lines = highlighted(path, masked(_text(file))) if is_open else None
        count = len(lines or ())
        placed = {line: each for line, each in comments[path].items() if line <= count}
        is_cut = not file.is_whole or count == MOST_LINES
        absent = _WHY_ABSENT.get(file.absent, file.absent)
        shown.append(ShownFile(path, tag(path), absent, lines, is_cut, placed, faults[path]))
    return shown


def _sources(program: str | None, files: Mapping[str, KeptFile]) -> list[str]:
    """In a course's repository, other folders hold other assignments."""
    folder = posixpath.join(posixpath.dirname(program or ""), "")
    paths: list[str] = []
    room = _ROOM
    for path, file in files.items():
        is_near = path.startswith(folder) and language_of_file(path) and "/." not in f"/{path}"
        if path == program or (is_near and file.size <= room and len(paths) < _MOST_OPEN):
            paths.append(path)
            room -= file.size
    return paths


def _readme(program: str | None, files: Mapping[str, KeptFile]) -> list[str]:
    stem = posixpath.join(posixpath.dirname(program or ""), "readme").lower()
    return [path for path in files if posixpath.splitext(path)[0].lower() == stem][:1]


def _text(file: KeptFile) -> str:
    """A file that was cut short may end in half a character, so its last line is left out."""
    content = file.content if file.is_whole else file.content.rpartition(b"\n")[0] or file.content
    return readable(content)
