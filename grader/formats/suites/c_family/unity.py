"""Unity, for C. It has no package, so its three files come with the assignment."""

import re

from grader.formats.suites.c_family.framework import CFamily
from grader.formats.suites.c_family.library import TESTS_MAIN, Library, including
from grader.formats.suites.report import Event
from grader.formats.suites.suite import Suite
from grader.toolchains.diagnostics.crashes import without_comments
from grader.toolchains.languages.c_sources import is_surely_a_program

_RUN = re.compile(r"\bRUN_TEST\s*\(\s*(\w+)")
_TEST_FUNCTION = re.compile(
    r"\b(?:static\s+)?void\s+((?:test|spec|should)\w*)\s*\((?=\s*(?:void\s*)?\)\s*\{)"
)
_VALUES = re.compile(r"(?:Element \d+ )?Expected (.*) Was ('.*'|.*?)(?:\. .*)?")


def _runner(path: str, code: str) -> str:
    """A main for a file that has none, which runs the functions that Unity's own generator would."""
    if is_surely_a_program(code):
        return ""
    calls = "".join(f"RUN_TEST({name});" for name in _TEST_FUNCTION.findall(code))
    return f'int {TESTS_MAIN}(void) {{ UnityBegin("{path}"); {calls} return 0; }}'


_LIBRARY = Library(
    driver="unity.c",
    include=including(r"unity\.h"),
    file_names=("unity.h", "unity.c", "unity_internals.h"),
    optional_names=("unity_config.h",),
    defined=("UNITY_INCLUDE_DOUBLE",),
    settings=r"UNITY_(?:INCLUDE|EXCLUDE|SUPPORT)_\w+|UNITY_\w+_PRECISION",
    additions="void grader_run_test(UnityTestFunction, const char *, int);\n"
    "#define UnityDefaultTestRun grader_run_test",
    ending=_runner,
    macros=r"TEST_(?:ASSERT|FAIL|IGNORE|PASS)\w*|UNITY_\w+|Unity\w*|RUN_TEST\w*",
    controls=r"UNITY_STORAGE_T|Unity(?=\s*\.)|TEST_PASS\w*|TEST_ABORT|UnityConcludeTest|UnityBegin",
)


class Unity(CFamily):
    name, language = "Unity", "c"
    suits = "a C file of tests that includes unity.h"
    test = re.compile(f"{_RUN.pattern}|{_TEST_FUNCTION.pattern}")
    versions = (_LIBRARY,)

    def written_tests(self, suite: Suite) -> tuple[str, ...]:
        code = without_comments(suite.files[suite.path].decode(errors="replace"))
        return self.if_certain((_RUN if is_surely_a_program(code) else _TEST_FUNCTION).findall(code), code)

    def name_in(self, test: re.Match[str]) -> str:
        return test[1] or test[2]

    def compared(self, event: Event) -> tuple[str, str] | None:
        found = _VALUES.fullmatch(event.message)
        return (found[1], found[2]) if found else None
