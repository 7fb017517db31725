"""doctest for C++, as its one header or from the system."""

import re
from dataclasses import replace

from grader.api import Failure, Trial, Words
from grader.formats.suites.c_family.framework import CFamily, sides_of_equality
from grader.formats.suites.c_family.library import Library, including
from grader.formats.suites.report import Event
from grader.formats.suites.suite import Suite
from grader.model.run import Prerequisite

_IMPLIED = (
    "algorithm atomic cctype cfloat climits cmath cstdint cstdio cstdlib cstring ctime fstream iomanip "
    "iostream limits map mutex set sstream stdexcept string unordered_set utility vector"
)


_LIBRARY = Library(
    driver="doctest.cpp",
    from_the_system=(
        Prerequisite(
            "doctest for C++",
            ("/usr/include/doctest/doctest.h",),
            ("doctest-dev",),
            "Or list your own doctest.h under the tests' `files`.",
        ),
    ),
    include=including(r"doctest\.h"),
    headers=("doctest/doctest.h",),
    file_names=("doctest.h",),
    defined=("DOCTEST_CONFIG_NO_POSIX_SIGNALS",),  # a crash must end the run as itself
    settings=r"DOCTEST_CONFIG_(?!IMPLEMENT)\w+",
    main_macros=("DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN", "DOCTEST_CONFIG_IMPLEMENT"),
    implied=tuple(_IMPLIED.split()),
    additions="#include <ostream>",  # doctest leaves it out, and then cannot show some values
    macros=r"(?:REQUIRE|CHECK|TEST_CASE|FAIL|DOCTEST)(?:_\w+)?|SUBCASE|GIVEN|WHEN|THEN|doctest",
    controls=r"namespace\s+doctest|TestFailureException|doctest\s*::\s*detail",
)


class CppDoctest(CFamily):
    name = "doctest for C++"
    suits = "a C++ file of tests that includes doctest.h"
    test = re.compile(
        r'\b(?:DOCTEST_)?TEST_CASE\s*\(\s*"(?P<name>[^"\\\n]+)"\s*\)|\b\w*(?:TEST_CASE|SCENARIO)\w*\s*\('
    )
    versions = (_LIBRARY,)

    def explain(self, suite: Suite, event: Event, trial: Trial, who: Words) -> Failure:
        unpadded = re.sub(r"(?<= [<>]) (?= )", "", event.actual)  # it makes < as wide as <=
        return super().explain(suite, replace(event, actual=unpadded), trial, who)

    def selecting(self, test: str) -> tuple[str, ...]:
        return ("--test-case=" + re.sub(r"[,\\]", "?", test),)  # ? matches any one character

    def compared(self, event: Event) -> tuple[str, str] | None:
        return sides_of_equality(event)
