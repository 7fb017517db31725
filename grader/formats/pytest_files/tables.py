"""From the `[[tests]]` tables of `assignment.toml` to test files, and back again for a kit."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.course.toml import Name, Words, mistake, within
from grader.formats.pytest_files.files import PytestFile
from grader.model.run import MEGABYTE

LARGEST = 16 * MEGABYTE  # for one file

# Given a key and the name that it holds, the plain path and the file's content.
ReadFile = Callable[[str, str], tuple[str, bytes]]


@dataclass(frozen=True)
class TestsKeys:
    file: Name
    points: float | None = None
    hidden: bool = False
    files: Words = ()
    names: Words = ()
    unguarded: Words = ()


def read_tests(tables: Sequence[TestsKeys], program: str, read: ReadFile) -> tuple[PytestFile, ...]:
    tests: list[PytestFile] = []
    for number, keys in enumerate(tables, 1):
        with within(f"tests {number}: "):
            tests.append(_test_file(keys, posixpath.basename(program), read))
            if any(earlier.path == tests[-1].path for earlier in tests[:-1]):
                raise mistake("file", f"{tests[-1].path} is already listed")
    hidden = {each.path for each in tests if each.hidden}
    for number, each in enumerate(tests, 1):
        if not each.hidden and (shown := hidden.intersection(each.files)):
            raise mistake(f"tests {number}: files", f"{min(shown)} is hidden, and students get these files")
    return tuple(tests)


def hidden_files(tests: Sequence[PytestFile]) -> set[str]:
    """Those that only hidden tests use."""
    visible = {path for each in tests if not each.hidden for path in each.files}
    return {path for each in tests for path in each.files} - visible


def as_table(tests: PytestFile) -> dict[str, object]:
    """With the names of the tests, so that it needs no reference."""
    others = [path for path in tests.files if path != tests.path]
    names = {"names": tests.names, "unguarded": tests.unguarded}
    return {"file": tests.path, "points": tests.points, "files": others, **names}


def _test_file(keys: TestsKeys, program: str, read: ReadFile) -> PytestFile:
    path, content = read("file", keys.file)
    if not path.endswith(".py"):
        raise mistake("file", f"{path} must be a Python file, ending in .py")
    files = dict(read("files", name) for name in keys.files) | {path: content}
    if program in files:
        raise mistake("file" if path == program else "files", f"{program} is the student's program")
    module = posixpath.splitext(program)[0]
    names = tuple(dict.fromkeys(keys.names))
    return PytestFile(path, files, module, keys.points, keys.hidden, names, tuple(keys.unguarded))
