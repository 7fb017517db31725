"""What the grader needs to know about a language. The defaults suit commands that an instructor gives."""

import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal, Protocol, runtime_checkable

from grader.model.assignment import Program
from grader.model.case import Case
from grader.model.checks import Failure
from grader.model.run import Command, Limits, Needs, Run
from grader.model.tree import Tree
from grader.reasons import Words
from grader.toolchains.diagnostics.build_log import BuildLog
from grader.toolchains.diagnostics.crashes import Sources, quoted_in
from grader.toolchains.diagnostics.python_errors import explain_traceback
from grader.toolchains.diagnostics.sanitizers import explain_sanitizer
from grader.toolchains.dialects import Dialect
from grader.toolchains.installations import Compiler, Version
from grader.toolchains.newer_features import Feature
from grader.toolchains.parts import Part

C_SOURCES, C_HEADERS = (".c", ".cc", ".cpp", ".cxx"), (".h", ".hpp")
LARGEST_OWN_STACK_MB = 512  # Java and Node must be told a size, and keep to it

RunTool = Callable[[tuple[str, ...]], Run]
# "plain" is not optimised, like a student's own build. "checked" finds the line of a crash.
Purpose = Literal["usual", "plain", "checked"]


@runtime_checkable
class BuiltWithTheWork(Protocol):
    """A harness whose tests may have to be compiled against the student's code."""

    def builder(self, language: "Language") -> "Language | None": ...


