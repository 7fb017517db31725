"""The reference's output, worked out once for each process."""

from functools import cache

from grader.assignments.maze.arguments import Arguments
from reference.make_maze import as_text, make_maze, shuffler


@cache
def reference_output(arguments: Arguments) -> bytes:
    return as_text(make_maze(arguments.n, arguments.start, shuffler(arguments.seed))).encode()
