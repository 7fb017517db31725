"""An assignment, and the program that a student hands in for it."""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from grader.model.case import Case
from grader.model.checks import Check, Failure
from grader.model.findings import Figure
from grader.model.run import Run
from grader.model.supplies import Supplies
from grader.model.tree import Tree
from grader.reasons import Words

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    Strategies = SearchStrategy[Case] | Sequence[SearchStrategy[Case]]  # several take turns


@dataclass(frozen=True)
class Toolchain:
    """How a program is built and started. A command given here replaces the language's own."""

    # A name, or several for the student to choose from. By default, from the file extension.
    language: str | tuple[str, ...] = ""
    build: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()  # further programs that the machine must have

    @property
    def is_script(self) -> bool:
        """Valid once the program is found, when `language` is a single name."""
        return self.language == "python" and not self.run


@dataclass(frozen=True)
class Program:
    path: str
    toolchain: Toolchain = Toolchain("python")
    home: str | None = None  # the folder in which it starts, if that is not its own
    misplaced: Failure | None = None
    adapt: Callable[[Case], Case] = lambda case: case  # rewrites a case's input for this program
    rivals: tuple[str, ...] = ()  # files that could as well have been the program, in other languages
    laid_over: Mapping[str, bytes] = field(default_factory=dict)  # the assignment's own files, by path
    stack_mb: int = 0  # in place of the usual 8, on Linux
    doubt: Words = ""  # why a person should look if it loses points, such as that it was only a guess

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path) if self.home is None else self.home

    @property
    def name(self) -> str:
        """As it is typed in `folder`."""
        name = self.path.removeprefix(f"{self.folder}/")
        return f"./{name}" if name.startswith("-") else name


@dataclass(frozen=True)
class Options:
    """What a course's settings tell a built-in assignment."""

    exact: bool = False
    labels: Mapping[str, str] = field(default_factory=dict)
    # In a student kit, digests of the reference's output by case name. They stand in for the reference.
    answers: Mapping[str, str] | None = None


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """Only `checks` and some cases are required. See docs/reference/python-api.md."""

    # The program.
    name: str = ""
    program: str = ""  # where it belongs in a student's repository
    home: str | None = None  # the folder in which it is built and started, if that is above its own
    toolchain: Toolchain = Toolchain()
    find: Callable[[Tree, str | None], Program | Failure] | None = None  # for a program with no fixed place
    suggested: Words = ""  # with `find`: a good place for the program, to tell a student who has not begun
    mentions: str = ""  # with `find`: text that tells its sources from those of a course's other assignments
    reference: Callable[[], Tree] = lambda: Tree({})  # laid out as a student's repository
    starter: Callable[[], Tree] = lambda: Tree({})  # likewise; the setting of this name outranks it
    cpu_limit: float | None = None  # in seconds; this and the next apply where the settings give none
    memory_limit: int | None = None  # in MB
    packages: tuple[str, ...] = ()  # Python packages that programs may import, as pip names them
    node_packages: tuple[tuple[str, str], ...] = ()  # see `Packages.npm`
    supplies: Supplies = field(default_factory=Supplies)  # its own files, laid over the student's

    # The cases.
    cases: Sequence[Case] = ()
    strategy: "Strategies | Callable[[], Strategies] | None" = None  # a function saves importing Hypothesis
    fixed_draws: int = 0  # how many draws are run whatever the seed and --examples are
    draws_need_reference: bool = False  # so a student kit cannot draw, and uses the cases that it holds
    parse: Callable[[Case], Case] | None = None  # completes a bare input, or raises ValueError
    simpler: Callable[[Case], Iterable[Case]] | None = None  # shrinks what Hypothesis did not draw

    # The judging.
    outputs: tuple[str, ...] = ()  # files that the program writes; committed copies are set aside
    read: Callable[[Case, Run], Any] = lambda case, run: run  # done once a run; the checks get the result
    whole: Callable[[Case, Run, Failure], bool] = lambda case, run, crash: False  # answered before crashing?
    checks: Sequence[Check]

    # The feedback.
    picture: Callable[[Case, Any, Failure | None], Figure | None] = lambda case, reading, failure: None
    usage: Words = ""  # a hint for a program that waits for more input
    notice: str = ""  # for the instructor, such as about a key that has no effect

    @cached_property
    def checks_on_reference(self) -> list[Check]:
        """Those that compare with the reference's run, also if they exist only as another's need."""
        return [each for check in self.checks for each in check.with_needs() if each.from_reference]
