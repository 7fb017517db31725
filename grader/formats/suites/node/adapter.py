"""Starting Node's test runner under our driver, and explaining an error in a JavaScript test."""

import json
import posixpath
import re
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import PurePosixPath

from grader.api import Failure, Trial, Words, reason
from grader.formats.suites.failures import failed_assertion
from grader.formats.suites.journal import DRIVERS_FOLDER
from grader.formats.suites.report import Event
from grader.formats.suites.suite import Framework, Suite
from grader.model.run import Command
from grader.text import one_line
from grader.toolchains.diagnostics.crashes import error_report
from grader.toolchains.languages.javascript import JavaScript, explain_error

_DRIVER = f"./{DRIVERS_FOLDER}/driver.cjs"
_MANIFEST = "package.json"
_WITHIN = " › "  # as in the driver
_MOST_LINES = 30  # of an assertion's own account

_IMPORTS_NODE_TEST = re.compile(rb"""["'`]node:test["'`]""")
_NOT_EXPORTED = re.compile(r"(?:does not provide an export named|Named export) '([^']+)'")
_NOT_CALLABLE = re.compile(r"TypeError: ([\w$.]+) is not a (?:function|constructor)$")


class NodeTest(Framework):
    name, language, runtime = "node:test", "javascript", "Node"
    usage = reason("suite.javascript-usage")
    suits = "a JavaScript file that imports node:test"
    if_no_tests = "It must call test() or it() itself, and neither file may exit when it is imported."
    if_files_lack = "List what the tests need under `files`. Packages from npm are not available."
    if_not_started = "It needs Node 20.19, 22.12 or later. Install one, and put it first on the PATH."
    signs_of_lacking_files = ("ENOENT",)

    def recognises(self, path: str, content: bytes) -> bool:
        return path.endswith(JavaScript.endings) and bool(_IMPORTS_NODE_TEST.search(content))

    def command(self, suite: Suite, tests: tuple[str, ...], program: str, folder: str) -> Command:
        order = {"file": suite.path, "files": list(suite.files), "program": suite.program, "names": tests}
        ours = {
            posixpath.normpath(_DRIVER): _driver(),
            f"{DRIVERS_FOLDER}/order.json": json.dumps(order).encode(),
        }
        argv = ("node", f"--test-reporter={_DRIVER}", _DRIVER, program, folder)
        return Command(argv, python=False, files={**_manifests(suite), **suite.files, **ours})

    def typed(self, suite: Suite, test: str = "") -> tuple[str, ...]:
        """Node matches a pattern against each test's own name, so the groups around it need theirs too."""
        titles = [re.sub(r" #\d+$", "", title) for title in test.split(_WITHIN) if title]
        patterns = (re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", title) for title in titles)
        return "node", "--test", *(f"--test-name-pattern=^{each}" for each in patterns), suite.path

    def explain(self, suite: Suite, event: Event, trial: Trial, who: Words) -> Failure:
        error = event.traceback.partition("\n")[0]
        is_in_a_test = bool(event.places) and suite.is_given(event.places[0].file)
        if missing := _NOT_EXPORTED.search(error):
            return _lacking(reason("suite.not-exported", who=who, name=one_line(missing[1])), missing[1])
        if is_in_a_test and (missing := _NOT_CALLABLE.match(error)):
            return _lacking(reason("suite.not-a-function", name=one_line(missing[1])), missing[1])
        if event.state == "unloaded" and trial.crash and (not is_in_a_test or "SyntaxError" in error):
            return trial.crash  # from what Node printed, which alone has the line of a syntax error
        if not error:
            return _failed(event)
        if not is_in_a_test:
            return explain_error(error, event.places, who)
        failure = explain_error(error, event.places, reason("common.the-test"))
        return replace(failure, hint=reason("suite.define-what-it-uses"))


def _failed(event: Event) -> Failure:
    detail = error_report(event.account.strip().splitlines()[:_MOST_LINES], event.places)
    if not event.expected:
        return replace(failed_assertion(event), detail=detail)
    expected, actual, said = (one_line(each) for each in (event.expected, event.actual, event.message))
    message = reason("suite.failed-with-values", expected=expected, actual=actual, message=said)
    return Failure(message, detail=detail)


def _lacking(message: Words, name: str) -> Failure:
    """It has no line, so that all the tests that need this name count as one fault."""
    return Failure(message, cause="crash", variety=f"lacks {name}")


def _manifests(suite: Suite) -> dict[str, bytes]:
    """To cover the student's package.json files, which would decide how Node reads the instructor's files.

    Each folder gets the instructor's nearest one. With an empty one, Node goes by each file's own syntax.
    """

    def nearest(folder: PurePosixPath) -> bytes:
        paths = (str(each / _MANIFEST) for each in (folder, *folder.parents))
        return next((suite.files[path] for path in paths if path in suite.files), b"{}")

    folders = sorted({folder for path in suite.files for folder in PurePosixPath(path).parents})
    return {str(folder / _MANIFEST): nearest(folder) for folder in folders}


@cache
def _driver() -> bytes:
    return (files(__package__) / "inside" / "driver.cjs").read_bytes()
