"""Starting Node's test runner under our driver, and explaining an error in a JavaScript test."""

import json
import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import ClassVar

from grader.api import Failure, Trial, Words, reason
from grader.formats.suites.assertions import failed_test, in_its_own_words, with_values
from grader.formats.suites.drivers import as_titled, sources_of
from grader.formats.suites.journal import DRIVERS_FOLDER
from grader.formats.suites.report import Event
from grader.formats.suites.suite import Framework, Suite
from grader.model.run import Command
from grader.text import one_line
from grader.toolchains.diagnostics.tracebacks import steady
from grader.toolchains.installations import Version
from grader.toolchains.languages.javascript import JavaScript, explain_error

DRIVER = f"./{DRIVERS_FOLDER}/driver.cjs"
MANIFEST = "package.json"
WITHIN = " › "  # as in the driver

_IMPORTS_NODE_TEST = re.compile(rb"""["'`]node:test["'`]""")
_NOT_EXPORTED = re.compile(r"(?:does not provide an export named|Named export) '([^']+)'")
_NOT_CALLABLE = re.compile(r"TypeError: ([\w$.]+) is not a (?:function|constructor)$")


class NodeTest(Framework):
    name, language, runtime = "node:test", "javascript", "Node"
    usage = reason("suite.javascript-usage")
    companions: ClassVar[tuple[str, ...]] = ("package.json",)
    suits = "a JavaScript file that imports node:test"
    if_no_tests = "It must call test() or it() itself, and neither file may exit when it is imported."
    if_files_lack = "List what the tests need under `files`. Packages from npm are not available."
    if_not_started = "It needs Node 20.19, 22.12 or later. Install one, as with: nvm install 22"
    signs_of_lacking_files: ClassVar[tuple[str, ...]] = ("ENOENT",)

    def recognises(self, path: str, content: bytes) -> bool:
        return path.endswith(JavaScript.endings) and bool(_IMPORTS_NODE_TEST.search(content))

    def runs_on(self, version: Version) -> bool:
        return version >= (22, 12) or (20, 19) <= version < (21,)

    def command(self, suite: Suite, tests: tuple[str, ...], program: str, folder: str) -> Command:
        ours = driver_files(__package__, suite, tests)
        argv = ("node", f"--test-reporter={DRIVER}", DRIVER, program, folder)
        return Command(argv, python=False, files={**_manifests(suite), **suite.files, **ours})

    def typed(self, suite: Suite, test: str = "") -> tuple[str, ...]:
        """Node matches a pattern against each test's own name, so the groups around it need theirs too."""
        titles = [as_titled(title) for title in test.split(WITHIN) if title]
        return "node", "--test", *(f"--test-name-pattern=^{escaped(each)}" for each in titles), suite.path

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
    compared = event.expected and with_values(event.expected, event.actual, event.message)
    return failed_test(compared or in_its_own_words(steady(event.message)), event.account, event.places)


def _lacking(message: Words, name: str) -> Failure:
    """It has no line, so that all the tests that need this name count as one fault."""
    return Failure(message, cause="crash", variety=f"lacks {name}")


def _manifests(suite: Suite) -> dict[str, bytes]:
    """To cover the student's package.json files, which would decide how Node reads the instructor's files.

    Each folder gets the instructor's nearest one. With an empty one, Node goes by each file's own syntax.
    """

    def nearest(folder: PurePosixPath) -> bytes:
        paths = (str(each / MANIFEST) for each in (folder, *folder.parents))
        return next((suite.files[path] for path in paths if path in suite.files), b"{}")

    folders = sorted({folder for path in suite.files for folder in PurePosixPath(path).parents})
    return {str(folder / MANIFEST): nearest(folder) for folder in folders}


def driver_files(package: str, suite: Suite, tests: tuple[str, ...], **more: object) -> dict[str, bytes]:
    """The driver of that framework's package, what it shares with the others, and its order."""
    order = {"file": suite.path, "files": list(suite.files), "program": suite.program, "names": tests} | more
    own = {"shared.cjs": sources_of(__package__)["shared.cjs"], **sources_of(package)}
    own["order.json"] = json.dumps(order).encode()
    return {f"{DRIVERS_FOLDER}/{name}": content for name, content in own.items()}


def escaped(title: str) -> str:
    """As a JavaScript pattern."""
    return re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", title)
