"""An assignment folder as a plain value, so that it can travel to a machine that lacks the folder."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from grader.api import Case, Run, Toolchain, Tree
from grader.formats.comparisons.comparison import Comparison
from grader.formats.functions.targets import Target
from grader.formats.rules.check import Rules
from grader.formats.suites.own_harness.adapter import OwnHarness
from grader.formats.suites.suite import Suite
from grader.model.checks import STDERR, STDOUT
from grader.model.run import MEGABYTE

FILE_NAME = "assignment.toml"

LONGEST_ANSWER = 16 * MEGABYTE


@dataclass(frozen=True)
class Answer:
    """What one output of a case should hold."""

    content: bytes  # as it was given
    origin: Literal["verbatim", "file", "text"] = "verbatim"
    preferred: bytes | None = None  # a cleaned form, such as without Windows' line endings; both pass
    # The reference's output with all its prompts, and with none, where that differs from `content`.
    with_prompts: bytes | None = field(default=None, compare=False)
    unprompted: bytes | None = field(default=None, compare=False)


@dataclass(frozen=True)
class ListedCase(Case):
    """A `[[case]]`: an input with one right answer. It is a check of its own, or part of its group's."""

    points: float = 1
    group: str | None = None
    outputs: tuple[str, ...] = (STDOUT,)  # none if the exit status is all that counts
    comparison: Comparison = field(default_factory=Comparison)
    answers: Mapping[str, Answer] = field(default_factory=dict)  # by output; the reference gives the rest

    @property
    def id(self) -> str:
        """The id of its check."""
        return id_for(self.group or self.name)

    @property
    def input(self) -> tuple[object, ...]:
        # Two cases may ask different things of one input, so neither's run can stand for the other's.
        return self.name, *super().input

    @property
    def unanswered(self) -> list[str]:
        return [output for output in self.outputs if output not in self.answers]

    def written(self, output: str, run: Run) -> bytes | None:
        """What the run left in this output, or None. An input file that it did not change counts too."""
        if output in (STDOUT, STDERR):
            return run.stdout if output == STDOUT else run.stderr
        content = run.files.get(output, self.files.get(output))
        return content.encode() if isinstance(content, str) else content


@dataclass(frozen=True)
class Generated:
    """`[generated]`: how the module's cases are compared with the reference's runs on them."""

    points: float
    outputs: tuple[str, ...]
    comparison: Comparison
    is_set: bool
    listed_share: float = 0


@dataclass(frozen=True)
class ModuleFile:
    """The instructor's Python module."""

    name: str
    content: bytes
    # The files that it reads, by their paths in the folder.
    data: Mapping[str, bytes] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Definition:
    name: str
    program: str
    home: str | None  # None for the program's own folder
    reference: Tree  # laid out as a student's repository; empty in a kit
    module: ModuleFile | None
    toolchain: Toolchain
    cpu_limit: float | None
    memory_limit: int | None
    cases: tuple[ListedCase, ...]
    generated: Generated
    tests: tuple[Suite, ...]
    targets: tuple[Target, ...]  # the functions and classes
    rules: Rules
    packages: tuple[str, ...]
    files: Mapping[str, bytes]  # to lay over the student's, by their paths from the program's home
    unused_keys: tuple[str, ...]  # a sentence about each
    starter: Tree = field(default_factory=lambda: Tree({}))  # laid out like the reference

    @property
    def started(self) -> list[str]:
        """What the cases' and the harnesses' own commands start. The machine must have it."""
        words = {case.command[0] for case in self.cases if case.command}
        words |= {each.framework.argv[0] for each in self.tests if isinstance(each.framework, OwnHarness)}
        return sorted(word for word in words if "{program}" not in word)


def id_for(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower()))
