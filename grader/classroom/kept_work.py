"""The text of the graded files, which a roster run keeps for the desk."""

import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.cache import STUDENTS_FILES, mark_used
from grader.errors import InputError
from grader.model.results import FORMAT
from grader.model.tree import Tree
from grader.similarity.tokens import language_of_file
from grader.storage import digest, read_json, to_json, write_atomically
from grader.text.encodings import encoding_of

LONGEST_FILE = 200_000  # bytes. Of a longer file, the beginning is kept
_LONGEST_OTHER_FILE = 20_000  # for what is neither source code nor Markdown, such as data
_ROOM = 2_000_000


@dataclass(frozen=True)
class KeptFile:
    size: int = 0
    content: bytes = b""  # perhaps only the beginning
    absent: str = ""  # why there is no content: binary, link, no-room, or why the tree lacks it

    @property
    def is_whole(self) -> bool:
        return not self.absent and len(self.content) == self.size


@dataclass(frozen=True)
class _Files:
    format: int
    files: dict[str, KeptFile]


@dataclass(frozen=True)
class KeptWork:
    folder: Path
    write: Callable[[Path, bytes], None] = write_atomically

    def keep(self, content_id: str, program: str | None, tree: Callable[[], Tree]) -> None:
        path = self._path(content_id, STUDENTS_FILES)
        mark_used(path)
        if self.files(content_id) is None:  # missing or damaged
            self.write(path, to_json(_Files(FORMAT, readable_files(tree(), program))).encode())

    def files(self, content_id: str) -> Mapping[str, KeptFile] | None:
        try:
            return read_json(self._path(content_id, STUDENTS_FILES), _Files, FORMAT).files
        except InputError:
            return None

    def _path(self, key: str, ending: str) -> Path:
        return self.folder / f"{digest(key)}{ending}"


def readable_files(tree: Tree, program: str | None) -> dict[str, KeptFile]:
    """In the order in which to read them: the program, the sources around it, then the rest."""
    folder = posixpath.join(posixpath.dirname(program or ""), "")

    def rank(path: str) -> tuple[object, ...]:
        is_hidden = "/." in f"/{path}"
        return path != program, is_hidden, not path.startswith(folder), not language_of_file(path), path

    files, room = {}, _ROOM
    for path in sorted(tree.files, key=rank):
        whole = tree.files[path]
        is_written = path == program or language_of_file(path) or path.lower().endswith(".md")
        content = whole[: LONGEST_FILE if is_written else _LONGEST_OTHER_FILE]
        if b"\0" in content and not language_of_file(path) and not encoding_of(content):
            files[path] = KeptFile(len(whole), absent="binary")
        elif len(content) > room:
            files[path] = KeptFile(len(whole), absent="no-room")
        else:
            files[path], room = KeptFile(len(whole), content), room - len(content)
    files |= {path: KeptFile(absent="link") for path in tree.links}
    return files | {path: KeptFile(absent=why) for path, why in tree.left_out.items()}
