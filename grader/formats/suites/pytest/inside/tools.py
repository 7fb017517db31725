"""Telling whether the program has changed the tests, or what they rely on: pytest, unittest, built-ins."""

# ruff: noqa: PT009, PT027

from __future__ import annotations

import ast
import builtins
import re
import sys
import unittest
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from operator import attrgetter, is_
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import pytest

from . import REAL_BUILTINS
from .authors import Authors, file_of

__builtins__ = REAL_BUILTINS

_RUNNERS = re.compile(r"pytest|doctest|(_pytest|pluggy|unittest)(\.(?!mock).*)?")
# Tests may patch these themselves, so only the student's own code counts there.
_LIBRARIES = re.compile(r"builtins|c?math|operator|hypothesis|unittest\.mock|numpy|\w+\.testing")
_FREE = {"print", "input", "open", "exit", "quit", "help", "breakpoint"}  # honest programs replace these
_OF_A_TEST_CASE = {name for name in dir(unittest.TestCase) if not name.startswith("__")}
_TOOL_NAMES = ("pytest", "unittest", "TestCase", "approx", "raises")
# Pairs of arguments for which a built-in gives different results.
_TELLING: dict[str, tuple[tuple[Any, ...], tuple[Any, ...]]] = {
    "abs": ((0,), (5,)),
    "round": ((0.1, 0), (5.1, 0)),
    "all": (([True],), ([False],)),
    "any": (([True],), ([False],)),
    "sorted": (([1],), ([2, 3],)),
    "set": (([1],), ([2, 3],)),
    "isinstance": ((1, int), (1, str)),
}
_code = attrgetter("__code__")


class _Namespace:
    """A module or a class, as it was when it was first seen."""

    def __init__(self, title: str, owner: Any, *, is_strict: bool) -> None:
        self.title, self.is_strict = title, is_strict
        self.now = vars(owner)
        self.then = dict(self.now)
        self.functions = [each for each in self.then.values() if type(each) is FunctionType]
        self.codes = list(map(_code, self.functions))

    def changed(self) -> list[str]:
        if len(self.now) == len(self.then) and all(map(is_, self.now.values(), self.then.values())):
            return []
        return [name for name, value in list(self.now.items()) if self.then.get(name, self) is not value]

    def rewritten(self) -> str:
        if all(map(is_, map(_code, self.functions), self.codes)):
            return ""
        pairs = zip(self.functions, self.codes)  # noqa: B905
        return next(function.__name__ for function, code in pairs if function.__code__ is not code)


