"""Starting pytest under our driver, and explaining an error in a Python test."""

import json
import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import PurePosixPath

from grader.api import Failure, Run, Trial, Words, reason, stacked
from grader.formats.suites.failures import failed_assertion
from grader.formats.suites.journal import DRIVERS_FOLDER
from grader.formats.suites.pytest import inside
from grader.formats.suites.pytest.hidden_tests import without_tests
from grader.formats.suites.pytest.settings import ini_for, is_collected, not_obeyed, settings_file
from grader.formats.suites.report import Event
from grader.formats.suites.suite import Framework, Suite
from grader.model.run import Command
from grader.text import listed
from grader.text.notebooks import is_notebook
from grader.toolchains.diagnostics.python_errors import explain_traceback
from grader.toolchains.diagnostics.tracebacks import steady

_DRIVER = f"{DRIVERS_FOLDER}/driver.py"
_PACKAGE = "_grader_tests"  # the name of `inside` in the sandbox
_USUAL_NAME = re.compile(r"test.*\.py|.*_tests?\.py")
_IMPORTS_GRADESCOPE = re.compile(rb"\b(from|import) +gradescope_utils\b")
_TEST = re.compile(rb"^\s*(async )?def test|^class .*TestCase.*metaclass=", re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:\\|x[0-9a-f]{2}|u[0-9a-f]{4})")
_STARTS_PROGRAMS = re.compile(rb"\b(?:subprocess\w*|pexpect|ctypes|os\.system|os\.popen)\b")


class Pytest(Framework):
    name, language, runtime = "pytest", "python", "Python"
    usage = reason("suite.python-usage")
    companions = ("conftest.py", "tests/__init__.py", "test/__init__.py")
    suits = "a Python file, ending in .py"
    if_no_tests = "The name of a test must begin with test, and neither file may exit when it is imported."
    if_files_lack = "List what the tests need under `files`, such as a conftest.py, or under `packages`."
    signs_of_lacking_files = ("FileNotFoundError", "fixture")

    def recognises(self, path: str, content: bytes) -> bool:
        return path.endswith(".py")

    def discovers(self, path: str, content: bytes) -> bool:
        is_usual = _USUAL_NAME.fullmatch(posixpath.basename(path)) or b"TestCase)" in content
        return path.endswith(".py") and bool(is_usual and _TEST.search(content))

    def finds(self, path: str, files: Mapping[str, bytes]) -> bool:
        if not (path.endswith(".py") and _TEST.search(files[path])):
            return False
        is_told = is_collected(path, files)
        return self.discovers(path, files[path]) if is_told is None else is_told

    def needed_with(self, test: str, files: Mapping[str, bytes]) -> list[str]:
        return [*super().needed_with(test, files), *filter(None, [settings_file(test, files)])]

    def with_written_terms(self, suite: Suite) -> Suite:
        if keys := not_obeyed(suite.path, suite.files):
            return suite.with_notice(
                f"{listed(keys)} in {settings_file(suite.path, suite.files)} has no effect."
            )
        return suite

    def subject(self, suite: Suite) -> str:
        """The student's file that the tests are about."""
        return suite.program

    def starts_the_program(self, suite: Suite) -> bool:
        return any(starts_programs(suite.files[path]) for path in suite.files if path.endswith(".py"))

    def command(self, suite: Suite, tests: tuple[str, ...], program: str, folder: str) -> Command:
        subject = self.subject(suite)
        order = {
            "file": suite.path,
            "files": list(suite.files),
            "module": PurePosixPath(subject).stem,
            "notebook": is_notebook(subject),
            "names": tests,
            "unguarded": suite.unguarded,
            "hypothesis": _mentions(suite, b"hypothesis"),
            "gradescope": self.declares_terms(suite),
        }
        ours = {
            **_driver_files(),
            f"{DRIVERS_FOLDER}/order.json": json.dumps(order).encode(),
            f"{DRIVERS_FOLDER}/pytest.ini": ini_for(suite.path, suite.files),
        }
        found = program if subject == suite.program else subject  # the student may have renamed the program
        return Command((_DRIVER, found, folder), python=True, files={**suite.files, **ours})

    def typed(self, suite: Suite, test: str = "") -> tuple[str, ...]:
        if is_notebook(suite.program):  # pytest alone cannot import it
            return "grade", "check"
        return "python", "-m", "pytest", f"{suite.path}::{test}" if test else suite.path

    def explain(self, suite: Suite, event: Event, trial: Trial, who: Words) -> Failure:
        if not event.traceback:
            return failed_assertion(event)
        printed = Run(stderr=event.traceback.encode())
        failure = explain_traceback(printed, who, self.usage)
        if failure is None:
            return Failure(reason("suite.crashed", who=who), cause="crash", detail=steady(event.traceback))
        if suite.is_given(failure.file):
            failure = explain_traceback(printed, reason("common.the-test"), self.usage) or failure
            failure = replace(failure, hint=reason("suite.define-what-it-uses"))
        return replace(failure, detail=stacked(failure.detail, steady(event.account)))

    def libraries(self, suite: Suite) -> tuple[str, ...]:
        return "pytest", *(
            name for name in ("hypothesis", "gradescope_utils") if _mentions(suite, name.encode())
        )

    def declares_terms(self, suite: Suite) -> bool:
        return any(map(_IMPORTS_GRADESCOPE.search, suite.files.values()))

    def without(self, suite: Suite, tests: Collection[str]) -> Mapping[str, bytes] | None:
        rest = without_tests(suite.files[suite.path], tests, set(suite.names) - set(tests))
        return None if rest is None else {**suite.files, suite.path: rest}

    def short_name(self, test: str) -> str:
        return re.sub(r"^(\w+::)+", "", test)  # without its class

    def legible_name(self, test: str) -> str:
        """pytest writes a parameter's Greek or accented letters as escapes."""

        def letter(escape: re.Match[str]) -> str:
            meant = escape[0].encode().decode("unicode_escape")
            return meant if meant.isalpha() else escape[0]

        return _ESCAPE.sub(letter, test)


def starts_programs(content: bytes) -> bool:
    """Such tests suit work in any language."""
    return bool(_STARTS_PROGRAMS.search(content))


def _mentions(suite: Suite, library: bytes) -> bool:
    return any(library in content for content in suite.files.values())


@cache
def _driver_files() -> dict[str, bytes]:
    sources = [each for each in files(inside).iterdir() if each.name.endswith(".py")]
    return {
        _DRIVER: f"import gc\ngc.disable()\nfrom {_PACKAGE}.driver import main\nmain()\n".encode(),
        **dict(sorted((f"{DRIVERS_FOLDER}/{_PACKAGE}/{each.name}", each.read_bytes()) for each in sources)),
    }
