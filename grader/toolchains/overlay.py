"""Laying an assignment's files over a student's, so that no copy of theirs is taken instead."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from grader.model.assignment import Program
from grader.model.tree import Tree
from grader.toolchains.language import C_HEADERS, C_SOURCES, Language
from grader.toolchains.languages.make import MAKEFILES

_FOUND_BY_NAME = (*C_SOURCES, *C_HEADERS, ".java")  # a search path may lead to a copy in any folder
_JAVA_PACKAGE = re.compile(rb"^[ \t]*package\s+([\w.]+)", re.MULTILINE)


def with_files(program: Program, tree: Tree, files: Mapping[str, bytes]) -> Program:
    """The program, with these files to be laid in its folder."""
    own = {place_of(name, program, tree): content for name, content in files.items()}
    copies = {
        copy: content
        for path, content in own.items()
        for copy in _copies(path, content, program, tree)
        if copy != program.path
    }
    return replace(program, laid_over={**program.laid_over, **copies, **own})


def with_code(language: Language, files: Mapping[str, bytes]) -> Language:
    """The same, for a program whose language is known."""
    program = with_files(language.program, language.tree, files)
    return replace(language, program=program, tree=language.tree.overlaid(program.laid_over))


def place_of(name: str, program: Program, tree: Tree) -> str:
    """Where to lay `name`. Links are followed, since replacing one would hide the student's other files."""
    folder, base = posixpath.split(posixpath.join(program.folder, name))
    return posixpath.join(tree.resolve(folder), base)


def _copies(path: str, content: bytes, program: Program, tree: Tree) -> Iterator[str]:
    """The student's files that a tool could take for the one at `path`."""
    folder, name = posixpath.split(path)
    preferred = [posixpath.join(folder, each) for each in MAKEFILES if name in MAKEFILES]
    preferred += [f"{path.removesuffix('.py')}/__init__.py"] if name.endswith(".py") else []
    yield from (each for each in preferred if tree.read(each) is not None)
    if name.endswith(_FOUND_BY_NAME):
        inside, package = posixpath.join(program.folder, ""), _JAVA_PACKAGE.findall(content)[:1]
        for other in (*tree.files, *tree.links):
            is_namesake = other.startswith(inside) and posixpath.basename(other) == name
            if is_namesake and _JAVA_PACKAGE.findall(tree.read(other) or b"")[:1] == package:
                yield other
