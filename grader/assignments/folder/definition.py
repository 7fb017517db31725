"""An assignment folder as a plain value, so that it can travel to a machine that lacks the folder."""

import re
from dataclasses import dataclass, field

from grader.api import Case, Run, Tree
from grader.assignments.folder.comparison import Comparison

FILE_NAME = "assignment.toml"


@dataclass(frozen=True)
class ListedCase(Case):
    """A `[[case]]`: an input with one right answer, and a check of its own."""

    points: float = 1
    output: str | None = None  # the file to compare, in place of standard output
    comparison: Comparison = field(default_factory=Comparison)
    answer: bytes | None = None  # None until the reference has run

    @property
    def id(self) -> str:
        return "-".join(re.findall(r"[^\W_]+", self.name.lower()))

    @property
    def input(self) -> tuple[object, ...]:
        # Two cases may ask different things of one input, so neither's run can stand for the other's.
        return self.name, *super().input

    def answer_in(self, run: Run) -> bytes | None:
        """None if the file is not there. An input that the program left as it was still counts."""
        if self.output is None:
            return run.stdout
        content = run.files.get(self.output, self.files.get(self.output))
        return content.encode() if isinstance(content, str) else content


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes


@dataclass(frozen=True)
class Definition:
    name: str
    program: str
    reference: Tree  # laid out as a student's repository; empty in a kit
    module: Source | None
    build: tuple[str, ...]
    run: tuple[str, ...]
    tools: tuple[str, ...]
    cases: tuple[ListedCase, ...]
