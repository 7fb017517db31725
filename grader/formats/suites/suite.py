"""A test file, the framework that it is written for, and the harness that runs it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from grader.api import Case, Failure, Run, Trial, Words
from grader.formats.suites.journal import JOURNAL, read_journal
from grader.formats.suites.report import Event, SuiteReport
from grader.model.run import MEGABYTE, Command

_LARGEST_REPORT = 32 * MEGABYTE


@dataclass(frozen=True)
class Framework(ABC):
    """All that differs between test frameworks: how to start some tests, and how to read what they did.

    One that compiles the tests against the work gives their sources as the command's files. A build that
    fails is then the trial's crash, and costs only that file's tests.
    """

    name: ClassVar[str]
    language: ClassVar[str]  # that the program must be in, as `assignment.toml` names it
    runtime: ClassVar[str]  # what a program ends by exiting in a test
    usage: ClassVar[Words]  # a hint for a program that does its work as the tests load it
    report_file: ClassVar[str] = JOURNAL
    # For the instructor:
    suits: ClassVar[str]  # the files that it recognises
    if_no_tests: ClassVar[str]
    if_files_lack: ClassVar[str]
    if_not_started: ClassVar[str] = ""
    signs_of_lacking_files: ClassVar[tuple[str, ...]] = ()  # in the framework's own messages

    @abstractmethod
    def recognises(self, path: str, content: bytes) -> bool: ...

    @abstractmethod
    def command(self, suite: "Suite", tests: tuple[str, ...], program: str, folder: str) -> Command:
        """Runs those tests in that order, or all if none is named. `folder` is the program's."""

    @abstractmethod
    def typed(self, suite: "Suite", test: str = "") -> tuple[str, ...]:
        """What a student types to run the file, or one test of it."""

    @abstractmethod
    def explain(self, suite: "Suite", event: Event, trial: Trial, who: Words) -> Failure:
        """For a test that failed, or a file that did not load."""

    def report(self, run: Run) -> SuiteReport:
        """The student's code had a hand in the run, so this must accept anything."""
        return read_journal(run)

    def libraries(self, suite: "Suite") -> tuple[str, ...]:
        return ()

    def short_name(self, test: str) -> str:
        """What the id of its check is made from."""
        return test


@dataclass(frozen=True)
class Suite:
    """One `[[tests]]` table."""

    framework: Framework
    path: str
    files: Mapping[str, bytes]  # itself and what it needs, by their paths from the program's folder
    program: str  # the file name by which it knows the program
    points: float | None = None  # by default, one for each test
    hidden: bool = False
    names: tuple[str, ...] = ()  # of its tests; empty until the reference has run
    unguarded: tuple[str, ...] = ()  # tests, and replaced tools, where a right program looks like a fake
    lasting: Mapping[str, str] = field(default_factory=dict)  # for tests whose names hold their position

    def case(self) -> Case:
        harness = SuiteHarness(self, self.names, self.framework.typed(self))
        return Case(name=self.path, hidden=self.hidden, kept_bytes=_LARGEST_REPORT, harness=harness)

    def is_run_by(self, case: Case) -> bool:
        return case.harness is not None and case.name == self.path

    def is_given(self, path: str | None) -> bool:
        """Whether this path, from the repository's root, is one of the instructor's files."""
        return any(f"/{path}".endswith(f"/{given}") for given in self.files)


@dataclass(frozen=True)
class SuiteHarness:
    """A suite as the judge sees it. See `grader.model.case.Harness`."""

    suite: Suite
    tests: tuple[str, ...]
    typed: tuple[str, ...]

    @property
    def libraries(self) -> tuple[str, ...]:
        return self.suite.framework.libraries(self.suite)

    def command(self, program: str, folder: str) -> Command:
        return self.suite.framework.command(self.suite, self.tests, program, folder)

    def unfinished(self, run: Run) -> list[str]:
        return self.suite.framework.report(run).unfinished

    def only(self, tests: tuple[str, ...]) -> Self:
        return replace(self, tests=tests)
