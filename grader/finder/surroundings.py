"""What else a repository may hold: the starter's files, and the work for a course's other assignments."""

import hashlib
import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum

from grader.finder import names
from grader.finder.by_place import ByPlace
from grader.model.assignment import Toolchain
from grader.model.tree import Tree
from grader.toolchains.catalogue import language_by_ending

_IMPORT = re.compile(rb"^.{0,200}\b(?:import|require|include)\b.{0,200}", re.MULTILINE)


class Affinity(IntEnum):
    """How surely a file is for an assignment. The one with the highest claims it."""

    NONE = 0
    NEAR = 1  # it is in the assignment's folder, or the assignment's name is part of its own
    NAMED = 2
    IN_PLACE = 3


@dataclass(frozen=True)
class Territory:
    """How to recognise one assignment's files in a repository that holds a whole term's work."""

    names: tuple[str, ...] = ()  # of the assignment, its program and the program's folder
    places: tuple[str, ...] = ()  # where its program belongs, if that is fixed
    mentions: str = ""  # as in `Assignment`

    @classmethod
    def at(cls, program: str, toolchain: Toolchain, *titles: str) -> "Territory":
        """Of an assignment whose program has a fixed place."""
        folder = posixpath.basename(posixpath.dirname(program))
        return cls((*titles, names.stem(program), folder), tuple(ByPlace(program, toolchain).places))

    def claims(self, tree: Tree) -> dict[str, Affinity]:
        claims = {path: self._claim(path) for path in tree.files}
        sources = {path: code for path, code in tree.files.items() if language_by_ending(path)}
        telling = [path for path, code in sources.items() if self.mentions and self.mentions.encode() in code]
        claims |= {path: max(claims[path], Affinity.NAMED) for path in telling}
        folders = set(map(posixpath.dirname, telling)) - {""}  # the root is everyone's
        imported = _imported([code for path, code in sources.items() if claims[path]])
        for path in tree.files:
            if posixpath.dirname(path) in folders or (path in sources and names.stem(path) in imported):
                claims[path] = max(claims[path], Affinity.NEAR)
        return claims

    def _claim(self, path: str) -> Affinity:
        if path.lower() in map(str.lower, self.places):
            return Affinity.IN_PLACE
        stem, telling = names.stem(path), list(filter(names.is_telling, self.names))
        if any(names.is_same_name(stem, name) for name in telling):
            return Affinity.NAMED
        parts = [*path.split("/")[:-1], stem]
        return Affinity(any(names.holds_name(part, name) for part in parts for name in telling))


@dataclass(frozen=True)
class Surroundings:
    starter: Mapping[str, str] = field(default_factory=dict)  # for each file's `text_digest`, its name
    own: Territory = Territory()
    others: tuple[Territory, ...] = ()  # of the course's other assignments
    companions: tuple[str, ...] = ()  # names of the sources that students hand in besides the program

    def without_other_work(self, tree: Tree) -> Tree:
        """Without the files to which another assignment has a better claim."""
        if not self.others:
            return tree
        own, others = self.own.claims(tree), [each.claims(tree) for each in self.others]
        kept = (path for path in tree.files if all(own[path] >= other[path] for other in others))
        return replace(tree, files={path: tree.files[path] for path in kept})

    def could_be_other_work(self, tree: Tree) -> bool:
        """In a course, whether nothing says that any of these files is for this assignment."""
        return bool(self.others) and not any(self.own.claims(tree).values())

    def companions_in(self, tree: Tree) -> list[str]:
        """Those that the student has worked on."""
        named = (path for path in sorted(tree.files) if posixpath.basename(path) in self.companions)
        return [path for path in named if self.is_written(tree.files[path])]

    def is_written(self, content: bytes) -> bool:
        """Whether the student wrote it: it is neither blank nor a file of the starter."""
        return bool(content.strip()) and text_digest(content) not in self.starter


def text_digest(content: bytes) -> str:
    """The same whatever the line endings, which git may change."""
    return hashlib.sha256(b"\n".join(content.strip().splitlines())).hexdigest()


def _imported(sources: Collection[bytes]) -> set[str]:
    lines = (line for code in sources for line in _IMPORT.findall(code))
    return set(re.findall(r"[\w-]+", b" ".join(lines).decode(errors="replace")))
