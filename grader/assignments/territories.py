"""How each of a course's assignments is known in a student's repository, without loading it whole."""

import posixpath
from contextlib import suppress
from pathlib import Path

from grader.api import Options
from grader.assignments.catalogue import BUILT_IN, BuiltIn, is_problem_package
from grader.course.toml import read_toml
from grader.errors import InputError
from grader.toolchains.names import stem
from grader.toolchains.surroundings import Territory


def territory_of(name: str, assignment: str | Path | None) -> Territory:
    """`name` is the assignment's in the course, and `assignment` its setting."""
    if not isinstance(assignment, Path):
        built_in = BuiltIn(assignment or BUILT_IN[0], Options()).assignment()
        program = "" if built_in.find else built_in.program
        return Territory((name, built_in.name, *_names_in(program)), program, built_in.mentions)
    if is_problem_package(assignment):
        return Territory((name, assignment.resolve().name))
    with suppress(InputError):  # one faulty assignment must not stop the others
        table = read_toml(assignment / "assignment.toml")
        program = posixpath.normpath(str(table.get("program", "")))
        return Territory((name, str(table.get("name", "")), *_names_in(program)), program)
    return Territory((name,))


def _names_in(program: str) -> tuple[str, str]:
    return stem(program), posixpath.basename(posixpath.dirname(program))
