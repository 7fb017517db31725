"""Running the tests that `grader.formats.suites.examples` took from the instructor's own program."""

from __future__ import annotations

import ast
import json
import math
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from importlib import util
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from . import REAL_BUILTINS

__builtins__ = REAL_BUILTINS

_GOT, _WANTED = "@got", "@wanted"  # no program can have variables of these names
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


class MismatchError(AssertionError):
    """`event` has the fields for the journal."""

    def __init__(self, **event: str) -> None:
        self.event = event


class InnerTestsPlugin:
    def __init__(self, file: Path, module: str) -> None:
        import doctest  # slow to import, and the guard must see it before the program does

        self.doctest, self.module_name, self.file = doctest, module, file.absolute()
        self.tests = json.loads(file.read_bytes())["tests"]
        file.write_bytes(b"")  # it holds the answers

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        is_ours = file_path == self.file
        return InnerTestsFile.from_parent(parent, path=file_path, plugin=self) if is_ours else None

    def load(self) -> None:
        """A notebook's cells are not run yet, since each test has its own place among them."""
        spec: Any = util.find_spec(self.module_name)
        self.module: ModuleType = util.module_from_spec(spec)
        vars(self.module)["__paused__"] = True
        sys.modules[self.module_name] = self.module
        spec.loader.exec_module(self.module)

    def run(self, test: dict[str, Any]) -> float | None:
        """Gives the share of its points, if the test says."""
        namespace = vars(self.module)
        if cells := namespace.get("__cells__"):
            cells.run(test["mark"], self._stand_ins(test))
        if test["kind"] == "cell":
            return _run_cell(test, namespace)
        (_run_functions if test["kind"] == "function" else self._run_examples)(test, namespace)
        return None

    def _stand_ins(self, current: dict[str, Any]) -> dict[str, Any]:
        """For the student's copies of the instructor's cells. Other tests only define what later ones use."""
        cells = [each for each in self.tests if each["kind"] in ("cell", "given")]

        def prepare(test: dict[str, Any], later: list[dict[str, Any]]) -> None:
            needed = {name for each in later for name in _names_needed(each["code"])}
            for statement in _statements(test) if test is not current else ():
                if test["kind"] == "given" or _defines(statement, needed):
                    with suppress(Exception):
                        _execute(statement, test, vars(self.module))

        return {each["mark"]: partial(prepare, each, cells[place + 1 :]) for place, each in enumerate(cells)}

    def _run_examples(self, test: dict[str, Any], namespace: dict[str, Any]) -> None:
        doctest = self.doctest
        examples = doctest.DocTestParser().get_doctest(test["code"], namespace, test["name"], None, None)
        try:
            doctest.DebugRunner(verbose=False).run(examples, compileflags=0, clear_globs=False)
        except doctest.DocTestFailure as failure:
            example, got = failure.example, failure.got
            account = _so_far(examples, example) + doctest.OutputChecker().output_difference(example, got, 0)
            raise MismatchError(
                message=example.source, expected=example.want, actual=got, account=account.rstrip()
            ) from None
        except doctest.UnexpectedException as failure:
            raise _noted(failure.exc_info[1], _so_far(examples, failure.example).rstrip()) from None


class InnerTestsFile(pytest.File):
    def __init__(self, *, plugin: InnerTestsPlugin, **more: Any) -> None:
        super().__init__(**more)
        self.plugin = plugin

    def collect(self) -> Iterator[pytest.Item]:
        self.plugin.load()
        for test in self.plugin.tests:
            if test["kind"] in ("cell", "doctest", "function"):
                yield InnerItem.from_parent(self, name=test["name"], run=partial(self.plugin.run, test))


class InnerItem(pytest.Item):
    def __init__(self, *, run: Any, **more: Any) -> None:
        super().__init__(**more)
        self._run, self.share = run, None

    def runtest(self) -> None:
        self.share = self._run()

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: object = None) -> str:
        return "\n".join(getattr(excinfo.value, "__notes__", ())) or excinfo.typename

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name


def _so_far(examples: Any, last: Any) -> str:
    """The examples up to this one, which it may depend on."""
    earlier = [each for each in examples.examples if each.lineno <= last.lineno]
    return "".join(">>> " + each.source.rstrip().replace("\n", "\n... ") + "\n" for each in earlier)


