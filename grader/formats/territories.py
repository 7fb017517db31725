"""How each of a course's assignments is known in a student's repository, without loading it whole."""

import posixpath
from contextlib import suppress
from pathlib import Path

import msgspec

from grader.api import Options, Toolchain
from grader.course.toml import read_toml
from grader.errors import InputError
from grader.finder import right_places
from grader.finder.names import stem
from grader.finder.surroundings import Territory
from grader.formats.catalogue import BUILT_IN, BuiltIn, is_problem_package


class _Keys(msgspec.Struct):
    """Those of `assignment.toml` that say where the work is."""

    program: str
    name: str = ""
    language: str | tuple[str, ...] = ""


def territory_of(name: str, assignment: str | Path | None) -> Territory:
    """`name` is the assignment's in the course, and `assignment` its setting."""
    if not isinstance(assignment, Path):
        built_in = BuiltIn(assignment or BUILT_IN[0], Options()).assignment()
        if built_in.find:
            return Territory((name, built_in.name), mentions=built_in.mentions)
        return _with_fixed_place((name, built_in.name), built_in.program, built_in.toolchain)
    if is_problem_package(assignment):
        return Territory((name, assignment.resolve().name))
    with suppress(InputError, msgspec.ValidationError):  # one faulty assignment must not stop the others
        keys = msgspec.convert(read_toml(assignment / "assignment.toml"), _Keys)
        return _with_fixed_place(
            (name, keys.name), posixpath.normpath(keys.program), Toolchain(keys.language)
        )
    return Territory((name,))


def _with_fixed_place(names: tuple[str, ...], program: str, toolchain: Toolchain) -> Territory:
    folder = posixpath.basename(posixpath.dirname(program))
    return Territory((*names, stem(program), folder), tuple(right_places(program, toolchain)))
