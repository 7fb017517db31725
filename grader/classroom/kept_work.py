"""The text of the graded files, which a roster run keeps for the desk."""

import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from grader.classroom.store import Shelf, Store
from grader.model.tree import Tree
from grader.similarity.tokens import language_of_file
from grader.text.encodings import encoding_of
from grader.text.notebooks import as_read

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
    files: dict[str, KeptFile]


@dataclass(frozen=True)
class KeptWork:
    """The key is the content alone, so the desk can still show the files after the grader is upgraded."""

    store: Store

    def keep(self, content_id: str, program: str | None, tree: Callable[[], Tree]) -> None:
        self.store.remembered(
            Shelf.FILES, content_id, _Files, lambda: _Files(readable_files(tree(), program))
        )

    def files(self, content_id: str) -> Mapping[str, KeptFile] | None:
        kept = self.store.load(Shelf.FILES, content_id, _Files)
        return kept.files if kept else None


def readable_files(tree: Tree, program: str | None) -> dict[str, KeptFile]:
    """In the order in which to read them: the program, the sources around it, then the rest."""
    folder = posixpath.join(posixpath.dirname(program or ""), "")

    def rank(path: str) -> tuple[object, ...]:
        is_hidden = "/." in f"/{path}"
        return path != program, is_hidden, not path.startswith(folder), not language_of_file(path), path

    files, room = {}, _ROOM
    for path in sorted(tree.files, key=rank):
        whole = as_read(path, tree.files[path])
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
