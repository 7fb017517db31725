"""C, built by gcc."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar

from grader.interface.checks import Failure
from grader.sandbox.facts import Run
from grader.toolchains.crashes import crash, error_lines, where
from grader.toolchains.installations import Compiler
from grader.toolchains.language import C_HEADERS, Language, Native
from grader.toolchains.sanitizers import has_aborted

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)
_MAIN = re.compile(r"\bmain\s*\(")
_UNDEFINED = re.compile(r"undefined reference to [`'‘](?:\w+ for )?(?:\w+::)*~?(\w+)")
_ASSERTION = re.compile(r"^[^:]+: (?P<file>[^:]+):(?P<line>\d{1,9}): .*Assertion .* failed")


class C(Native):
    title = "C"
    endings: ClassVar[tuple[str, ...]] = (".c",)
    compiler = Compiler(("gcc",), ("gcc", "libc6-dev"), system_first=True)
    standard = "gnu17"
    sample = """
#include <stdio.h>
int main(void) { int n = 0; if (scanf("%d", &n) == 1) printf("%d\\n", 2 * n); }
"""

    def usual_build(self) -> tuple[str, ...]:
        assert self.compiler
        folders = dict.fromkeys(self.as_typed(posixpath.dirname(path)) for path in self._headers())
        return (
            *(self.compiler.programs[0], f"-std={self.standard}", "-g1", "-pthread"),
            *(("-fsanitize=address",) if self.is_checked else ("-O2",)),
            # After the system's, so that a student's own string.h does not replace the library's.
            *(f"-idirafter{folder}" for folder in folders),
            *self._main_source(),
            *map(self.as_typed, self._companions()),
            *("-o", self.executable, "-lm"),
        )

    def with_checks(self) -> Language | None:
        toolchain = self.program.toolchain
        return None if toolchain.build or toolchain.run else replace(self, is_checked=True)

    def sources_missed(self, log: Iterable[str]) -> list[str]:
        names = {found[1] for found in map(_UNDEFINED.search, log) if found}
        used = self._companions()
        unused = {path: self.sources.code(path) for path in self._libraries() if path not in used}
        # One file for each name, as a second may be an older copy of the first.
        found = (next((path for path in unused if _defines(unused[path], name)), None) for name in names)
        return sorted(set(filter(None, found)))

    def explain(self, run: Run, who: str, usage: str) -> Failure | None:
        last = list(filter(_ASSERTION.search, error_lines(run)))[-1:]
        if has_aborted(run) and (places := self.sources.places(_ASSERTION, last)):
            hint = "The condition that you asserted is false for this input. Print its values just before."
            said = [last[0].partition(": ")[2]]
            return crash(f"{who} failed its own assertion{where(places)}.", hint, "assertion", said, places)
        return super().explain(run, who, usage)

    def _main_source(self) -> tuple[str, ...]:
        name = self.as_typed(self.program.path)
        told = "c" if self.endings == C.endings else "c++"
        return (name,) if name.endswith(self.endings) else ("-x", told, name, "-x", "none")

    def _headers(self) -> list[str]:
        beside = posixpath.join(posixpath.dirname(self.program.folder), "include")
        return self.sources.ending_in(C_HEADERS) + self.sources.ending_in(C_HEADERS, under=beside)

    def _libraries(self) -> list[str]:
        """The sources that are not programs themselves."""
        others = (path for path in self.sources.ending_in(self.endings) if path != self.program.path)
        return [path for path in others if not _MAIN.search(self.sources.code(path))]

    def _companions(self) -> list[str]:
        """list.c for each list.h that is included, however indirectly. The folder may hold other work too."""
        libraries = self._libraries()
        files = {posixpath.basename(path): path for path in reversed(self._headers() + libraries)}
        reached, included = [self.program.path, *self.added], set()
        for path in reached:
            for name in map(posixpath.basename, _INCLUDE.findall(self.sources.code(path))):
                if name in files and files[name] not in included:
                    included.add(files[name])
                    stem = posixpath.splitext(name)[0]
                    beside = [files[stem + ending] for ending in self.endings if stem + ending in files]
                    reached += [files[name], *beside[:1]]
        return [path for path in libraries if path in reached and path not in included]


def _defines(code: str, name: str) -> bool:
    """Roughly: a function's body or a variable follows the name, on a line that declares something."""
    declared = rf"^(?![ \t]*(?:extern|return)\b)[^=(\n]{{0,200}}\b{name}\b"
    return bool(re.search(rf"{declared}\s*(?:\([^;{{]{{0,999}}\{{|[=;,\[])", code, re.MULTILINE))