@dataclass(frozen=True)
class Language:
    """One submission's program, in its language."""

    title: ClassVar[str] = ""
    endings: ClassVar[tuple[str, ...]] = ()  # the usual one first
    compiler: ClassVar[Compiler | None] = None
    sample: ClassVar[str] = ""  # a program called Main that prints twice the number that it reads
    newer_features: ClassVar[tuple[Feature, ...]] = ()
    signal_hint: ClassVar[Words] = ""  # one more likely cause of a crash that shows only as a signal

    program: Program
    tree: Tree
    added: tuple[str, ...] = ()  # more sources, which an earlier attempt to build found missing
    purpose: Purpose = "usual"
    version: Version = ()  # of the compiler; a build fills it in
    # These are set by `other_builds`.
    dialect: Dialect | None = None
    is_alone: bool = False  # list.c is not compiled just because list.h is included

    @classmethod
    def needs(cls, limits: Limits, version: Version, tree: Tree) -> Needs:
        """What its compiler and its programs ask of the sandbox, besides the compiler's own files."""
        return Needs()

    @classmethod
    def starts_what_it_builds(cls, run: tuple[str, ...]) -> bool:
        """Whether an instructor's `run`, given without `build`, relies on the usual build."""
        return False

    @classmethod
    def usual_home(cls, program: str) -> str:
        """The folder from which the language's users run the tests of the program at this path."""
        return posixpath.dirname(program)

    @property
    def sources(self) -> Sources:
        return Sources(self.tree, self.program.folder)

    @property
    def has_usual_build(self) -> bool:
        return not self.program.toolchain.build

    def tools(self) -> list[str]:
        """The programs that must be installed. If one is missing, that is never the student's fault."""
        return [*self.build_command()[:1], *self.run_command()[:1], *self.program.toolchain.tools]

    def build_command(self) -> tuple[str, ...]:
        """Empty if there is nothing to build."""
        build, run = self.program.toolchain.build, self.program.toolchain.run
        if build or (run and not self.starts_what_it_builds(run)):
            return self._filled(build)
        return self.usual_build()

    def usual_build(self) -> tuple[str, ...]:
        return ()

    def to_build(self) -> Tree:
        """The files as the compiler should see them."""
        return self.tree

    def earlier_builds(self) -> list[tuple[str, ...]]:
        """Commands that make what the usual build needs, such as a library."""
        return []

    def parts(self) -> list[Part]:
        """What the build needs that is the same for every student."""
        return []

    def for_case(self, case: Case) -> "Language | None":
        """The work together with the case's tests, as a program to build. None if the usual build serves."""
        harness = case.harness  # most cases have none, and asking a protocol is slow
        return harness.builder(self) if harness and isinstance(harness, BuiltWithTheWork) else None

    def typed_build(self) -> tuple[str, ...]:
        """For a program from `for_case`: how a student builds it without the grader."""
        return ()

    def build_failure(self, log: BuildLog, tool: str) -> Failure:
        return log.failure(tool, self.sources)

    def may_build_otherwise(self, log: BuildLog) -> bool:
        """False if the errors show that `other_builds` would be tried in vain."""
        return True

    def other_builds(self) -> Iterable["Language"]:
        """Other ways to build, tried if the compiler refuses the code. The student's compiler may differ."""
        return ()

    def for_purpose(self, purpose: Purpose) -> "Language | None":
        """The same program, to be built for another purpose. None if the language has no such build."""
        return None

    def mended(self) -> "Language | None":
        """A copy without a flaw that only a grader notices, such as `void main`. None if it has none."""
        return None

    @cached_property
    def remark(self) -> Words:
        """Advice for the student about something that costs no points."""
        return ""

    def sources_missed(self, log: BuildLog) -> list[str]:
        """The student's files that hold what a failed build could not find."""
        return []

    def version_needed(self, failure: Failure) -> Version:
        """The oldest compiler or interpreter that may accept the code behind this failure."""
        error = quoted_in(failure.detail)
        return max((each.since for each in self.newer_features if each.shows_in(error)), default=())

    def made_nothing(self, run_tool: RunTool, require: Callable[[list[str]], None]) -> Failure | None:
        """Called if the build succeeded but made no file. Gives the failure, if that is one."""
        return None

    def run_command(self) -> tuple[str, ...]:
        """As the student would type it."""
        return self._filled(self.program.toolchain.run) or self.usual_run()

    def usual_run(self) -> tuple[str, ...]:
        return ()

    def own_command(self, case: Case) -> tuple[str, ...]:
        """What the case starts in place of `run_command`. Empty for most cases."""
        return self._filled(case.command)

    def command(self, case: Case) -> Command:
        if case.harness:
            command = case.harness.command(self.program.name, self.program.folder)
            return replace(command, folder=self.program.folder, hash_seed=case.hash_seed)
        return Command(
            argv=(*(self.own_command(case) or self._start), *case.args),
            python=False,
            folder=self.program.folder,
            stdin=case.stdin.encode(),
            files={
                name: text.encode() if isinstance(text, str) else text for name, text in case.files.items()
            },
            hash_seed=case.hash_seed,
        )

    def completed(self, run: Run) -> Run:
        """The sandbox's run as checks get it."""
        return replace(self.unwrap(run), source=self.tree.read(self.program.path) or b"")

    def unwrap(self, run: Run) -> Run:
        """The run without what a launcher such as make or the JVM added to its status and its errors."""
        return run

    def explain(self, run: Run, who: Words, usage: Words) -> Failure | None:
        """The error that a failed run's messages show, if any. Any command may start Python or C."""
        return explain_traceback(run, who, usage) or explain_sanitizer(run, who, self.sources)

    def in_its_own_terms(self, failure: Failure) -> Failure:
        """A failure about the program as it was run, told of the file that the student wrote."""
        return failure

    def as_typed(self, path: str) -> str:
        """A path of the tree, as a word of a command that starts in the program's folder."""
        name = posixpath.relpath(f"/{path}", f"/{self.program.folder}")
        return f"./{name}" if name.startswith(("-", "@")) else name

    @cached_property
    def _start(self) -> tuple[str, ...]:
        """The run command, cached because working it out can mean reading every source."""
        return self.run_command()

    def _filled(self, command: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(word.replace("{program}", self.program.name) for word in command)


def above_src(program: str) -> str:
    """The folder that holds `src`, as in Cargo's, Gradle's and Maven's layouts. Else the program's own."""
    above, src, _ = f"/{program}".rpartition("/src/")
    return above.lstrip("/") if src else posixpath.dirname(program)


class Native(Language):
    """A language whose build makes one executable file."""

    executable: ClassVar[str] = "a.out"

    @classmethod
    def starts_what_it_builds(cls, run: tuple[str, ...]) -> bool:
        return f"./{cls.executable}" in run

    def usual_run(self) -> tuple[str, ...]:
        words = self.build_command()
        made = words[words.index("-o") + 1] if "-o" in words[:-1] else self.executable
        return (f"./{posixpath.normpath(made)}",)