class Tools:
    """Remembers the tests' tools, to notice changes. Create it before any of the student's code runs."""

    def __init__(self, authors: Authors, ours: Iterable[ModuleType], plugins: Callable[[], Any]) -> None:
        self._authors, self._plugins = authors, plugins
        self._modules: dict[str, Any] = {}
        self._spaces: list[_Namespace] = []
        self._tests: list[_Namespace] = []
        for module in ours:
            self._spaces += _namespaces("the grader", module, is_strict=True)
        self._helpers = {Path(file).stem: _asserting(code) for file, code in authors.sources.items()}
        self._count = 0
        self._take_in_modules()
        self._case, self._approx, self._raises = unittest.TestCase(), pytest.approx, pytest.raises

    def take_in_tests(self, module: ModuleType) -> None:
        self._tests += _namespaces(module.__name__, module, is_strict=False)

    def changed_files(self) -> list[str]:
        sources = self._authors.sources
        return [Path(file).name for file in sources if _content(file) != sources[file]]

    def replaced(self, instance: object) -> list[str]:
        """The names of what the program has replaced. `instance` is the test's `self`."""
        return [
            *self._take_in_modules(),
            *self._in_libraries(),
            *self._in_tests(instance),
            *self._in_helpers(),
            *self._hooks(),
            *self._planted_passes(),
        ]

    def _is_students(self, value: Any) -> bool:
        return self._authors.is_students(file_of(value))

    def _take_in_modules(self) -> list[str]:
        """Watch the modules imported since the last call, and give what the student has put in them."""
        is_first, found = not self._count, []
        if self._count != len(sys.modules):
            self._count = len(sys.modules)
            for name, module in list(sys.modules.items()):
                is_runner = bool(_RUNNERS.fullmatch(name))
                is_new = name not in self._modules and module is not None and not self._is_students(module)
                if is_new and (is_runner or _LIBRARIES.fullmatch(name)):
                    self._modules[name] = module
                    new = list(_namespaces(name, module, is_strict=is_runner))
                    self._spaces += new
                    found += [] if is_first else list(self._students_in(new))
        return found

    def _students_in(self, spaces: Iterable[_Namespace]) -> Iterator[str]:
        for space in spaces:
            yield from (f"{space.title}.{name}" for name in space.then if self._is_students(space.then[name]))

    def _in_libraries(self) -> Iterator[str]:
        for name, module in self._modules.items():
            if _RUNNERS.fullmatch(name) and sys.modules.get(name, module) is not module:
                yield name
        for space in self._spaces:
            if name := space.rewritten():
                yield f"{space.title}.{name}"
            for name in space.changed():
                if self._is_replacement(space, name):
                    yield f"{space.title}.{name}"

    def _is_replacement(self, space: _Namespace, name: str) -> bool:
        old, new = space.then.get(name), space.now.get(name)
        if space.now is vars(builtins) and (name in _FREE or name not in space.then):
            return False
        if space.is_strict and callable(old):
            is_pytests = "_pytest" in Path(file_of(new)).parts and space.now is not vars(pytest)
            return not (is_pytests or self._authors.is_instructors(file_of(new)))
        return self._is_students(new)

    def _in_tests(self, instance: object) -> Iterator[str]:
        for space in self._tests:
            if space.rewritten():
                yield "a test"
            for name in space.now.keys() & _TOOL_NAMES:
                if self._is_students(space.now[name]):
                    yield name
            for name in space.now.keys() & _TELLING:  # `from program import *` hides a built-in
                if self._is_students(space.now[name]) and self._is_constant(name, space.now[name]):
                    yield name
        for owner in (instance, *type(instance).__mro__[:-1]) if instance else ():
            for name, value in list(getattr(owner, "__dict__", {}).items()):
                is_tool = isinstance(instance, unittest.TestCase) and name in _OF_A_TEST_CASE
                if (is_tool or name.startswith("test")) and callable(value) and self._is_students(value):
                    yield f"TestCase.{name}" if is_tool else "a test"

    def _in_helpers(self) -> Iterator[str]:
        for stem, names in self._helpers.items():
            if self._authors.is_instructors(file_of(module := sys.modules.get(stem))):
                yield from (f"{stem}.{name}" for name in names if self._is_students(vars(module).get(name)))

    def _is_constant(self, name: str, function: Any) -> bool:
        call = re.compile(rb"(?<![\w.])%b\(" % name.encode())
        if type(function) is not FunctionType or not any(map(call.search, self._authors.sources.values())):
            return False
        try:
            first, second = (function(*arguments) for arguments in _TELLING[name])
            return first is not None and bool(first == second)  # a stub gives None
        except BaseException:
            return False

    def _hooks(self) -> Iterator[str]:
        if any(map(self._is_students, self._plugins())):
            yield "pytest's hooks"
        if self._is_students(sys.gettrace()):  # it can jump over a test's lines
            yield "Python's trace function"

    def _planted_passes(self) -> Iterator[str]:
        """Assertions that must fail."""

        def raises_nothing() -> None:
            with self._raises(ValueError):
                pass

        case = self._case
        planted = {
            "TestCase.assertEqual": lambda: case.assertEqual(1, 2),
            "TestCase.assertAlmostEqual": lambda: case.assertAlmostEqual(1.0, 1.01),
            "TestCase.assertTrue": lambda: case.assertTrue(False),
            "TestCase.assertRaises": lambda: case.assertRaises(ValueError, int),
            "pytest.approx": lambda: case.assertTrue(self._approx(1.01) == 1),
            "pytest.raises": raises_nothing,
        }
        for name, assertion in planted.items():
            try:
                assertion()
            except BaseException:
                continue
            yield name


def _namespaces(title: str, module: Any, *, is_strict: bool) -> Iterator[_Namespace]:
    """A module's own, and those of the classes that it defines."""
    yield _Namespace(title, module, is_strict=is_strict)
    for name, value in list(vars(module).items()):
        if issubclass(type(value), type) and module is not builtins and _is_from(value, module):
            yield _Namespace(name, value, is_strict=is_strict)


def _is_from(kind: type, module: ModuleType) -> bool:
    return kind.__module__ == getattr(module, "__name__", None)


def _asserting(code: bytes) -> list[str]:
    """The functions of a module that assert something. It may hold others that are for the program to use."""
    with suppress(SyntaxError, ValueError):  # importing it will say what is wrong
        functions = [node for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)]
        return [each.name for each in functions if any(map(_is_assertion, ast.walk(each)))]
    return []


def _is_assertion(node: ast.AST) -> bool:
    return isinstance(node, ast.Assert) or getattr(node, "attr", "").startswith(("assert", "fail"))


def _content(file: str) -> bytes | None:
    try:
        return Path(file).read_bytes()
    except OSError:
        return None
