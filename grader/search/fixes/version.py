"""A student's work with some edits made to it."""

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from grader.model.tree import Tree
from grader.search.edits.source import Edit, SourceText

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_LINES_AROUND = 2


@dataclass(frozen=True, eq=False)
class Version:
    original: Tree
    sources: Mapping[str, SourceText]  # the files that may be edited, by path
    edits: tuple[Edit, ...] = ()
    parent: "Version | None" = None

    def edited(self, path: str, edit: Edit) -> "Version":
        sources = {**self.sources, path: self.sources[path].edited(edit)}
        return Version(self.original, sources, (*self.edits, edit), self)

    @property
    def size(self) -> int:
        return len(self.edits)

    @property
    def guesses(self) -> int:
        return sum(edit.is_guess for edit in self.edits)

    @property
    def root(self) -> "Version":
        return self.parent.root if self.parent else self

    @cached_property
    def changed(self) -> dict[str, SourceText]:
        unedited = self.root.sources
        return {path: each for path, each in self.sources.items() if each.text != unedited[path].text}

    @property
    def tree(self) -> Tree:
        return self.with_files({path: each.content for path, each in self.changed.items()})

    def with_files(self, files: Mapping[str, bytes]) -> Tree:
        """The student's own tree, with these in place of theirs."""
        own = {self.original.resolve(path): content for path, content in files.items()}
        return replace(self.original, files={**self.original.files, **own})

    def diff(self) -> str:
        """As `git apply` and `patch` read it."""
        lines = (
            line
            for path in self.changed
            for line in difflib.unified_diff(*self._sides(path), f"a/{path}", f"b/{path}", n=_LINES_AROUND)
        )
        return "".join(
            each if each[-1] == "\n" else f"{each}\n\\ No newline at end of file\n" for each in lines
        )

    def places(self) -> Iterator[tuple[str, int]]:
        """Where each change begins, by the student's own line numbers."""
        for path in self.changed:
            for kind, start, *_ in difflib.SequenceMatcher(None, *self._sides(path), False).get_opcodes():
                if kind != "equal":
                    yield path, max(1, start + (kind != "insert"))

    def _sides(self, path: str) -> tuple[list[str], list[str]]:
        return _LINE.findall(self.root.sources[path].text), _LINE.findall(self.sources[path].text)
