"""Code that makes a maze or reveals how to. The student kit leaves this package out."""

from functools import cache
from pathlib import Path

from grader.assignments.maze.arguments import Arguments
from grader.assignments.maze.cases import COMPARED
from grader.assignments.maze.output import digest
from reference import make_maze as reference


def source() -> bytes:
    return Path(reference.__file__).read_bytes()


@cache
def reference_output(arguments: Arguments) -> bytes:
    links = reference.make_maze(arguments.n, arguments.start, reference.shuffler(arguments.seed))
    return reference.as_text(links).encode()


def answers() -> dict[str, str]:
    return {name: digest(reference_output(arguments)) for name, arguments in COMPARED.items()}
