"""Starting JUnit under our driver, and explaining an error in a Java test."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from grader.api import Failure, Run, Trial, Words, reason
from grader.course.toml import mistake
from grader.formats.suites.assertions import failed_test, in_its_own_words, with_values
from grader.formats.suites.compiled import with_the_tests_lines
from grader.formats.suites.journal import read_journal
from grader.formats.suites.junit import libraries
from grader.formats.suites.junit.builder import (
    BUILD_TOOLS,
    RESOURCES,
    JavaWithTests,
    build_tool,
    jars_as_typed,
)
from grader.formats.suites.junit.guards import GUARD
from grader.formats.suites.junit.outline import code_of, masked, stem_of, test_methods, tests_that_run
from grader.formats.suites.junit.timeouts import longest_timeout, timeout_in
from grader.formats.suites.report import Event, SuiteReport, Terms
from grader.formats.suites.source_text import cut
from grader.formats.suites.suite import Framework, Suite
from grader.model.run import Command, Prerequisite
from grader.text.encodings import readable
from grader.toolchains.diagnostics.crashes import Place, crash
from grader.toolchains.diagnostics.tracebacks import steady
from grader.toolchains.language import Language
from grader.toolchains.languages.java import classes_in, explain_exception, package_of

_USES_JUNIT = re.compile(r"\borg\.junit\.|\bjunit\.framework\.")
_TESTS_OF_JUNIT_5 = re.compile(
    r"@(?:ParameterizedTest|RepeatedTest|TestFactory|Nested)\b|jupiter\.api\.Test\b"
)
# The assertion's own message comes first in each.
_COMPARISONS = (
    re.compile(
        r"(?!\s*Multiple Failures)(?P<said>.*?)(?: ==> |,? )?"
        r"expected: ?<(?P<expected>.*)> but was: ?<(?P<actual>.*)>",
        re.DOTALL,
    ),
    re.compile(r"(?P<said>.*)\nExpected: (?:is )?(?P<expected>.*)\n +but: was (?P<actual>.*)", re.DOTALL),
    re.compile(r"(?P<said>\[.*?\])?.*", re.DOTALL),
)
_ARGUMENTS_ELSEWHERE = {"MethodSource", "FieldSource", "CsvFileSource", "ArgumentsSource"}
_IDENTITY = re.compile(r"(?<=[\w;])@[0-9a-f]{5,8}\b")  # of an object with no toString()


class JUnit(Framework):
    name, language, runtime = "JUnit", "java", "Java"
    usage = reason("junit.usage")
    suits = "a Java file that imports JUnit"
    startup_seconds = 4
    companions = (*BUILD_TOOLS, "src/test/resources/*", "lib*/*.jar")
    known_prerequisites = tuple(dict.fromkeys(each.from_the_system for each in libraries.LIBRARIES))
    if_no_tests = "Its class must have methods with @Test that are not switched off."
    if_files_lack = "List what the tests need under `files`, such as helper classes, resources and jars."
    signs_of_lacking_files = ("FileNotFoundException", "NoSuchFileException", "NoClassDefFoundError")

    def recognises(self, path: str, content: bytes) -> bool:
        return path.endswith(".java") and bool(_USES_JUNIT.search(code_of(content)))

    def discovers(self, path: str, content: bytes) -> bool:
        if not self.recognises(path, content):
            return False
        code = code_of(content)
        is_abstract = re.search(rf"\b(?:abstract\s+class|interface)\s+{re.escape(stem_of(path))}\b", code)
        return not is_abstract and bool(test_methods(code, "") or re.search(r"\bextends\s+\w*Test", code))

    def prepared(self, path: str, content: bytes, program: str) -> bytes:
        code = code_of(content)
        if libraries.has_tests_of_junit_4(code) and _TESTS_OF_JUNIT_5.search(code):
            raise mistake("file", f"{path} has tests of both JUnit 4 and 5. Give each kind a file of its own")
        return readable(content).encode()

    def prerequisites(self, suite: Suite) -> tuple[Prerequisite, ...]:
        return libraries.needed_from_the_system(suite)

    def written_tests(self, suite: Suite) -> tuple[str, ...]:
        return tests_that_run(code_of(suite.files[suite.path]), stem_of(suite.path))

    def with_written_terms(self, suite: Suite) -> Suite:
        """JUnit enforces the timeouts. All that we need is to give the run time for the longest."""
        code = code_of(suite.files[suite.path])
        terms = Terms(seconds=longest_timeout(code))
        methods = test_methods(code, stem_of(suite.path)) if terms.seconds else {}
        return replace(suite, terms=dict.fromkeys(methods, terms))

    def without(self, suite: Suite, tests: Collection[str]) -> Mapping[str, bytes] | None:
        text, hidden = readable(suite.files[suite.path]), set(map(_method, tests))
        methods = test_methods(masked(text), stem_of(suite.path))
        shown = {_method(test) for test in suite.names if test not in tests}
        # A hidden test's arguments must go with it, and those of a @MethodSource are written elsewhere.
        is_apart = hidden <= methods.keys() and hidden.isdisjoint(shown) and "@RunWith" not in text
        if not is_apart or any(methods[name].annotations & _ARGUMENTS_ELSEWHERE for name in hidden):
            return None
        return {**suite.files, suite.path: cut(text, (methods[name].span for name in hidden)).encode()}

    def builder(self, suite: Suite, language: Language) -> Language:
        sources = {path: each for path, each in suite.files.items() if path.endswith(".java")}
        return JavaWithTests.of(language, suite, sources)

    def command(self, suite: Suite, tests: tuple[str, ...], program: str, folder: str) -> Command:
        order = [*(f"class\t{name}\n" for name in _classes(suite)), *(f"test\t{name}\n" for name in tests)]
        data = {path: each for path, each in suite.files.items() if not path.endswith((".java", ".jar"))}
        return Command((), python=False, stdin="".join(order).encode(), files=data)

    def typed(self, suite: Suite, test: str = "") -> tuple[str, ...]:
        """The method is as near as Gradle and Maven come to one run, and the class as near as JUnit does."""
        *inner, method = _method(test).partition(" ")[0].split(".")
        main, *others = _classes(suite)
        other = next((each for each in others if inner and each.rpartition(".")[2] == inner[0]), None)
        owner, tool = "$".join([other or main, *inner[bool(other) :]]), build_tool(suite)
        if "gradle" in tool:
            return tool, "test", "--tests", f"{owner}.{method}".rstrip(".")
        if tool:
            return tool, "test", f"-Dtest={owner}#{method}".rstrip("#")
        resources = [each for each in RESOURCES if any(path.startswith(each) for path in suite.files)]
        java = ("java", "-ea", "-cp", os.pathsep.join([*jars_as_typed(suite), "out", *resources]))
        if libraries.runner_of(suite) is libraries.JUNIT_4:
            return *java, "org.junit.runner.JUnitCore", owner
        is_plain = method and re.search(rf"\b{re.escape(method)}\s*\(\s*\)", code_of(suite.files[suite.path]))
        selector = ("-m", f"{owner}#{method}") if is_plain else ("-c", owner)
        return *java, "org.junit.platform.console.ConsoleLauncher", *selector

    def report(self, run: Run) -> SuiteReport:
        return read_journal(run, "sha256")  # Java has no BLAKE2

    def explain(self, suite: Suite, event: Event, trial: Trial, who: Words) -> Failure:
        found = [replace(each, code=each.code.replace(GUARD, "")) for each in event.places]
        places, error = with_the_tests_lines(suite, found), _steady(event.traceback)
        if not error:
            return _failed(event, places)
        if error == "System.exit":
            return crash(reason("suite.exited", who=who, runtime=self.runtime), error, (), places)
        if places and not found[0].code:  # only the instructor's lines come without their code
            failure = explain_exception(error, places, reason("common.the-test"))
            return replace(failure, hint=reason("suite.define-what-it-uses"))
        failure = explain_exception(error, places, who)
        return replace(failure, cause="memory-limit") if failure.variety == "OutOfMemoryError" else failure

    def short_name(self, test: str) -> str:
        return re.sub(r"^([\w$]+\.)+", "", test)  # without its class


def _failed(event: Event, places: list[Place]) -> Failure:
    said = _steady(event.message)
    account = f"{_steady(event.account)}\n{said}"
    if seconds := timeout_in(said):
        failure = failed_test(reason("suite.timed-out", count=seconds), account, places)
        return replace(failure, cause="cpu-limit", variety="own")
    found = next(filter(None, (pattern.fullmatch(said) for pattern in _COMPARISONS))).groupdict("")
    expected = _steady(event.expected) or found.get("expected")
    actual = _steady(event.actual) or found.get("actual")
    if expected is None or actual is None:
        return failed_test(in_its_own_words(said), account, places)
    return failed_test(with_values(expected, actual, found["said"]), account, places)


def _classes(suite: Suite) -> list[str]:
    """The file's outermost ones with their package, the main one first."""
    code, stem = code_of(suite.files[suite.path]), stem_of(suite.path)
    names = sorted(classes_in(code), key=lambda name: name != stem) or [stem]
    return [f"{package_of(code)}.{name}".lstrip(".") for name in names]


def _method(test: str) -> str:
    return test.partition("[")[0]


def _steady(text: str) -> str:
    return _IDENTITY.sub("@…", steady(text))
