"""Runs one test file, and tells the journal as each test starts and ends.

It starts in the program's folder, and its arguments are the program's name and that folder's path in the
repository.
"""

from __future__ import annotations

import contextlib
import gc
import json
import os
import random
import sys
import traceback
from collections.abc import Generator
from functools import partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

import pytest

from . import REAL_BUILTINS
from .authors import Authors
from .examples import InnerTestsPlugin, MismatchError
from .gradescope import SCORE, Scores, terms_of
from .guard import Guard
from .journal import Journal
from .modules import (
    NamedFiles,
    StudentsLoader,
    import_roots,
    module_for,
    remove_students_setup,
    students_modules,
)
from .notebooks import first_cause, with_lenient_imports
from .parameters import ShortNames, lasting_name
from .timeouts import Watch, decorated_seconds, marked_seconds

__builtins__ = REAL_BUILTINS

HERE = Path(__file__).resolve().parents[1]
LONGEST_TEXT = 2000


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
        program = module_for(self.test_file, program)
        self.students = students_modules(order["module"], program, {file.stem for file in given})
        self.helpers = {
            file.stem: file
            for file in given
            if file.parent in (self.test_file.parent, Path())
            and file.stem not in (self.test_file.stem, "conftest")  # pytest loads these itself
        }
        self.repository, self.roots = repository, import_roots(self.test_file, program)
        self.module = order["module"]
        prepare = partial(with_lenient_imports, self.module) if order["notebook"] else lambda tree: tree
        self.guard = Guard(Authors(repository, HERE, given), order["unguarded"], prepare)
        self.tell = Journal(HERE / "events").tell
        self.error: BaseException | None = None
        self.verdict: dict[str, Any] = {}
        self.items: dict[str, pytest.Item] = {}  # by name
        self.watch: Watch | None = None
        self.scores = Scores()
        self.is_gradescopes = order["gradescope"]

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> None:
        """Only now can the student's files be imported, and behind every library unless they are named."""
        if self.is_gradescopes:
            self.scores.install(Path.cwd())
        self.guard.start(early_config.pluginmanager)
        gc.freeze()  # the collector was off until now, as pytest makes no garbage while it starts
        gc.enable()
        for name in list(sys.modules):
            if name.partition(".")[0] in self.students:
                del sys.modules[name]
        sys.meta_path[:0] = [
            NamedFiles(self.helpers, SourceFileLoader),
            NamedFiles(self.students, StudentsLoader),
        ]
        sys.path += [*self.roots, str(self.repository)]

    @pytest.hookimpl(wrapper=True, specname="pytest_load_initial_conftests")
    def pytest_watch_conftests(self) -> Generator[None, None, None]:
        try:
            yield
        except Exception as error:
            self.tell("unloaded", **self.described(error.__cause__ or error, ""))
            raise

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[object]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value
            cause = error.__cause__ if isinstance(error, pytest.Collector.CollectError) else None
            self.tell("unloaded", **self.described(cause or error, ""))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """`from program import *` brings in the student's own tests, which are left out."""
        found = {
            name_of(item.nodeid): item
            for item in items
            if getattr(function_of(item), "__module__", None) not in self.students
        }
        items[:] = [found[name] for name in self.wanted or found if name in found]
        if items:
            self.guard.collected(items[0])
            self.items = {name_of(item.nodeid): item for item in items}
            lasting = list(map(lasting_name, self.items, items))
            terms = [] if self.wanted else list(map(self.terms, items))
            self.tell("collected", names=list(self.items), lasting=lasting, terms=terms)

    def terms(self, item: pytest.Item) -> dict[str, Any]:
        test = function_of(item)
        seconds = marked_seconds(item) or decorated_seconds(test)
        return {"seconds": seconds, **(terms_of(test) if self.is_gradescopes else {})}

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        name, self.verdict = name_of(nodeid), {}
        self.guard.begin(name)
        self.scores.begin()
        self.tell("started", name)
        seconds = marked_seconds(self.items[name])
        self.watch = (
            Watch(seconds, partial(self.tell, "timed-out", name, seconds=seconds)) if seconds else None
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Item) -> None:
        """pytest puts the test's name in the environment, and the arguments in it may hold the answer."""
        os.environ["PYTEST_CURRENT_TEST"] = f"{pyfuncitem.nodeid.partition('[')[0]} (call)"

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, object, object]:
        if call.when == "call":
            self.guard.instance = getattr(item, "instance", None)
        report = yield
        self.error = call.excinfo.value if call.excinfo else None
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Called for the set-up, each subtest, the test and the tear-down. The first failure stands."""
        if self.verdict.get("state") in ("failed", "xfailed"):
            return
        is_called_off = isinstance(self.error, (pytest.skip.Exception, pytest.xfail.Exception))
        is_expected = report.skipped and hasattr(report, "wasxfail") and not is_called_off
        if report.failed or is_expected:
            is_subtest = report.head_line != report.location[2]
            text = f"{report.head_line}\n" * is_subtest + report.longreprtext
            described = self.described(self.error or AssertionError(text), text)
            self.verdict = {"state": "xfailed" if is_expected else "failed", **described}
        elif report.skipped:
            self.verdict = {"state": "skipped", **self.why_skipped()}
        elif report.when == "call" and not self.verdict:
            self.verdict = {"state": "passed"}

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        if self.watch:
            self.watch.stop()
        if not self.verdict:
            return
        name, verdict, planted = name_of(nodeid), self.verdict, False
        if (share := getattr(self.items[name], "share", None)) is not None:
            verdict["share"] = share
        if self.is_gradescopes:
            test = function_of(self.items[name])
            verdict, planted = self.scores.applied(test, verdict), self.scores.is_planted(test)
        if verdict["state"] == "passed" or verdict.get("share"):
            verdict.update(self.guard.doubt([SCORE] * planted))
        self.tell(name=name, **verdict)

    def why_skipped(self) -> dict[str, Any]:
        """The reason that was given, and whether the student's own code called the test off."""
        error = self.error
        if error is not None and error.__traceback__ is None:
            error = error.__context__
        frames = traceback.walk_tb(error.__traceback__) if error else ()
        files = [frame.f_code.co_filename for frame, _ in frames]
        by_program = any(map(self.guard.authors.is_students, files))
        return {"message": str(self.error or "")[:LONGEST_TEXT], "by_program": by_program}

    def described(self, error: BaseException, account: str) -> dict[str, str]:
        """A failed assertion in pytest's words, and any other error as Python would print it."""
        error = first_cause(self.module, error)
        if isinstance(error, MismatchError):
            return {field: shortened(self.relative(text)) for field, text in error.event.items()}
        if isinstance(error, pytest.FixtureLookupError):
            return {"message": f"fixture {error.argname!r} not found"}
        if account and isinstance(error, (AssertionError, pytest.fail.Exception)):
            message = str(error).strip().partition("\n")[0]
            return {"message": message[:LONGEST_TEXT], "account": shortened(self.relative(account))}
        if type(error) is ValueError and str(error).endswith("contain null bytes"):  # before Python 3.11.4
            error = SyntaxError(str(error))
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


def function_of(item: pytest.Item) -> Any:
    return getattr(item, "function", None)


def name_of(nodeid: str) -> str:
    return nodeid.partition("::")[2]


def main() -> None:
    order = json.loads((HERE / "order.json").read_bytes())
    (HERE / "order.json").unlink()  # the names of parametrised tests may hold their answers
    folder, program = Path(sys.argv.pop()), Path(sys.argv.pop())
    repository = HERE.parents[len(folder.parts)]
    make_repeatable(order["hypothesis"])
    plugin = Plugin(order, program, repository)
    remove_students_setup(plugin.test_file, [program, *map(Path, order["files"])], repository)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    settings = ["-c", str(HERE / "pytest.ini"), "--rootdir=.", "--confcutdir=.", "-p", "no:cacheprovider"]
    manner = ["--import-mode=importlib", "--capture=no", "--tb=short", "--quiet", "--no-summary"]
    plugins = [plugin, ShortNames()]
    if plugin.test_file.suffix == ".json":
        plugins.append(InnerTestsPlugin(plugin.test_file, plugin.module))
    with contextlib.suppress(SystemExit):
        pytest.main([*settings, *manner, f"./{order['file']}"], plugins)
    os._exit(0)  # a thread that the program left running would keep Python from ending
