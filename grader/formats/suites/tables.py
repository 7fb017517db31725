"""From the `[[tests]]` tables of `assignment.toml` to test files, and back again for a kit."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.course.toml import Name, Words, mistake, within
from grader.formats.suites.frameworks import FRAMEWORKS
from grader.formats.suites.suite import Suite
from grader.model.run import MEGABYTE
from grader.toolchains.catalogue import LANGUAGES

LARGEST = 16 * MEGABYTE  # for one file

# Given a key and the name that it holds, the plain path and the file's content.
ReadFile = Callable[[str, str], tuple[str, bytes]]


@dataclass(frozen=True)
class TestsKeys:
    file: Name
    """The test file. It is put in the program's folder, at the path that it has in yours."""
    points: float | None = None
    """Shared equally among its tests. Unset, each test has one."""
    hidden: bool = False
    """Keeps the file out of the kit. Feedback says only "Hidden test 1" and how it failed."""
    files: Words = ()
    """What else the tests need, such as data or your `conftest.py`. Students get those of a visible file."""
    names: Words = ()
    """The tests to count, such as `["test_century", "Leap::test_zero"]`. Unset, the reference gives the
    list."""
    unguarded: Words = ()
    """Tests whose pass is always believed, and tools that a program may replace, such as `builtins.sorted`.
    Without `names`, those that the reference needs are added."""


def read_tests(
    tables: Sequence[TestsKeys], program: str, languages: Sequence[str], read: ReadFile
) -> tuple[Suite, ...]:
    """`languages` are those that the program may be in, and none if it has a `run` of its own."""
    tests: list[Suite] = []
    for number, keys in enumerate(tables, 1):
        with within(f"tests {number}: "):
            tests.append(_suite(keys, posixpath.basename(program), read))
            if any(earlier.path == tests[-1].path for earlier in tests[:-1]):
                raise mistake("file", f"{tests[-1].path} is already listed")
        if [language := tests[-1].framework.language] != list(languages):
            title = LANGUAGES[language].title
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
    """With the names of the tests, so that it needs no reference."""
    others = [path for path in tests.files if path != tests.path]
    names = {"names": tests.names, "unguarded": tests.unguarded}
    return {"file": tests.path, "points": tests.points, "files": others, **names}


def _suite(keys: TestsKeys, program: str, read: ReadFile) -> Suite:
    path, content = read("file", keys.file)
    framework = next((each for each in FRAMEWORKS if each.recognises(path, content)), None)
    if framework is None:
        raise mistake("file", f"{path} must be {', or '.join(each.suits for each in FRAMEWORKS)}")
    files = dict(read("files", name) for name in keys.files) | {path: content}
    if program in files:
        raise mistake("file" if path == program else "files", f"{program} is the student's program")
    names = tuple(dict.fromkeys(keys.names))
    return Suite(framework, path, files, program, keys.points, keys.hidden, names, tuple(keys.unguarded))
