"""C, built by gcc."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from grader.model.checks import Failure
from grader.model.run import Run
from grader.reasons import Words, reason
from grader.toolchains.diagnostics.build_log import BuildLog
from grader.toolchains.diagnostics.crashes import crash, error_lines, where
from grader.toolchains.diagnostics.sanitizers import has_aborted
from grader.toolchains.dialects import C_DIALECTS, Dialect
from grader.toolchains.installations import Compiler
from grader.toolchains.language import Language, Native, Purpose
from grader.toolchains.languages import void_main
from grader.toolchains.languages.c_sources import CSources

_ASSERTION = re.compile(r"^[^:]+: (?P<file>[^:]+):(?P<line>\d{1,9}): .*Assertion .* failed")
_CAN_ZERO = (12,)  # the version of gcc


class C(Native):
    title = "C"
    endings: ClassVar[tuple[str, ...]] = (".c",)
    compiler = Compiler(("gcc",), ("gcc", "libc6-dev"), system_first=True)
    dialects: ClassVar[tuple[Dialect, ...]] = C_DIALECTS
    purposes: ClassVar[dict[Purpose, tuple[str, ...]]] = {
        "usual": ("-O2",),
        "plain": (),
        "checked": ("-fsanitize=address",),
    }
    sample = """
#include <stdio.h>
int main(void) { int n = 0; if (scanf("%d", &n) == 1) printf("%d\\n", 2 * n); }
"""

    def usual_build(self) -> tuple[str, ...]:
        assert self.compiler
        return (
            *(self.compiler.programs[0], *(self.dialect or self.dialects[0]).flags, "-g1", "-pthread"),
            *self.purposes[self.purpose],
            *self._zeroing,
            # After the system's, so that a student's own string.h does not replace the library's.
            *(f"-idirafter{folder}" for folder in self.include_folders),
            *self._main_source(),
            *map(self.as_typed, self._companions),
            *("-o", self.executable, "-lm"),
        )

    @property
    def include_folders(self) -> list[str]:
        return list(map(self.as_typed, self._files.include_folders))

    def for_purpose(self, purpose: Purpose) -> Language | None:
        return replace(self, purpose=purpose) if self.has_usual_build and self.build_command() else None

    def other_builds(self) -> Iterator[Language]:
        untried = self.dialects[1:] if self.has_usual_build else self.dialects
        yield from (replace(self, dialect=each) for each in untried)
        if self.has_usual_build and self._companions:  # one of them may be a leftover
            yield replace(self, is_alone=True)

    def sources_missed(self, log: BuildLog) -> list[str]:
        names = {error.name for error in log.link_errors if not error.is_duplicate}
        return self._files.defining(names, self._companions) if names else []

    def mended(self) -> Language | None:
        tree = void_main.with_status_zero(self.sources)
        return replace(self, tree=tree) if tree else None

    @cached_property
    def remark(self) -> Words:
        return void_main.REMARK if void_main.has_void_main(self.tree.read(self.program.path) or b"") else ""

    def explain(self, run: Run, who: Words, usage: Words) -> Failure | None:
        last = list(filter(_ASSERTION.search, error_lines(run)))[-1:]
        if has_aborted(run) and (places := self.sources.places(_ASSERTION, last)):
            message = reason("c.assertion", who=who, where=where(places))
            return crash(message, "assertion", [last[0].partition(": ")[2]], places)
        return super().explain(run, who, usage)

    @property
    def _zeroing(self) -> tuple[str, ...]:
        """So that a variable which is never set costs everyone the same, whatever the stack held.

        Not for the usual build: clearing a large array in every call could make right work too slow.
        """
        is_wanted = self.purpose == "plain" and self.version >= _CAN_ZERO
        return ("-ftrivial-auto-var-init=zero",) if is_wanted else ()

    def _main_source(self) -> tuple[str, ...]:
        name = self.as_typed(self.program.path)
        told = "c" if self.endings == C.endings else "c++"
        return (name,) if name.endswith(self.endings) else ("-x", told, name, "-x", "none")

    @cached_property
    def _files(self) -> CSources:
        return CSources(self.sources, self.program, (*self.endings, ".c"))  # g++ compiles C too

    @cached_property
    def _companions(self) -> list[str]:
        return self._files.companions(self.added, paired=not self.is_alone)
