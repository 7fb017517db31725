"""GoogleTest and GoogleMock, from the system's packages."""

import re
from dataclasses import replace

from grader.formats.suites.c_family.framework import CFamily, expected_first
from grader.formats.suites.c_family.library import TESTS_MAIN, Library, including
from grader.formats.suites.report import Event
from grader.model.run import Prerequisite
from grader.toolchains.languages.c_sources import is_surely_a_program

_EQUALITY = re.compile(r"Expected equality of these values:" + r"\n  (.*)(?:\n    Which is: (.*))?" * 2)
_VALUE = re.compile(r"Value of: .*\n(?=(?:.*\n)?Expected: (?:is equal to )?(.*))(?=(?:.*\n)?  Actual: (.*))")
_THROWN = re.compile(
    r'C\+\+ exception with description "(.*)" thrown in |(Unknown) C\+\+ exception', re.DOTALL
)


def _start(path: str, code: str) -> str:
    if not is_surely_a_program(code):
        call = "RUN_ALL_TESTS()"
    else:
        call = (
            f"{TESTS_MAIN}()" if re.search(r"\bmain\s*\(\s*(void\s*)?\)", code) else f"{TESTS_MAIN}(n, words)"
        )
    return f"int grader_start(int n, char **words) {{ return {call}; }}"


_PLAIN = Library(
    driver="googletest.cpp",
    from_the_system=(Prerequisite("GoogleTest", ("/usr/include/gtest/gtest.h",), ("libgtest-dev",)),),
    include=including(r"gtest/gtest\.h"),
    headers=("gtest/gtest.h",),
    linked=("-lgtest", "-pthread"),
    ending=_start,
    macros=r"(?:EXPECT|ASSERT|GTEST|TEST|TYPED_TEST)(?:_\w+)?|ADD_FAILURE|FAIL|RUN_ALL_TESTS|testing",
    controls=r"namespace\s+testing|testing\s*::\s*(?:UnitTest|internal)|FLAGS_gtest\w*|GTEST_FLAG\w*",
    main_library=("-lgtest_main",),
)
_WITH_MOCKS = replace(
    _PLAIN,
    from_the_system=(
        *_PLAIN.from_the_system,
        Prerequisite("GoogleMock", ("/usr/include/gmock/gmock.h",), ("libgmock-dev",)),
    ),
    include=including(r"gmock/gmock[\w-]*\.h"),
    headers=("gmock/gmock.h",),
    linked=("-lgmock", *_PLAIN.linked),
)


class GoogleTest(CFamily):
    name = "GoogleTest"
    suits = "a C++ file of tests that includes gtest/gtest.h"
    test = re.compile(
        r"\bTEST(?:_F)?\s*\(\s*(?P<suite>\w+)\s*,\s*(?P<name>\w+)|\b(?:TEST_P|TYPED_TEST(?:_P)?)\s*\("
    )
    versions = (_WITH_MOCKS, _PLAIN)

    def name_in(self, test: re.Match[str]) -> str:
        return f"{test['suite']}.{test['name']}" if test["name"] else ""

    def selecting(self, test: str) -> tuple[str, ...]:
        return (f"--gtest_filter={test}",)

    def thrown(self, event: Event) -> str:
        found = _THROWN.match(event.message)
        return (found[1] or found[2] or "") if found else ""

    def compared(self, event: Event) -> tuple[str, str] | None:
        if found := _EQUALITY.match(event.message):
            return expected_first((found[1], found[3]), (found[2] or found[1], found[4] or found[3]))
        found = _VALUE.match(event.message)
        return (found[1], found[2]) if found else None
