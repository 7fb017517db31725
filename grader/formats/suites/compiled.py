"""What compiled languages' frameworks share. Their tests are there for the build, and gone from the run."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from grader.api import Failure, Words, reason
from grader.formats.suites.suite import Suite
from grader.text import one_line
from grader.toolchains.diagnostics.crashes import Place
from grader.toolchains.language import Language
from grader.toolchains.overlay import place_of, with_code

MOST_NAMES = 6  # that a student is told are missing


@dataclass(frozen=True, kw_only=True)
class WithTests(Language):
    """A student's work and one test file, as a program to build. No build file is read, whoever wrote it."""

    suite: Suite

    @classmethod
    def of(cls, language: Language, suite: Suite, files: Mapping[str, bytes], **fields: Any) -> Self:
        """`files` are those of the suite that the build needs. They are laid over the work."""
        work = with_code(language, files)
        program = replace(work.program, toolchain=replace(work.program.toolchain, build=()))
        return cls(program, work.tree, suite=suite, **fields)

    def tools(self) -> list[str]:
        """They are wanted for each sandbox, and working out the whole command means reading every source."""
        assert self.compiler
        return [*self.compiler.programs, *self.program.toolchain.tools]

    def from_home(self, name: str) -> str:
        """The path in the repository of what the tests know by this name."""
        return place_of(name, self.program, self.tree)

    @cached_property
    def given(self) -> list[str]:
        """The paths of the suite's own files."""
        return list(map(self.from_home, self.suite.files))


def with_the_tests_lines(suite: Suite, places: Sequence[Place]) -> list[Place]:
    """A driver can quote the student's files, but not the instructor's."""

    def filled(place: Place) -> Place:
        file = posixpath.normpath(place.file)
        given = [path for path in suite.files if f"/{file}".endswith(f"/{path}")]
        lines = suite.files[max(given, key=len)].splitlines() if given else []
        code = place.code or b"".join(lines[place.line - 1 : place.line]).decode(errors="replace")
        return Place(file, place.line, one_line(code.strip()))

    return list(map(filled, places))


def unmet(failure: Failure, lacking: Iterable[Words], error: str) -> Failure:
    """For a build that failed in the tests. `lacking` are sentences on what they need and the work lacks.

    It has no line, so that all the files that need the same things count as one fault.
    """
    needs = tuple(dict.fromkeys(lacking))[:MOST_NAMES]
    misfit = reason("compiled.misfit", error=one_line(error).rstrip("."))
    message = reason("common.sentences", parts=needs) if needs else misfit
    return replace(failure, message=message, hint="", variety=f"lacks {message!r}", file=None, line=None)
