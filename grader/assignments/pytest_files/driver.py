"""Runs one test file in the sandbox, and writes a line of JSON as each test starts and ends.

It is copied there, so it imports nothing of the grader's and must work in Python 3.9. It starts in the
program's folder, and its arguments are the program's name and that folder's path in the repository.
"""

from __future__ import annotations

import ast
import contextlib
import json
import os
import random
import shutil
import sys
import traceback
from collections.abc import Generator, Iterable, Iterator
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any

import pytest

HERE = Path(__file__).resolve().parent
TOOLS = {"pytest", "_pytest", "pluggy", "unittest", "hypothesis", "conftest"}
# Python has these before it runs any program, so a student's file of the same name is never imported.
BUILT_IN = {*sys.builtin_module_names, "abc", "codecs", "encodings", "io", "os", "site", "stat"}
LONGEST_TEXT = 2000


class NamedFiles:
    """Finds these modules ahead of all others, even if the standard library has one of the same name."""

    def __init__(self, files: dict[str, Path]) -> None:
        self.files = files

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.files:
            return None
        file = os.path.abspath(self.files[name])
        return spec_from_file_location(name, file, loader=SourceFileLoader(name, file))


def students_modules(module: str, program: Path, instructors: set[str]) -> dict[str, Path]:
    """The program, and the modules beside it that it imports, however indirectly."""
    found, waiting = {module: program}, [program]
    while waiting:
        for name in set(imports_of(waiting.pop())) - {*found, *instructors, *TOOLS, *BUILT_IN}:
            for file in (Path(name, "__init__.py"), Path(f"{name}.py")):
                if file.is_file() and name not in found:
                    found[name] = file
                    waiting.append(file)
    return found


def imports_of(file: Path) -> Iterator[str]:
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):  # importing it will say what is wrong
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


def remove_students_setup(test_file: Path, given: Iterable[Path]) -> None:
    """What pytest would load on its way to the test file. This is a copy of the repository."""
    for folder in test_file.parents:
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
        # Beside the program, __init__.py is part of the student's work.
        for name in ("conftest.py", "__init__.py") if folder.parts else ("conftest.py",):
            if folder / name not in given and (folder / name).is_file():
                (folder / name).unlink()


def make_repeatable(uses_hypothesis: bool) -> None:
    random.seed(0)
    if uses_hypothesis:
        from hypothesis import HealthCheck, settings

        # No deadline or health check, since a mark must not depend on how busy the machine is.
        settings.register_profile(
            "grader",
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
            report_multiple_bugs=False,
        )
        settings.load_profile("grader")


def shortened(text: str) -> str:
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else f"{text[:half]}\n[...]\n{text[-half:]}"


