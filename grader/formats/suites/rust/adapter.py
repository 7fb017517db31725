"""Starting a Rust test program under our driver, and explaining a test's panic."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from grader.api import Failure, Reason, Trial, Words, reason
from grader.course.toml import mistake
from grader.formats.suites.assertions import failed_test, in_its_own_words, told_apart
from grader.formats.suites.compiled import with_the_tests_lines
from grader.formats.suites.drivers import sources_of
from grader.formats.suites.journal import DRIVERS_FOLDER, JOURNAL
from grader.formats.suites.report import Event
from grader.formats.suites.rust import guards
from grader.formats.suites.rust.builder import SENTRIES, TEST_PROGRAM, RustWithTests
from grader.formats.suites.rust.crates import CARGO, LOCK, MANIFEST, Crates
from grader.formats.suites.rust.items import items_of, masked, only_tests, tests_of, walk
from grader.formats.suites.rust.layout import TESTS_ENDING, CrateLayout, role_of
from grader.formats.suites.source_text import cut
from grader.formats.suites.suite import Framework, Suite
from grader.model.run import Command, Prerequisite
from grader.text import one_line
from grader.text.encodings import readable
from grader.toolchains.diagnostics.crashes import ENDLESS_RECURSION, RUN_IT, crash
from grader.toolchains.diagnostics.tracebacks import steady
from grader.toolchains.language import Language
from grader.toolchains.languages.rust import explain_panic

_DRIVER = f"{DRIVERS_FOLDER}/driver.py"
_A_TEST = re.compile(r"#\s*\[\s*test\s*\]")
# Before Rust 1.73 the message stood in quotes before the place. Now it comes after.
_PANIC = re.compile(
    r"panicked at (?:'(?P<old>.*?)', [^\n]+:\d+:\d+$|[^\n]+:\d+:\d+:\n(?P<new>.*?)(?=\nnote: |\nFAILED$|\Z))",
    re.DOTALL | re.MULTILINE,
)
_SIDES = (
    re.compile(
        r"assertion `left (?P<sign>.=) right` failed:? ?(?P<said>.*)"
        r"\n  left: (?P<left>.*)\n right: (?P<right>.*)",
        re.DOTALL,
    ),
    re.compile(
        r"assertion failed: `\(left (?P<sign>.=) right\)`"
        r"\n  left: `(?P<left>.*)`,\n right: `(?P<right>.*?)`(?:: (?P<said>.*))?",
        re.DOTALL,
    ),
)
_WRONG_PANIC = re.compile(
    r"panic message: `?(?P<actual>.*?)`?,?\n expected substring: `?(?P<expected>.*?)`?$", re.MULTILINE
)
_RETURNED_ERROR = re.compile(r"Error: (.*)")


class RustTest(Framework):
    name, language, runtime = "Rust's test runner", "rust", "the process"
    usage = ""
    suits = "a Rust file with #[test]"
    companions = (MANIFEST, LOCK)
    known_prerequisites = (CARGO,)
    may_be_in_the_program = True
    startup_seconds = 1
    if_no_tests = "It must have functions under #[test] that are not under #[ignore]."
    if_files_lack = "List what the tests need under `files`, such as Cargo.toml, modules and data."
    signs_of_lacking_files = ("NotFound",)

    def recognises(self, path: str, content: bytes) -> bool:
        return path.endswith(".rs") and bool(_A_TEST.search(masked(readable(content))))

    def prepared(self, path: str, content: bytes, program: str) -> bytes:
        """Of a file that students edit, only the tests are kept. The rest may be the solution."""
        text = readable(content)
        if role_of(path, program) != "inside":
            return text.encode()
        if astray := tests_of(text).keys() - tests_of(kept := only_tests(text)).keys():
            raise mistake(
                "file", f"{path}: {min(astray)} must be in a #[cfg(test)] module at the top of the file"
            )
        return kept.encode()

    def written_tests(self, suite: Suite) -> tuple[str, ...]:
        text = readable(suite.files[suite.path])
        tests = tests_of(text)
        code = (masked(readable(each)) for path, each in suite.files.items() if path.endswith(".rs"))
        marked = sum(len(_A_TEST.findall(each)) for each in code)
        attributes = (each for path in tests.values() for item in path for each in item.attributes)
        conditions = {each for each in attributes if each.startswith("cfg")}
        has_macros = any(path[-1].kind == "macro" for path in walk(items_of(text)))
        if marked > len(tests) or conditions - {"cfg(test)"} or has_macros:
            return ()
        return tuple(name for name, path in tests.items() if not path[-1].is_ignored)

    def without(self, suite: Suite, tests: Collection[str]) -> Mapping[str, bytes] | None:
        text = readable(suite.files[suite.path])
        written = tests_of(text)
        if not written.keys() >= set(tests):
            return None
        return {**suite.files, suite.path: cut(text, (written[name][-1].span for name in tests)).encode()}

    def prerequisites(self, suite: Suite) -> tuple[Prerequisite, ...]:
        return (CARGO,) if Crates(CrateLayout(suite).package).listed else ()

    def builder(self, suite: Suite, language: Language) -> Language:
        return RustWithTests.of(language, suite, CrateLayout(suite).files_for(language.program))

    def command(self, suite: Suite, tests: tuple[str, ...], program: str, folder: str) -> Command:
        order = {
            "program": TEST_PROGRAM,
            "journal": JOURNAL,
            "folder": folder,
            "module": CrateLayout(suite).prefix,
            "names": tests,
            "sentries": SENTRIES,
            "doubt": guards.DOUBT,
            "tests_ending": TESTS_ENDING,
        }
        data = {path: content for path, content in suite.files.items() if not path.endswith(".rs")}
        files = data | {_DRIVER: sources_of(__package__)["driver.py"]}
        return Command(("-I", "-S", _DRIVER), stdin=json.dumps(order).encode(), files=files)

    def typed(self, suite: Suite, test: str = "") -> tuple[str, ...]:
        layout = CrateLayout(suite)
        chosen = ("--exact", layout.prefix + test) if test else ()
        if not layout.is_cargos:
            return "./test", *chosen
        target = ("--test", layout.target) if layout.role == "crate" else ()
        return "cargo", "test", *target, *(("--", *chosen) if test else ())

    def explain(self, suite: Suite, event: Event, trial: Trial, who: Words) -> Failure:
        printed = guards.as_written(steady(event.traceback))
        found = [replace(each, code=guards.as_written(each.code)) for each in event.places]
        places, panic = with_the_tests_lines(suite, found), _PANIC.search(printed)
        said = (panic["old"] or panic["new"] or "") if panic else ""
        is_in_a_test = bool(found) and not found[0].code  # only the instructor's lines come without code
        if event.message and not (panic and event.message == "SIGABRT"):
            return self._ended(event.message, printed, who)
        if "note: test did not panic as expected" in printed:
            return Failure(reason("rust.no-panic"))
        if wrong := _WRONG_PANIC.search(printed):
            values = {name: one_line(value) for name, value in wrong.groupdict().items()}
            return failed_test(reason("rust.other-panic", **values), "", places)
        if is_in_a_test:
            return failed_test(_assertion(said), said, places)
        if not found and (returned := _RETURNED_ERROR.findall(printed)):
            return Failure(reason("rust.returned-error", error=one_line(returned[-1])))
        return explain_panic(said.splitlines(), places, who)

    def short_name(self, test: str) -> str:
        return re.sub(r"^tests?::", "", test)

    def _ended(self, how: str, printed: str, who: Words) -> Failure:
        """`how` is "exit", or the name of a signal."""
        if how == "exit":
            return Failure(reason("suite.exited", who=who, runtime=self.runtime), cause="crash")
        if "has overflowed its stack" in printed:
            return crash(
                reason("rust.out-of-stack", who=who), "stack-overflow", (), (), hint=ENDLESS_RECURSION
            )
        if "memory allocation of" in printed:
            return Failure(reason("rust.out-of-memory", who=who), cause="memory-limit")
        return crash(reason("ending.signal", who=who, name=how), how, (), (), hint=RUN_IT)


def _assertion(said: str) -> Reason:
    """Rust has no rule about which side is the expected one."""
    sides = next(filter(None, (pattern.fullmatch(said) for pattern in _SIDES)), None)
    if sides is None:
        return in_its_own_words(said)
    note = one_line(sides["said"] or "")
    if sides["sign"] == "!=":
        return reason("rust.equal", value=one_line(sides["left"]), message=note)
    left, right = told_apart(sides["left"], sides["right"])
    return reason("rust.not-equal", left=left, right=right, message=note)
