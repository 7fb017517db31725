"""Catch2: version 2 as its one header, version 3 as its pair of files, or either from the system."""

import re
from dataclasses import replace

from grader.formats.suites.c_family.framework import CFamily, sides_of_equality
from grader.formats.suites.c_family.library import Library, including
from grader.formats.suites.report import Event
from grader.model.run import Prerequisite

_IMPLIED = (
    "algorithm cassert cctype cerrno cfloat chrono cmath cstdio cstdlib cstring ctime fstream iomanip "
    "iostream iterator limits map memory numeric random regex set sstream stack stdexcept"
)


_VERSION_2 = Library(
    driver="catch2.cpp",
    include=including(r"catch\.hpp"),
    from_the_system=(
        Prerequisite(
            "Catch2 2",
            ("/usr/include/catch2/catch.hpp",),
            ("catch2",),
            "Newer systems have only Catch2 3. There, list your own catch.hpp under the tests' `files`.",
        ),
    ),
    headers=("catch2/catch.hpp",),
    file_names=("catch.hpp",),
    # A crash must end the run as itself. Old versions' handler does not even compile with a new glibc.
    defined=("CATCH_CONFIG_NO_POSIX_SIGNALS",),
    settings=r"CATCH_CONFIG_(?!MAIN|RUNNER)\w+",
    main_macros=("CATCH_CONFIG_MAIN", "CATCH_CONFIG_RUNNER"),
    implied=tuple(_IMPLIED.split()),
    macros=r"(?:REQUIRE|CHECK|TEST_CASE|FAIL|INTERNAL_CATCH|CATCH)(?:_\w+)?|SECTION|GIVEN|WHEN|THEN|Catch",
    controls=r"namespace\s+Catch|TestFailureException|getResultCapture|getCurrent\w*Context|getRegistryHub",
)
_VERSION_3 = replace(
    _VERSION_2,
    include=including(r"catch_amalgamated\.hpp|catch2/(?:\w+/)*catch_\w+\.hpp"),
    from_the_system=(
        Prerequisite(
            "Catch2 3",
            ("/usr/include/catch2/catch_all.hpp",),
            ("catch2",),
            "Older systems have only Catch2 2. There, list catch_amalgamated.hpp and catch_amalgamated.cpp "
            "under the tests' `files`.",
        ),
    ),
    headers=("catch2/catch_all.hpp",),
    file_names=("catch_amalgamated.hpp", "catch_amalgamated.cpp"),
    linked=("-lCatch2",),
    main_library=("-lCatch2Main",),
    main_macros=(),
)


class Catch2(CFamily):
    name = "Catch2"
    suits = "a C++ file of tests that includes a header of Catch2"
    versions = (_VERSION_2, _VERSION_3)
    test = re.compile(
        r'\b(?:CATCH_)?TEST_CASE\s*\(\s*"(?P<name>[^"\\\n]+)"\s*[,)]|\b\w*(?:TEST_CASE|SCENARIO)\w*\s*\('
    )

    def selecting(self, test: str) -> tuple[str, ...]:
        return (re.sub(r'[\\,\[\]"~]', r"\\\g<0>", test),)

    def compared(self, event: Event) -> tuple[str, str] | None:
        return sides_of_equality(event)
