"""A question of Otter's or OK's, from a notebook's metadata or a file such as tests/q1.py. Nothing is run."""

import ast
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from grader.errors import InputError
from grader.formats.suites.examples.inner_test import InnerTest, as_points, has_examples

_QUESTION = re.compile(rb"""(?ms)^test *= *\{.*['"]suites['"]|^from otter\.test_files import .*^@test_case""")
_SETTINGS = ("OK_FORMAT", "name", "points", "all_or_nothing", "test")


def is_question(path: str, content: bytes) -> bool:
    return path.endswith(".py") and bool(_QUESTION.search(content.removeprefix(b"\xef\xbb\xbf")))


def question_tests(path: str, question: Mapping[str, Any] | str | bytes) -> list[InnerTest]:
    """A test for each case, unless the question is all or nothing. It is a table, or Python."""
    try:
        if isinstance(question, Mapping):
            return _of_examples(question)
        statements = ast.parse(question).body
        settings = {name: _value(each) for each in statements if (name := _setting(each))}
        if "test" in settings:
            return _of_examples(settings["test"])
        return _of_functions(settings, [each for each in statements if not _is_for_otter(each)])
    except (AttributeError, KeyError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(f"{path}: its tests are not as Otter or OK writes them ({error!r}).") from None


def _of_examples(question: Mapping[str, Any]) -> list[InnerTest]:
    name = str(question["name"])
    suites = [suite for suite in question["suites"] if suite.get("scored", True)]
    cases = [(suite, case) for suite in suites for case in suite["cases"]]
    points = _shares(question.get("points"), [case.get("points") for _, case in cases])
    # OK's other suites are quizzes or another language, and a locked case holds only its answer's digest.
    if any(suite.get("type", "doctest") != "doctest" or case.get("locked") for suite, case in cases):
        return [InnerTest(name, "by hand", "", sum(points))]
    tests = [
        InnerTest(f"{name}[{number}]", "doctest", _code(suite, case), share, _is_hidden(case), name)
        for number, ((suite, case), share) in enumerate(zip(cases, points, strict=True), 1)
    ]
    tests = [test for test in tests if has_examples(name, test.code)]
    return _as_one(tests) if question.get("all_or_nothing") else tests


def _code(suite: Mapping[str, Any], case: Mapping[str, Any]) -> str:
    parts = (suite.get("setup"), case["code"], suite.get("teardown"))
    return "\n\n".join(map(textwrap.dedent, filter(None, parts)))


def _is_hidden(case: Mapping[str, Any]) -> bool:
    return bool(case.get("hidden", True))


def _of_functions(settings: Mapping[str, Any], statements: Sequence[ast.stmt]) -> list[InnerTest]:
    name = str(settings["name"])
    shared = "\n".join(ast.unparse(each) for each in statements if _options(each) is None)
    cases = [(each, options) for each in statements if (options := _options(each)) is not None]
    points = _shares(settings.get("points"), [options.get("points") for _, options in cases])
    tests = []
    for number, ((function, options), share) in enumerate(zip(cases, points, strict=True), 1):
        code = f"{shared}\n{ast.unparse(function)}".lstrip()
        tests.append(
            InnerTest(f"{name}[{number}]", "function", code, share, bool(options.get("hidden")), name)
        )
    return _as_one(tests) if settings.get("all_or_nothing") else tests


def _as_one(tests: Sequence[InnerTest]) -> list[InnerTest]:
    code, points = "\n\n".join(test.code for test in tests), sum(test.points or 0 for test in tests)
    hidden = any(test.hidden for test in tests)
    return [replace(each, name=each.mark, code=code, points=points, hidden=hidden) for each in tests[:1]]


def _shares(total: Any, own: Sequence[Any]) -> list[float]:
    """The cases without points share what the others leave of the question's, which by default is 1."""
    if isinstance(total, list):
        return list(map(as_points, total))
    given = sum(as_points(each) for each in own if each is not None)
    left = (given or 1) - given if total is None else as_points(round(total - given, 9))
    return [left / own.count(None) if each is None else each for each in own]


def _setting(statement: ast.stmt) -> str:
    name = ast.unparse(statement.targets[0]) if isinstance(statement, ast.Assign) else ""
    return name if name in _SETTINGS else ""


def _value(assignment: Any) -> Any:
    return ast.literal_eval(assignment.value)


def _is_for_otter(statement: ast.stmt) -> bool:
    return bool(_setting(statement)) or ast.unparse(statement).startswith("from otter")


def _options(statement: ast.stmt) -> dict[Any, Any] | None:
    """What its `@test_case` is given. None if it has none."""
    for each in getattr(statement, "decorator_list", ()):
        if isinstance(each, ast.Call) and ast.unparse(each.func) == "test_case":
            given = dict(zip(("name", "points", "hidden"), each.args, strict=False))
            given |= {str(keyword.arg): keyword.value for keyword in each.keywords}
            return {key: ast.literal_eval(value) for key, value in given.items()}
    return None
