"""Starting pytest under our driver, and explaining an error in a Python test."""

import json
import posixpath
import re
from dataclasses import replace
from functools import cache
from importlib.resources import files

from grader.api import Failure, Run, Trial, Words, reason, stacked
from grader.formats.suites.failures import failed_assertion
from grader.formats.suites.journal import DRIVERS_FOLDER
from grader.formats.suites.pytest import inside
from grader.formats.suites.report import Event
from grader.formats.suites.suite import Framework, Suite
from grader.model.run import Command
from grader.toolchains.diagnostics.python_errors import explain_traceback
from grader.toolchains.diagnostics.tracebacks import steady

_DRIVER = f"{DRIVERS_FOLDER}/driver.py"
_PACKAGE = "_grader_tests"  # the name of `inside` in the sandbox


class Pytest(Framework):
    name, language, runtime = "pytest", "python", "Python"
    usage = reason("suite.python-usage")
    suits = "a Python file, ending in .py"
    if_no_tests = "The name of a test must begin with test, and neither file may exit when it is imported."
    if_files_lack = "List what the tests need under `files`, such as a conftest.py, or under `packages`."
    signs_of_lacking_files = ("FileNotFoundError", "fixture")

    def recognises(self, path: str, content: bytes) -> bool:
        return path.endswith(".py")

    def command(self, suite: Suite, tests: tuple[str, ...], program: str, folder: str) -> Command:
        order = {
            "file": suite.path,
            "files": list(suite.files),
            "module": posixpath.splitext(suite.program)[0],
            "names": tests,
            "unguarded": suite.unguarded,
            "hypothesis": "hypothesis" in self.libraries(suite),
        }
        ours = {**_driver_files(), f"{DRIVERS_FOLDER}/order.json": json.dumps(order).encode()}
        return Command((_DRIVER, program, folder), python=True, files={**suite.files, **ours})

    def typed(self, suite: Suite, test: str = "") -> tuple[str, ...]:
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
        uses_hypothesis = any(b"hypothesis" in content for content in suite.files.values())
        return ("pytest", "hypothesis") if uses_hypothesis else ("pytest",)

    def short_name(self, test: str) -> str:
        return re.sub(r"^(\w+::)+", "", test)  # without its class


@cache
def _driver_files() -> dict[str, bytes]:
    sources = [each for each in files(inside).iterdir() if each.name.endswith(".py")]
    return {
        _DRIVER: f"from {_PACKAGE}.driver import main\nmain()\n".encode(),
        f"{DRIVERS_FOLDER}/pytest.ini": b"[pytest]\n",
        **dict(sorted((f"{DRIVERS_FOLDER}/{_PACKAGE}/{each.name}", each.read_bytes()) for each in sources)),
    }
