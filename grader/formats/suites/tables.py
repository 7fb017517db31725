"""From the `[[tests]]` tables of `assignment.toml` to test files, and back again for a kit."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from grader.course.settings import Seconds, is_plain_path
from grader.course.toml import LARGEST_NUMBER, Name, Word, Words, checked_command, mistake, within
from grader.formats.suites.examples.adapter import cells_file, docstrings_file
from grader.formats.suites.examples.otter import is_question, question_tests
from grader.formats.suites.own_harness.adapter import TAP, OwnHarness
from grader.formats.suites.suite import Framework, Suite
from grader.formats.suites.terms import points_of, title_of
from grader.model.run import MEGABYTE
from grader.text.notebooks import ENDING, is_notebook
from grader.toolchains.catalogue import LANGUAGES

LARGEST = 16 * MEGABYTE  # for one file

# Given a key and the name that it holds, the plain path and the file's content.
ReadFile = Callable[[str, str], tuple[str, bytes]]
# Given a path from the home, that file's content in the reference and in the starter. Either may be empty.
OwnPrograms = Callable[[str], tuple[bytes, bytes]]

_Number = Annotated[int, Meta(ge=0)] | Annotated[float, Meta(ge=0, le=LARGEST_NUMBER)]
_Points = Annotated[
    _Number | dict[str, _Number], Meta(description="a number, at least 0, or a table with one for each test")
]
_Hidden = Annotated[bool | tuple[Word, ...], Meta(description="true, false or a list of tests' names")]
_Holder = Annotated[bool | Name, Meta(description="true, false or a file's path")]


@dataclass(frozen=True)
class TestsKeys:
    file: Name | None = None
    """The test file. It is put in the program's folder, at the path that it has in yours."""
    doctest: _Holder = False
    """In place of a file, [the examples in your docstrings](../set-work/python-tests.md#doctest): `true` for
    the program's, or another module's path."""
    notebook: _Holder = False
    """In place of a file, [tests in your notebook](../set-work/notebooks.md#tests-inside-the-notebook):
    `true` for the program's, or another notebook's path."""
    command: Words = ()
    """In place of a file, what starts [any other harness](../set-work/harnesses.md), as a list of words."""
    report: Name | None = None
    """What that command writes: `"tap"` on standard output, or the path of a JUnit XML file."""
    points: _Points | None = None
    """A number for its tests to share, or [a table by test](../set-work/test-files.md#points): `{test_zero =
    2}`. Otherwise a test has its own weight, or one point."""
    hidden: _Hidden = False
    """Keeps the file, or a list of its tests, out of the kit. Feedback says only "Hidden test 1" and how it
    failed."""
    files: Words = ()
    """What else the tests need, such as data or your `conftest.py`. Students get those of a visible file."""
    names: Words = ()
    """The tests to count, such as `["test_century", "Leap::test_zero"]`. Unset, the reference or the
    starter gives the list."""
    unguarded: Words = ()
    """Tests whose pass is always believed, and tools that a program may replace, such as `builtins.sorted`.
    Without `names`, those that the reference needs are added."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """By a test's full name, what reports call it. Those that begin as in `1.2)` are listed by number."""
    cpu_limit: Seconds | None = None
    """Seconds for one run of this file, as for a case."""
    flags: Words = ()
    """For [tests in C or C++](../set-work/c-tests.md#what-is-compiled), more words for the compiler, such as
    `["-DALL_TESTS"]`."""


def read_tests(
    tables: Sequence[TestsKeys], program: str, languages: Sequence[str], read: ReadFile, own: OwnPrograms
) -> tuple[Suite, ...]:
    """`program` is its path from its home. `languages` are those that it may be in, and none with a `run`."""
    tests: list[Suite] = []
    for number, keys in enumerate(tables, 1):
        with within(f"tests {number}: "):
            tests.append(_suite(keys, program, read, own))
            if any(earlier.path == tests[-1].path for earlier in tests[:-1]):
                raise mistake("file", f"{tests[-1].path} is already listed")
        framework = tests[-1].framework
        is_in_its_language = not framework.language or [framework.language] == list(languages)
        if not (is_in_its_language or framework.starts_the_program(tests[-1])):
            title = LANGUAGES[framework.language].title
            raise mistake("tests", f"they import the program, so it must be in {title} and have no `run`")
    hidden = {each.path for each in tests if each.hidden}
    for number, each in enumerate(tests, 1):
        if not each.hidden and (shown := hidden.intersection(each.files)):
            raise mistake(f"tests {number}: files", f"{min(shown)} is hidden, and students get these files")
    return tuple(tests)


