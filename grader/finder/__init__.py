"""Which of a student's files is their program, and which other files may be their work.

`find_program` is the way in. An assignment says what to look for, and `ranking.py` decides between the files:

    ByPlace   the program belongs at a fixed path (the default)
    ByName    it is named like the problem, in any folder and any of several languages
    ByFiles   it is a Makefile or a script anywhere, known by the files that it reads and writes

Each is a search: called with a tree and the file that the user chose, if any, it gives the program.
"""

import posixpath
from dataclasses import replace

from grader.finder.by_files import ByFiles
from grader.finder.by_name import ByName
from grader.finder.by_place import ByPlace, guessed
from grader.model.assignment import Assignment, Program
from grader.model.checks import Failure
from grader.model.tree import Tree
from grader.toolchains.catalogue import settled
from grader.toolchains.overlay import with_files

__all__ = ["ByFiles", "ByName", "ByPlace", "find_program", "guessed"]


def find_program(
    assignment: Assignment,
    tree: Tree,
    chosen: str | None = None,
    *,
    ignore_folders: bool = False,
    companions: tuple[str, ...] = (),
) -> Program | Failure:
    """`chosen` is a file that the user pointed at. A failure says where the program should be."""
    search = assignment.find or ByPlace(assignment.program, assignment.toolchain, ignore_folders, companions)
    found = search(tree, chosen)
    if isinstance(found, Failure):
        return found
    expected = found.path if assignment.find else assignment.program
    if assignment.home is not None:
        found = replace(found, home=_home_of(found.path, assignment.program, assignment.home))
    found = with_files(found, tree, assignment.supplies.for_build)
    return replace(found, toolchain=settled(found.toolchain, expected, found.path))


def _home_of(path: str, expected: str, home: str) -> str | None:
    """A whole project may have been put in another folder, and its home has then moved with it."""
    inside, folder = posixpath.join(home, ""), posixpath.dirname(path)
    way_down = posixpath.dirname(expected.removeprefix(inside))
    if f"/{folder}".endswith(f"/{way_down}"):
        return folder.removesuffix(way_down).rstrip("/")
    return home if path.startswith(inside) else None
