"""A package as a plain value, so that it can travel to a machine that lacks the folder."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from grader.api import Case, Failure, Program, Toolchain, Tree
from grader.toolchains.catalogue import language_of
from grader.toolchains.language import Language

SAMPLE, SECRET = "sample", "secret"

Combining = Literal["sum", "avg", "min", "max"]
Accepting = Literal["all", "any", "always"]


@dataclass(frozen=True)
class ProblemCase(Case):
    """Its name is its path under `data/`, such as `secret/small/01`."""

    answer: str = ""
    flags: tuple[str, ...] = ()  # for the validator
    validator: str = ""  # the name of the one that judges it; by default, all do
    worth: float = 1  # its score if it is accepted; infinite where only the validator knows
    reject_score: float = 0
    is_scored: bool = False  # the validator may give it a score

    @property
    def input(self) -> tuple[object, ...]:
        # Groups often share an input, and may judge it with other flags.
        return (self.name,)


@dataclass(frozen=True)
class CaseGroup:
    """A folder of cases, and how their scores make its own. Both layouts' rules can be put in these terms."""

    name: str
    members: tuple["CaseGroup | ProblemCase", ...]
    combining: Combining = "min"
    accepting: Accepting = "all"  # which members must be accepted for the group to score at all
    stops: bool = False  # the members after the first rejected one do not count
    needs: tuple[str, ...] = ()  # groups whose every case must be accepted first
    most: float = float("inf")

    def cases(self) -> Iterator[ProblemCase]:
        for member in self.members:
            yield from member.cases() if isinstance(member, CaseGroup) else [member]

    def groups(self) -> Iterator["CaseGroup"]:
        """Itself, and all those within it."""
        yield self
        for member in self.members:
            if isinstance(member, CaseGroup):
                yield from member.groups()


@dataclass(frozen=True)
class Validator:
    name: str  # its path in the package
    tree: Tree
    start: str  # the file
    toolchain: Toolchain

    def is_called(self, name: str) -> bool:
        path = PurePosixPath(self.name)
        return name in (path.name, path.stem)

    @property
    def language(self) -> Language:
        return language_of(Program(self.start, self.toolchain), self.tree)


@dataclass(frozen=True)
class Outcome:
    """What the validators made of one output."""

    failure: Failure | None = None
    score: float = 0
    for_staff: str = ""


def is_in(name: str, group: str) -> bool:
    """Whether the case or group of this name lies in that group, or is it."""
    return f"{name}/".startswith(f"{group}/")


@dataclass(frozen=True)
class Choice:
    """What decides which of a student's files is their program, and what is added to it."""

    names: tuple[str, ...]  # the folder's name, then the problem's titles
    languages: tuple[str, ...]
    included: Mapping[str, Mapping[str, bytes]]  # by language
    has_numpy: bool = False  # its Python is the format's `python3numpy`