def hidden_files(tests: Sequence[Suite]) -> set[str]:
    """Those that only hidden tests use."""
    visible = {path for each in tests if not each.hidden for path in each.files}
    return {path for each in tests for path in each.files} - visible


def as_table(tests: Suite) -> dict[str, object]:
    """With the names and the terms of the tests, so that it needs no reference."""
    others = [path for path in tests.files if path != tests.path]
    names = {"names": tests.names, "unguarded": tests.unguarded}
    titles = {test: title for test in tests.names if (title := title_of(tests, test))}
    terms = {"points": points_of(tests), "titles": titles, "cpu_limit": tests.cpu_limit}
    own = tests.framework
    start = (
        {"command": own.argv, "report": own.written_to}
        if isinstance(own, OwnHarness)
        else {"file": tests.path}
    )
    return {**start, "files": others, "flags": tests.flags, **names, **terms}


def _inner_tests(
    keys: TestsKeys, program: str, questions: Mapping[str, bytes], own: OwnPrograms
) -> tuple[str, bytes]:
    key, given, ending = (
        ("doctest", keys.doctest, ".py") if keys.doctest else ("notebook", keys.notebook, ENDING)
    )
    subject = given if isinstance(given, str) else program
    if subject != program and not (is_plain_path(subject) and subject.endswith(ending)):
        raise mistake(key, f"must be true, or the relative path of a {ending} file")
    if is_notebook(subject) and not is_notebook(program):
        raise mistake(key, "may name a notebook only if `program` is one too")
    tests = [test for path in questions for test in question_tests(path, questions[path])]
    return (docstrings_file if keys.doctest else cells_file)(subject, *own(subject), tests)


def _framework_of(path: str, content: bytes) -> Framework:
    from grader.formats.suites.frameworks import FRAMEWORKS  # slow to import

    framework = next((each for each in FRAMEWORKS if each.recognises(path, content)), None)
    if framework is None:
        known = "; ".join(dict.fromkeys(each.suits for each in FRAMEWORKS))
        raise mistake("file", f"{path} is for no test framework that the grader knows. It can be: {known}")
    return framework


def _own_harness(keys: TestsKeys) -> Framework:
    if not (keys.command and keys.report):
        raise mistake("report", f'goes with `command`, and is "{TAP}" or the path of a JUnit XML file')
    report = keys.report.removeprefix("./")
    if report != TAP and not (is_plain_path(report) and report.endswith(".xml") and "*" not in report):
        raise mistake("report", f'must be "{TAP}", or the relative path of one .xml file, not {report!r}')
    return OwnHarness(checked_command("command", keys.command), report)


def _suite(keys: TestsKeys, program: str, read: ReadFile, own: OwnPrograms) -> Suite:
    if [bool(keys.file), bool(keys.doctest), bool(keys.notebook), bool(keys.command)].count(True) != 1:
        raise mistake("file", "give exactly one of `file`, `doctest`, `notebook` and `command`")
    files = dict(read("files", name) for name in keys.files)
    if keys.command or keys.report:
        framework, path, itself = _own_harness(keys), shlex.join(keys.command), {}
    else:
        if keys.file:
            path, content = read("file", keys.file)
        else:  # Otter's questions become tests, so that students never get the hidden cases among them
            questions = {path: files.pop(path) for path in list(files) if is_question(path, files[path])}
            path, content = _inner_tests(keys, program, questions, own)
        framework = _framework_of(path, content)
        itself = {path: framework.prepared(path, content, program)}
    if keys.flags and not framework.takes_flags:
        raise mistake("flags", f"they are for tests in C or C++, and {path} is for {framework.name}")
    files |= itself
    if program in files and not (path == program and framework.may_be_in_the_program):
        raise mistake("file" if path == program else "files", f"{program} is the student's program")
    suite = Suite(
        framework,
        path,
        files,
        program,
        points=keys.points,
        hidden=keys.hidden is True,
        names=tuple(dict.fromkeys(keys.names)),
        unguarded=keys.unguarded,
        hidden_names=() if isinstance(keys.hidden, bool) else keys.hidden,
        titles=keys.titles,
        cpu_limit=keys.cpu_limit,
        flags=keys.flags,
    )
    return framework.with_written_terms(suite)
