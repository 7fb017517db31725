"""How each of a course's assignments is known in a student's repository, without loading it whole."""

import posixpath
from contextlib import suppress
from pathlib import Path

import msgspec

from grader.api import Options, Toolchain
from grader.course.toml import read_toml
from grader.errors import InputError
from grader.finder.surroundings import Territory
from grader.formats.catalogue import BUILT_IN, BuiltIn, is_problem_package


class _PlaceKeys(msgspec.Struct):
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
        return Territory.at(built_in.program, built_in.toolchain, name, built_in.name)
    if is_problem_package(assignment):
        return Territory((name, assignment.resolve().name))
    with suppress(InputError, msgspec.ValidationError):  # one faulty assignment must not stop the others
        keys = msgspec.convert(read_toml(assignment / "assignment.toml"), _PlaceKeys)
        return Territory.at(posixpath.normpath(keys.program), Toolchain(keys.language), name, keys.name)
    return Territory((name,))
