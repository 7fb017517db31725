"""What the frameworks for C and C++ share: finding their files, starting tests and wording a failure."""

import os
import posixpath
import re
from abc import abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import chain
from typing import ClassVar

from grader.api import Failure, Trial, Words, reason
from grader.errors import InputError
from grader.formats.suites.assertions import failed_test, in_its_own_words, unwrapped, with_values
from grader.formats.suites.c_family.builder import BUILDERS, ORDER, TYPED_PROGRAM, is_code
from grader.formats.suites.c_family.definitions import cut_out
from grader.formats.suites.c_family.library import Library
from grader.formats.suites.compiled import with_the_tests_lines
from grader.formats.suites.drivers import as_titled
from grader.formats.suites.report import Event
from grader.formats.suites.suite import Framework, Suite
from grader.model.run import Command, Prerequisite
from grader.text import listed, one_line
from grader.toolchains.catalogue import LANGUAGES
from grader.toolchains.diagnostics.crashes import without_comments
from grader.toolchains.diagnostics.tracebacks import steady
from grader.toolchains.language import Language

_PREFIXES = ("/usr/local", "/usr")  # in the order in which the compiler looks
_CONSTANT = re.compile(r"""[-+]?\.?\d[\w.'+-]*|\w*".*"|'.*'|true|false|nullptr|NULL|(?:expect|want)\w*""")
_CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*if|DISABLED_|\[[.!]|::skip|IGNORE|SKIP", re.MULTILINE)


class CFamily(Framework):
    """The tests are compiled with the work and with a driver of ours, which is in `inside/`."""

    language = "cpp"
    runtime = "the tests"
    takes_flags = True
    startup_seconds = 1
    usage = reason("compiled.before-main")
    if_no_tests = "Check that no #if leaves them out. Give the macros that they need under `flags`."
    if_files_lack = "List your own headers and sources under `files`, and put the students' in the reference."
    signs_of_lacking_files = ("No such file", "undefined reference")

    versions: ClassVar[
        tuple[Library, ...]
    ]  # a file gets the first that it includes, unless it brings another
    test: ClassVar[re.Pattern[str]]  # begins a test; the group `name` is empty if the compiler makes the name

    def __init_subclass__(cls) -> None:
        cls.known_prerequisites = tuple(
            dict.fromkeys(chain(*(each.from_the_system for each in cls.versions)))
        )

    def recognises(self, path: str, content: bytes) -> bool:
        if not path.endswith(LANGUAGES[self.language].endings) or self.own_files([path]):
            return False
        code = _code(content)
        return bool(self._included_by(code) and self.test.search(code))

    def own_files(self, paths: Iterable[str]) -> list[str]:
        """Those that are a copy of the framework itself."""
        return [path for path in paths if any(each.copy_among([path]) for each in self.versions)]

    def written_tests(self, suite: Suite) -> tuple[str, ...]:
        code = _code(suite.files[suite.path])
        return self.if_certain([self.name_in(found) for found in self.test.finditer(code)], code)

    def without(self, suite: Suite, tests: Collection[str]) -> dict[str, bytes] | None:
        code = suite.files[suite.path].decode(errors="surrogateescape")
        cut = cut_out(code, self.test, self.name_in, tests)
        return None if cut is None else {**suite.files, suite.path: cut.encode(errors="surrogateescape")}

    def if_certain(self, names: list[str], code: str) -> tuple[str, ...]:
        is_certain = all(names) and len(set(names)) == len(names) and not _CONDITIONAL.search(code)
        return tuple(names) if is_certain else ()

    def name_in(self, test: re.Match[str]) -> str:
        return test["name"] or ""

    def prerequisites(self, suite: Suite) -> tuple[Prerequisite, ...]:
        return self.library_for(suite).from_the_system

    def builder(self, suite: Suite, language: Language) -> Language:
        own = self.own_files(suite.files)
        files = {path: content for path, content in suite.files.items() if path not in own}
        return BUILDERS[self.language].of(language, suite, files, library=self.library_for(suite))

    def library_for(self, suite: Suite) -> Library:
        """A file may include two versions, and choose between them with #if. Ours then stands in for both."""
        sources = (path for path in suite.files if is_code(path) and not self.own_files([path]))
        included = self._included_by("\n".join(_code(suite.files[path]) for path in sources))
        library = max(included, key=lambda each: bool(each.copy_among(suite.files)))
        any_include = re.compile(b"|".join(each.include.pattern for each in included))
        library, paths = (
            replace(library, title=self.name, include=any_include),
            library.copy_among(suite.files),
        )
        if library.from_the_system and not paths:
            return replace(library, from_the_system=tuple(map(_as_installed, library.from_the_system)))
        copy = {posixpath.basename(path): suite.files[path] for path in paths}
        if missing := [name for name in library.file_names if name not in copy]:
            raise InputError(
                f"{suite.path} needs {self.name}'s own {listed(missing)}. List them under its `files`."
            )
        return replace(
            library, copy=copy, copy_paths=tuple(paths), from_the_system=(), linked=(), main_library=()
        )

    def _included_by(self, code: str) -> list[Library]:
        return [each for each in self.versions if each.include.search(code.encode())]

    def command(self, suite: Suite, tests: tuple[str, ...], program: str, folder: str) -> Command:
        """Each line of the order is a letter and a text. The builder may add D, and a doubt."""
        lines = [
            *(f"T{test}" for test in tests),  # to run
            *(f"F{posixpath.basename(path)}" for path in suite.files),  # tests from other files do not count
        ]
        data = {path: content for path, content in suite.files.items() if not is_code(path)}
        order = "".join(f"{line}\n" for line in lines).encode()
        return Command(("./a.out",), python=False, files={**data, ORDER: order})

    def typed(self, suite: Suite, test: str = "") -> tuple[str, ...]:
        return f"./{TYPED_PROGRAM}", *(self.selecting(as_titled(test)) if test else ())

    def selecting(self, test: str) -> tuple[str, ...]:
        """The arguments with which the framework's own main runs only this test."""
        return ()

    def explain(self, suite: Suite, event: Event, trial: Trial, who: Words) -> Failure:
        given = [
            each for each in event.places if suite.is_given(posixpath.normpath(each.file)) and each.line > 0
        ]
        account = steady(f"{event.message}\n    {event.actual}\n{event.account}")
        return failed_test(self._headline(event), account, with_the_tests_lines(suite, given))

    def _headline(self, event: Event) -> Words:
        if thrown := self.thrown(event):
            return reason("compiled.threw", error=one_line(steady(thrown)))
        if values := self.compared(event):
            return with_values(*map(steady, values))
        if event.actual in ("", "false", "!true"):
            return in_its_own_words(steady(event.message))
        assertion, expanded = (unwrapped(steady(each)) for each in (event.message, event.actual))
        return reason("compiled.false", assertion=assertion, values=expanded)

    def thrown(self, event: Event) -> str:
        """What an exception that the test did not expect says."""
        return event.traceback

    @abstractmethod
    def compared(self, event: Event) -> tuple[str, str] | None:
        """The expected and the actual value, if the assertion tells which is which."""


def expected_first(written: tuple[str, str], values: tuple[str, str]) -> tuple[str, str] | None:
    """Tests put the expected value on either side. It is the side that is written as a constant."""
    left, right = (bool(_CONSTANT.fullmatch(side.strip())) for side in written)
    return None if left == right else values if left else (values[1], values[0])


def sides_of_equality(event: Event) -> tuple[str, str] | None:
    """For frameworks that show `CHECK( a == b )`, and then the same with the values filled in."""
    written = re.fullmatch(r"(?!\w*FALSE)\w+\( (.*) \)", event.message, re.DOTALL)
    sides, values = written[1].split(" == ") if written else [], re.split(r"\s==\s", event.actual)
    if len(sides) != 2 or len(values) != 2:
        return None
    return expected_first((sides[0], sides[1]), (values[0], values[1]))


def _as_installed(prerequisite: Prerequisite) -> Prerequisite:
    """Where `make install` has put it, if it has."""
    for prefix in _PREFIXES:
        files = tuple(prefix + file.removeprefix("/usr") for file in prerequisite.files)
        if all(map(os.path.exists, files)):
            return replace(prerequisite, files=files)
    return prerequisite


def _code(content: bytes) -> str:
    return without_comments(content.decode("utf-8-sig", errors="replace"))
