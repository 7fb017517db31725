"""A test file, the framework that it is written for, and the harness that runs it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import ClassVar, Self

from grader.api import Case, Failure, Run, Trial, Words
from grader.formats.suites.journal import JOURNAL, read_journal
from grader.formats.suites.report import Event, SuiteReport, Terms
from grader.model.run import MEGABYTE, Command, Prerequisite
from grader.toolchains.installations import Version
from grader.toolchains.language import Language

_LARGEST_REPORT = 32 * MEGABYTE
_THREADS = re.compile(rb"(?i)thread|concurren|parallel")
_SPARE_THREADS = 1100  # a test that looks for a race often starts a thousand


@dataclass(frozen=True)
class Framework(ABC):
    """All that differs between test frameworks: how to start some tests, and how to read what they did."""

    name: ClassVar[str]
    language: ClassVar[str]  # that the program must be in, as `assignment.toml` names it; empty for any
    runtime: ClassVar[str]  # what a program ends by exiting in a test
    usage: ClassVar[Words]  # a hint for a program that does its work as the tests load it
    known_prerequisites: ClassVar[tuple[Prerequisite, ...]] = ()  # all that any file may need
    startup_seconds: ClassVar[float] = 2  # that a run may need before its first test
    takes_flags: ClassVar[bool] = False
    companions: ClassVar[tuple[str, ...]] = ()  # patterns for the paths of its settings and the like
    may_be_in_the_program: ClassVar[bool] = False  # its tests may stand in the file that the student edits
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

    def builder(self, suite: "Suite", language: Language) -> Language | None:
        """The student's work with these tests, as a program to build. None if nothing is compiled.

        It is built once for each student. If that fails, it costs only this file's tests. The files that it
        lays over the work are gone from the run, which gets those of `command`.
        """
        return None

    @property
    def report_file(self) -> str:
        return JOURNAL

    def report(self, run: Run) -> SuiteReport:
        """The student's code had a hand in the run, so this must accept anything."""
        return read_journal(run)

    def libraries(self, suite: "Suite") -> tuple[str, ...]:
        return ()

    def prerequisites(self, suite: "Suite") -> tuple[Prerequisite, ...]:
        """Those of `known_prerequisites` that this file needs."""
        return self.known_prerequisites

    def runs_on(self, version: Version) -> bool:
        """That of its language's compiler or interpreter. If not, `if_not_started` says what to install."""
        return True

    def node_packages(self, suite: "Suite") -> Mapping[str, str]:
        """See `Packages.npm`."""
        return {}

    def title(self, suite: "Suite") -> str:
        """The file in which the instructor wrote the tests."""
        return suite.path

    def short_name(self, test: str) -> str:
        """What the id of its check is made from."""
        return test

    def legible_name(self, test: str) -> str:
        """For the title of its check."""
        return test

    def discovers(self, path: str, content: bytes) -> bool:
        """Whether its own runner would take this for a test file, among all that a repository holds."""
        return self.recognises(path, content)

    def finds(self, path: str, files: Mapping[str, bytes]) -> bool:
        """As `discovers`, with a say for the settings among a repository's files."""
        return self.discovers(path, files[path])

    def starts_the_program(self, suite: "Suite") -> bool:
        """Whether the tests run the work as a process, so that it may be in any language."""
        return False

    def own_files(self, paths: Iterable[str]) -> list[str]:
        """Those of a repository's files that go with any test file, though no test names them."""
        return [
            path for path in paths if any(fnmatchcase(f"/{path}", f"*/{each}") for each in self.companions)
        ]

    def needed_with(self, test: str, files: Mapping[str, bytes]) -> list[str]:
        """Those of a repository's files that the framework itself reads for this test file."""
        return self.own_files(files)

    def prepared(self, path: str, content: bytes, program: str) -> bytes:
        """What is kept of the instructor's file, and so what the kit gets. It may refuse the file."""
        return content

    def written_tests(self, suite: "Suite") -> tuple[str, ...]:
        """The tests, read from the file when there is no reference. Empty if only a run can tell."""
        return ()

    def with_written_terms(self, suite: "Suite") -> "Suite":
        """With the terms of its tests, if they can be read from the file."""
        return suite

    def declares_terms(self, suite: "Suite") -> bool:
        """Whether a run may show that tests have weights or are hidden, which `names` would not tell."""
        return False

    def without(self, suite: "Suite", tests: Collection[str]) -> Mapping[str, bytes] | None:
        """The suite's files with the code of these tests cut out. None if that cannot be done."""
        return None


@dataclass(frozen=True)
class Suite:
    """One `[[tests]]` table, or its visible or its hidden tests if it has both."""

    framework: Framework
    path: str
    files: Mapping[str, bytes]  # itself and what it needs, by their paths from the program's folder
    program: str  # the path by which it knows the program, from the program's home
    points: float | Mapping[str, float] | None = None  # see terms.py
    hidden: bool = False
    names: tuple[str, ...] = ()  # of its tests; empty until the reference has run
    unguarded: tuple[str, ...] = ()  # tests, and replaced tools, where a right program looks like a fake
    lasting: Mapping[str, str] = field(default_factory=dict)  # for tests whose names hold their position
    terms: Mapping[str, Terms] = field(default_factory=dict)  # that the tests declare, by test
    hidden_names: tuple[str, ...] = ()  # of the tests to hide, in a file that is not hidden
    titles: Mapping[str, str] = field(default_factory=dict)
    cpu_limit: float | None = None
    flags: tuple[str, ...] = ()  # for the compiler
    notices: tuple[str, ...] = ()  # for the instructor

    def case(self) -> Case:
        return Case(
            name=self.path,
            hidden=self.hidden,
            cpu_limit=self.cpu_limit,
            kept_bytes=_LARGEST_REPORT,
            harness=SuiteHarness(self, self.names, self.framework.typed(self)),
            startup_seconds=self.framework.startup_seconds,
            spare_threads=_SPARE_THREADS if self._is_about_threads else 0,
        )

    @property
    def title(self) -> str:
        return self.framework.title(self)

    @property
    def _is_about_threads(self) -> bool:
        return bool(_THREADS.search(f"{self.path} ".encode() + self.files.get(self.path, b"")))

    def is_run_by(self, case: Case) -> bool:
        return case.harness is not None and (case.name, case.hidden) == (self.path, self.hidden)

    def with_notice(self, text: str) -> Self:
        return replace(self, notices=(*self.notices, f"{self.title}: {text}"))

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

    @property
    def prerequisites(self) -> tuple[Prerequisite, ...]:
        return self.suite.framework.prerequisites(self.suite)

    def command(self, program: str, folder: str) -> Command:
        return self.suite.framework.command(self.suite, self.tests, program, folder)

    def builder(self, language: Language) -> Language | None:
        return self.suite.framework.builder(self.suite, language)

    def first(self, run: Run) -> str:
        """A framework may keep to an order of its own, and collects the tests in that."""
        collected = self.suite.framework.report(run).collected
        return next((test for test in (*collected, *self.tests) if test in self.tests), "")

    def unfinished(self, run: Run) -> list[str]:
        return self.suite.framework.report(run).unfinished

    def only(self, tests: tuple[str, ...]) -> Self:
        return replace(self, tests=tests)