class Plugin:
    def __init__(self, order: dict[str, Any], program: Path, repository: Path) -> None:
        self.test_file, self.wanted = Path(order["file"]), order["names"]
        given = [Path(file) for file in order["files"] if file.endswith(".py")]
        self.students = students_modules(order["module"], program, {file.stem for file in given})
        self.helpers = {
            file.stem: file
            for file in given
            if file.parent in (self.test_file.parent, Path())
            and file.stem not in (self.test_file.stem, "conftest")  # pytest loads these itself
        }
        self.repository = repository
        self.events = (HERE / "events").open("w", encoding="utf-8", errors="replace", buffering=1)
        self.error: BaseException | None = None
        self.verdict: dict[str, object] = {}

    def tell(self, **event: object) -> None:
        self.events.write(json.dumps(event, ensure_ascii=False) + "\n")

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        """Only now can the student's files be imported, and behind every library unless they are named."""
        for name in list(sys.modules):
            if name.partition(".")[0] in self.students:
                del sys.modules[name]
        sys.meta_path.insert(0, NamedFiles({**self.students, **self.helpers}))
        sys.path += [os.getcwd(), str(self.test_file.parent.absolute()), str(self.repository)]

    @pytest.hookimpl(wrapper=True, specname="pytest_load_initial_conftests")
    def pytest_watch_conftests(self) -> Generator[None, None, None]:
        try:
            yield
        except Exception as error:
            self.tell(state="unloaded", **self.described(error.__cause__ or error, ""))
            raise

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[object]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value
            cause = error.__cause__ if isinstance(error, pytest.Collector.CollectError) else None
            self.tell(state="unloaded", **self.described(cause or error, ""))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """`from program import *` brings in the student's own tests, which are left out."""
        found = {
            name_of(item.nodeid): item
            for item in items
            if getattr(getattr(item, "function", None), "__module__", None) not in self.students
        }
        items[:] = [found[name] for name in self.wanted or found if name in found]
        if items:
            self.tell(state="collected", names=[name_of(item.nodeid) for item in items])

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.verdict = {}
        self.tell(state="started", name=name_of(nodeid))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, object, object]:
        report = yield
        self.error = call.excinfo.value if call.excinfo else None
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Called for the set-up, each subtest, the test and the tear-down. The first failure stands."""
        if report.failed and self.verdict.get("state") != "failed":
            is_subtest = report.head_line != report.location[2]
            text = f"{report.head_line}\n" * is_subtest + report.longreprtext
            self.verdict = {"state": "failed", **self.described(self.error or AssertionError(text), text)}
        elif report.skipped and self.verdict.get("state") != "failed":
            self.verdict = {"state": "skipped"}
        elif report.when == "call" and not self.verdict:
            self.verdict = {"state": "passed"}

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        if self.verdict:
            self.tell(name=name_of(nodeid), **self.verdict)

    def described(self, error: BaseException, account: str) -> dict[str, str]:
        """A failed assertion in pytest's words, and any other error as Python would print it."""
        if isinstance(error, pytest.FixtureLookupError):
            return {"message": f"fixture {error.argname!r} not found"}
        if account and isinstance(error, (AssertionError, pytest.fail.Exception)):
            message = str(error).strip().partition("\n")[0]
            return {"message": message[:LONGEST_TEXT], "account": shortened(self.relative(account))}
        if isinstance(error, SyntaxError) and not error.filename:  # Python does not name a file in UTF-16
            unreadable = (file for file in self.students.values() if b"\0" in file.read_bytes())
            error.filename, error.lineno = os.path.abspath(next(unreadable, self.test_file)), 1
        whole = traceback.TracebackException.from_exception(error)
        own = [frame for frame in whole.stack if self.is_in_repository(frame.filename)]
        whole.stack[:] = own[:2] + own[2:][-6:]
        lines = [shortened(self.relative(line)) for line in whole.format(chain=False)]
        return {
            "traceback": "Traceback (most recent call last):\n" * (not own) + "".join(lines),
            "account": shortened("\n".join(getattr(error, "__notes__", ()))),  # Hypothesis's example
        }

    def is_in_repository(self, file: str) -> bool:
        return Path(file).is_relative_to(self.repository) and not Path(file).is_relative_to(HERE)

    def relative(self, text: str) -> str:
        return text.replace(f"{self.repository}{os.sep}", "")


def name_of(nodeid: str) -> str:
    return nodeid.partition("::")[2]


def main() -> None:
    order = json.loads((HERE / "order.json").read_bytes())
    folder, program = Path(sys.argv.pop()), Path(sys.argv.pop())
    repository = HERE.parents[len(folder.parts)]
    make_repeatable(order["hypothesis"])
    plugin = Plugin(order, program, repository)
    remove_students_setup(plugin.test_file, [program, *map(Path, order["files"])])
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    settings = ["-c", str(HERE / "pytest.ini"), "--rootdir=.", "--confcutdir=.", "-p", "no:cacheprovider"]
    manner = ["--import-mode=importlib", "--capture=no", "--tb=short", "--quiet", "--no-summary"]
    with contextlib.suppress(SystemExit):
        pytest.main([*settings, *manner, f"./{order['file']}"], [plugin])
    os._exit(0)  # a thread that the program left running would keep Python from ending


if __name__ == "__main__":
    main()
