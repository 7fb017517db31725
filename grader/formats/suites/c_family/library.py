"""A framework as the compiler sees it, and the parts of it that are built once for everyone."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from grader.formats.suites.drivers import sources_of
from grader.model.run import Prerequisite
from grader.toolchains.installations import Version
from grader.toolchains.parts import Part

HEADER = "grader-framework.h"  # every #include of the framework is turned into one of this
DRIVER = "grader-driver.o"
TESTS_MAIN = "grader_tests_main"  # what the test file's own main is renamed to


def including(names: str) -> re.Pattern[bytes]:
    """Matches the #include of any header that fits the pattern `names`, in whichever folder."""
    return re.compile(rf'#[ \t]*include[ \t]*["<](?:[^">\n]*/)?(?:{names})[">]'.encode())


@dataclass(frozen=True, kw_only=True)
class Library:
    driver: str  # a file in `inside/`
    include: re.Pattern[bytes]
    from_the_system: tuple[Prerequisite, ...] = ()
    headers: tuple[str, ...] = ()  # to include, if it comes from the system
    file_names: tuple[str, ...] = ()  # of a copy in the assignment; the first is the one to include
    optional_names: tuple[str, ...] = ()  # of files that a copy may have besides
    linked: tuple[str, ...] = ()  # flags for the linker, if it comes from the system
    main_library: tuple[str, ...] = ()  # the same for its main, which a student needs without the grader
    defined: tuple[str, ...] = ()  # macros that set it up for the driver
    settings: str = "(?!)"  # a pattern for the macros with which a test file may set it up
    main_macros: tuple[str, ...] = ()  # with which a test file asks for its code; the first gives a main too
    implied: tuple[str, ...] = ()  # standard headers that its code includes, and such a file may rely on
    additions: str = ""  # code that tests get after the framework, though the driver does not
    # Code to follow a test file, given its path and text. Without any, the file's own main is not used.
    ending: Callable[[str, str], str] | None = None
    macros: str  # a pattern for its macros, which the work must not change
    controls: str  # a pattern for what would let the work steer a test
    # The rest is about one test file.
    title: str = ""
    copy: Mapping[str, bytes] = field(default_factory=dict)  # the assignment's, by file name
    copy_paths: tuple[str, ...] = ()

    def copy_among(self, paths: Iterable[str]) -> list[str]:
        return [
            path for path in paths if posixpath.basename(path) in (*self.file_names, *self.optional_names)
        ]

    def is_implemented_by(self, test_code: str) -> bool:
        return bool(_defined("|".join(self.main_macros) or "(?!)", test_code))

    def parts(self, language: str, version: Version, compiler: Sequence[str], test_code: str) -> list[Part]:
        """The driver with the framework's own code, and the header for tests, which in C++ is precompiled.

        `compiler` has its flags. Where a build's flags differ, gcc reads the plain header.
        """
        macros = [f"#define {each}" for each in (*self.defined, *_defined(self.settings, test_code))]
        included = _includes(self.file_names[:1] if self.copy else self.headers)
        shared = {**self.copy, "grader-settings.h": _text(*macros, *included)}
        installed = tuple(file for each in self.from_the_system for file in each.files)
        advice = f"Check `flags`{', and that your copy of it is whole and recent' if self.copy else ''}."

        def part(own: Mapping[str, bytes], *commands: tuple[str, ...]) -> Part:
            return Part(self.title, language, version, shared | dict(own), commands, installed, advice)

        source = f"grader-{self.driver}"
        inside = sources_of(__package__)
        driver = {source: inside[self.driver], "grader-journal.c": inside["journal.c"]}
        header = _text(
            *("#ifndef GRADER_FRAMEWORK", "#define GRADER_FRAMEWORK"),
            *(f"#undef {name}" for name in self.main_macros),
            *_includes(self.implied if self.is_implemented_by(test_code) else ()),
            *('#include "grader-settings.h"', self.additions, "#endif"),
        )
        precompiling = (*compiler, "-I.", "-x", "c++-header", HEADER, "-o", f"{HEADER}.gch")
        return [
            part(driver, (*compiler, "-Umain", "-I.", "-c", source, "-o", DRIVER)),
            part({HEADER: header}, *([precompiling] if language == "cpp" else [])),
        ]


def _defined(names: str, code: str) -> list[str]:
    """The definitions of the macros that fit the pattern `names`."""
    return [
        each.strip() for each in re.findall(rf"(?m)^[ \t\ufeff]*#[ \t]*define[ \t]+((?:{names})\b.*)", code)
    ]


def _includes(names: Sequence[str]) -> list[str]:
    return [f"#include <{name}>" for name in names]


def _text(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