def _noted(error: BaseException, code: str) -> BaseException:
    vars(error)["__notes__"] = [code]
    return error


def _statements(test: dict[str, Any]) -> list[ast.stmt]:
    return ast.parse(str(test["code"]), f"<test {test['name']}>").body


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use)}


@cache
def _names_needed(code: str) -> set[str]:
    """Those that the code reads and does not set."""
    with suppress(SyntaxError):
        return _names(tree := ast.parse(code), ast.Load) - _names(tree, ast.Store)
    return set()


def _defines(statement: ast.stmt, needed: set[str]) -> bool:
    """A call may hang or change something, so it is made only for a name that a later test needs."""
    has_a_call = any(isinstance(node, ast.Call) for node in ast.walk(statement))
    is_wanted = not has_a_call or bool(needed & _names(statement, ast.Store))
    return isinstance(statement, _DEFINITIONS) or (isinstance(statement, ast.Assign) and is_wanted)


def _execute(statement: ast.stmt, test: dict[str, Any], namespace: dict[str, Any]) -> None:
    watching_compile = vars(sys.modules["builtins"])["compile"]  # see comparisons.py
    module = ast.fix_missing_locations(ast.Module([statement], []))
    exec(watching_compile(module, f"<test {test['name']}>", "exec"), namespace)


def _run_functions(test: dict[str, Any], namespace: dict[str, Any]) -> None:
    """As Otter does, where a parameter called `env` gets all the variables."""
    functions: list[Any] = []
    own = {"__builtins__": sys.modules["builtins"], "test_case": lambda *_, **__: functions.append}
    for statement in _statements(test):
        _execute(statement, test, own)
    for function in functions:
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        try:
            function(*(namespace if name == "env" else namespace.get(name) for name in names))
        except Exception as error:
            _, (_, number), *_ = traceback.walk_tb(error.__traceback__)
            line = test["code"].split("\n")[number - 1].strip()
            if isinstance(error, AssertionError):
                raise MismatchError(message=str(error) or line, account=line) from None
            raise _noted(error, line) from None


def _run_cell(test: dict[str, Any], namespace: dict[str, Any]) -> float | None:
    """As in nbgrader, a cell that ends with a number earns that many points."""
    statements, value = _statements(test), None
    for statement in statements:
        code, compared = ast.get_source_segment(test["code"], statement) or "", _keep_both_sides(statement)
        if statement is statements[-1] and isinstance(statement, ast.Expr) and test["code"][-1] != ";":
            statement.value = ast.NamedExpr(ast.Name(_GOT, ast.Store()), statement.value)
        try:
            _execute(statement, test, namespace)
            value = None if compared else namespace.get(_GOT)
        except AssertionError as error:
            if compared and _WANTED in namespace:
                expected, actual = repr(namespace[_WANTED]), repr(namespace[_GOT])
                account = f"{code}\n{error}".rstrip()
                raise MismatchError(
                    message=compared, expected=expected, actual=actual, account=account
                ) from None
            raise MismatchError(message=str(error) or code.partition("\n")[0], account=code) from None
        except BaseException as error:
            raise _noted(error, code) from None
        finally:
            namespace.pop(_GOT, None)
            namespace.pop(_WANTED, None)
    is_a_score = isinstance(value, (int, float)) and not isinstance(value, bool) and 0 <= value < math.inf
    return float(value or 0) / test["points"] if is_a_score and test["points"] else None


def _keep_both_sides(statement: ast.stmt) -> str:
    """Makes `assert got == wanted` store the two values. Gives the code of `got`, if it is such a one."""
    test = statement.test if isinstance(statement, ast.Assert) else None
    if not (isinstance(test, ast.Compare) and [type(each) for each in test.ops] == [ast.Eq]):
        return ""
    code = ast.unparse(test.left)
    test.left = ast.NamedExpr(ast.Name(_GOT, ast.Store()), test.left)
    test.comparators = [ast.NamedExpr(ast.Name(_WANTED, ast.Store()), test.comparators[0])]
    return code
