"""A student's C or C++ together with one test file, as a program to build.

The test file is compiled through a small file of ours beside it, which includes the framework first, so that
the precompiled header can be used. The driver has the real `main`. Any other is renamed.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from grader.api import Case, Failure, Tree
from grader.errors import MachineError
from grader.formats.suites.c_family import tampering
from grader.formats.suites.c_family.definitions import cut_out
from grader.formats.suites.c_family.library import DRIVER, HEADER, TESTS_MAIN, Library
from grader.formats.suites.c_family.misfits import absent_library, lacks_a_name, misfit
from grader.formats.suites.compiled import WithTests
from grader.formats.suites.journal import DRIVERS_FOLDER
from grader.model.run import Command
from grader.toolchains.diagnostics import sanitizers
from grader.toolchains.diagnostics.build_log import BuildLog
from grader.toolchains.diagnostics.crashes import Sources
from grader.toolchains.language import C_HEADERS, Language, Purpose
from grader.toolchains.languages.c import C
from grader.toolchains.languages.c_sources import CSources, is_surely_a_program
from grader.toolchains.languages.cpp import Cpp
from grader.toolchains.parts import Part

ORDER = f"{DRIVERS_FOLDER}/order"
TYPED_PROGRAM = "run-tests"

_CODE = (*C.endings, *Cpp.endings, *C_HEADERS, ".hh", ".hxx", ".tpp")
_MAIN = re.compile(r"\b((?:int|void)\s+)main(?=\s*\([^;{}]*\{)")
_FOR_THE_LINKER = ("-l", "-L", "-Wl,")


def is_code(path: str) -> bool:
    return path.endswith(_CODE)


@dataclass(frozen=True, kw_only=True)
class CWithTests(WithTests, C):
    # Not optimised, as tests are usually built. Some rely on that, such as to look at a destroyed object.
    purposes: ClassVar[dict[Purpose, tuple[str, ...]]] = {
        "usual": (),
        "checked": ("-fsanitize=address",),
    }

    library: Library
    keeps_the_order: bool = False  # of the test file's includes, though that is slower

    def parts(self) -> list[Part]:
        return self._parts

    def to_build(self) -> Tree:
        files, test = dict(self._work.tree.files), self._test_path
        if is_surely_a_program(self._test_code):
            files[test] = self._without_its_main(files[test])
        work = {path: self._work.code(path) for path in files if is_code(path) and path not in self.given}
        if changed := tampering.changed_macros(work.values(), self.library):
            files |= tampering.shielded(test, files[test], changed, self.suite.files)
        ending = self.library.ending(self.suite.path, self._test_code) if self.library.ending else ""
        first = "" if self.keeps_the_order else f"#include <{HEADER}>"
        files[self._unit] = f'{first}\n#include "{posixpath.basename(test)}"\n{ending}\n'.encode()
        return replace(self._work.tree, files=files)

    def usual_build(self) -> tuple[str, ...]:
        driver, _ = self._parts
        return (
            *(*self._compiler(), *self._searched),
            *map(self.as_typed, (self._unit, *self._companions)),
            *(str(driver.folder / DRIVER), "-o", self.executable, *self._linked),
        )

    def typed_build(self) -> tuple[str, ...]:
        assert self.compiler
        library, code = self.library, self._test_code
        folders = [
            *(f"-I{folder}" for folder in self.include_folders),
            *(f"-I{posixpath.dirname(path)}" for path in library.copy_paths),
        ]
        has_code = library.is_implemented_by(code)
        flags = [] if has_code else [f"-D{name}" for name in library.main_macros[:1]]
        if any(is_surely_a_program(self._work.code(path)) for path in self._reached.difference(self.given)):
            # Of two mains the linker then takes the tests', unless theirs is in a library.
            is_in_a_library = library.main_library and not is_surely_a_program(code)
            flags.append("-Dmain=own_main" if is_in_a_library else "-Wl,--allow-multiple-definition")
        return (
            *(self.compiler.programs[0], *flags, *self._flags),
            *(flag for flag in dict.fromkeys(folders) if flag != "-I"),
            self.as_typed(self._test_path),
            *(path for path in library.copy_paths if path.endswith(self.endings)),
            *map(self.as_typed, self._companions),
            *(*library.main_library, *self._linked, "-o", TYPED_PROGRAM),
        )

    def command(self, case: Case) -> Command:
        command = super().command(case)
        order = command.files[ORDER] + (f"D{self._doubt}\n".encode() if self._doubt else b"")
        return replace(command, files={**command.files, ORDER: order})

    def other_builds(self) -> Iterator[Language]:
        if len(self._companions) > 1:  # one of them may be a leftover
            yield replace(self, is_alone=True)
        yield replace(self, keeps_the_order=True)  # a header's own names may clash with the framework's
        if not any(flag.startswith("-std=") for flag in self.suite.flags):
            yield from (replace(self, dialect=each) for each in self.dialects[1:])

    def earlier_builds(self) -> list[tuple[str, ...]]:
        """Another way is first tried on the work alone, which takes a fraction of the time."""
        if not (self._companions and (self.dialect or self.keeps_the_order or self.is_alone)):
            return []
        return [(*self._compiler(), *self._searched, "-fsyntax-only", *map(self.as_typed, self._companions))]

    def may_build_otherwise(self, log: BuildLog) -> bool:
        return self._is_in_the_work(super().build_failure(log, "")) or not lacks_a_name(log)

    def build_failure(self, log: BuildLog, tool: str) -> Failure:
        failure = super().build_failure(log, tool)
        if not self._is_in_the_work(failure) and (absent := absent_library(log, self.suite.program)):
            raise MachineError(
                f"{self.suite.path} needs {absent}, which this machine lacks. Install that library."
            )
        return misfit(failure, log, is_in_the_work=self._is_in_the_work(failure))

    def mended(self) -> None:
        """The student's main never runs."""

    @cached_property
    def remark(self) -> str:
        return ""

    def _is_in_the_work(self, failure: Failure) -> bool:
        return failure.file not in (None, self._unit, *self.given)

    def _without_its_main(self, test: bytes) -> bytes:
        code = test.decode(errors="surrogateescape")
        if self.library.ending:
            code = _MAIN.sub(rf"\1{TESTS_MAIN}", code)
        else:  # it calls what only the framework's own code declares
            code = cut_out(code, _MAIN, lambda found: "main", ["main"]) or code
        return code.encode(errors="surrogateescape")

    def _compiler(self) -> tuple[str, ...]:
        assert self.compiler
        dialect, purpose = (self.dialect or self.dialects[0]).flags, self.purposes[self.purpose]
        is_checked = any(flag.startswith(sanitizers.FLAG + "address") for flag in (*purpose, *self._flags))
        # A sanitizer's report needs the lines. Without symbols, the program to keep is half the size.
        ours = ("-w", "-pthread", "-Dmain=grader_other_main", "-g1" if is_checked else "-s")
        return self.compiler.programs[0], *dialect, *ours, *purpose, *self._flags

    @property
    def _searched(self) -> list[str]:
        _, header = self._parts
        return [f"-I{header.folder}", *(f"-idirafter{folder}" for folder in self.include_folders)]

    @property
    def _flags(self) -> list[str]:
        return [flag for flag in self.suite.flags if not flag.startswith(_FOR_THE_LINKER)]

    @property
    def _linked(self) -> list[str]:
        own = [flag for flag in self.suite.flags if flag.startswith(_FOR_THE_LINKER)]
        return [*self.library.linked, *own, "-lm"]

    @cached_property
    def _parts(self) -> list[Part]:
        usual = replace(self, dialect=None, purpose="usual")._compiler()
        return self.library.parts(str(self.program.toolchain.language), self.version, usual, self._test_code)

    @cached_property
    def _test_path(self) -> str:
        return self.from_home(self.suite.path)

    @cached_property
    def _test_code(self) -> str:
        return self.sources.code(self._test_path)

    @property
    def _unit(self) -> str:
        return posixpath.join(posixpath.dirname(self._test_path), f".grader-unit{self.endings[0]}")

    @cached_property
    def _work(self) -> Sources:
        """The files without any copy of the framework, and with ours included in its place."""
        ours = f"#include <{HEADER}>".encode()
        files = {
            path: self.library.include.sub(ours, content) if is_code(path) else content
            for path, content in self.tree.files.items()
            if not self.suite.framework.own_files([path]) and not path.endswith(HEADER)
        }
        return Sources(replace(self.tree, files=files), self.program.folder)

    @cached_property
    def _files(self) -> CSources:
        test = replace(self.program, path=self._test_path, home=self.program.folder)
        return CSources(self._work, test, (*self.endings, ".c"))

    @cached_property
    def _companions(self) -> list[str]:
        """The program, the suite's other sources, and the student's that use the same headers."""
        given = [path for path in self.given if path != self._test_path and self._is_a_library(path)]
        program = [self.program.path] if self.program.path.endswith(self.endings) else []
        needed = [*program, *given, *self.added]
        if not self.is_alone:
            names = set(map(posixpath.basename, self.given))
            others = [path for path in self._files.sharing_headers(needed) if self._is_a_library(path)]
            needed += [
                path
                for path in others
                if posixpath.basename(path) not in names and HEADER not in self._work.code(path)
            ]
        return self._files.companions(needed, paired=not self.is_alone)

    def _is_a_library(self, path: str) -> bool:
        is_a_source = path.endswith(self.endings) and path in self._work.tree.files
        return is_a_source and not is_surely_a_program(self._work.code(path))

    @cached_property
    def _reached(self) -> set[str]:
        return self._files.compiled(self._companions)

    @cached_property
    def _doubt(self) -> str:
        own = self._reached.difference(self.given, self.program.laid_over)
        return tampering.doubt(map(self._work.code, sorted(own)), self.library, self.suite.path)


class CppWithTests(CWithTests, Cpp):
    # A function that ends without its `return` stops the test, so that it never passes by luck.
    purposes: ClassVar = {
        "usual": ("-fsanitize=return", "-fsanitize-undefined-trap-on-error"),
        "checked": ("-fsanitize=address,return",),
    }


BUILDERS: dict[str, type[CWithTests]] = {"c": CWithTests, "cpp": CppWithTests}
