"""What one run left behind, read once for all the checks."""

import hashlib
import re
from dataclasses import dataclass

from grader.api import Case, Run
from grader.assignments.maze.arguments import Arguments
from grader.assignments.maze.links import MazeFile, read_maze
from grader.assignments.maze.survey import MazeSurvey, survey


@dataclass(frozen=True)
class MazeOutput:
    arguments: Arguments
    name: str | None  # of the file that holds the maze, which may not be the one asked for
    content: bytes
    file: MazeFile
    survey: MazeSurvey
    not_a_file: bool = False  # there is a link, a pipe or a folder under the name asked for
    printed_links: bool = False

    @property
    def is_readable(self) -> bool:
        """Whether the links can be judged. If too few lines can be read, only the format is."""
        unreadable = sum(line.link is None for line in self.file.bad_lines if line.text)
        return self.name is not None and (len(self.file.links) >= min(unreadable, self.arguments.n))

    @classmethod
    def of(
        cls, arguments: Arguments, name: str | None, content: bytes, **circumstances: bool
    ) -> "MazeOutput":
        file = read_maze(content)
        return cls(
            arguments, name, content, file, survey(arguments.n, arguments.start, file.links), **circumstances
        )


def read_output(case: Case, run: Run) -> MazeOutput:
    arguments: Arguments = case.data
    name = arguments.output if arguments.output in run.files else _likeliest_file(arguments, run)
    if name is not None:
        return MazeOutput.of(arguments, name, run.files[name])
    printed = bool(read_maze(run.stdout[:1000]).links)
    return MazeOutput.of(
        arguments, None, b"", not_a_file=arguments.output in run.not_files, printed_links=printed
    )


def _likeliest_file(arguments: Arguments, run: Run) -> str | None:
    """The file that seems to hold the maze, when none has the name that was asked for."""

    def signs(name: str) -> tuple[bool, bool]:
        start = run.files[name][:1000]
        could_be_one_cell = not start.strip() and not re.search("log|debug", name.lower())
        return arguments.output.partition(".")[0] in name, bool(read_maze(start).links) or could_be_one_cell

    return max((name for name in run.files if any(signs(name))), key=signs, default=None)


def digest(content: bytes) -> str:
    """What a student kit holds in place of the reference's output."""
    return hashlib.sha256(content).hexdigest()
