"""Seeing the values that the instructor's code compares.

Their files are changed as they are compiled: `a == b` becomes a call that looks at both and then compares
them. pytest has rewritten the assertions by then, so its messages and the line numbers stay as they are.
"""

from __future__ import annotations

import ast
import builtins
import operator
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import lru_cache
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from . import REAL_BUILTINS
from .authors import Authors
from .wildcards import EQUAL, MEMBER, NEAR, ORDER, PLAIN, Wildcards

__builtins__ = REAL_BUILTINS

_WATCH = "@watch"  # among the built-ins; no program can have a variable of this name
_OPERATORS: dict[str, tuple[str, Callable[[Any, Any], Any]]] = {
    "Eq": (EQUAL, operator.eq),
    "NotEq": (EQUAL, operator.ne),
    "Lt": (ORDER, operator.lt),
    "LtE": (ORDER, operator.le),
    "Gt": (ORDER, operator.gt),
    "GtE": (ORDER, operator.ge),
    "In": (MEMBER, lambda item, container: item in container),
    "NotIn": (MEMBER, lambda item, container: item not in container),
    "Sub": (NEAR, operator.sub),
}
# Functions of unittest, numpy.testing and the like that compare their first two arguments.
_FUNCTIONS = {
    NEAR: re.compile(r"assert.*(almost|approx|close).*|isclose|allclose", re.IGNORECASE),
    ORDER: re.compile(r"assert.*(less|greater).*|[lg][te]", re.IGNORECASE),
    MEMBER: re.compile(r"assert_?(not)?_?in", re.IGNORECASE),
    EQUAL: re.compile(r"assert.*equal.*|array_equal|eq|ne", re.IGNORECASE),
}


@lru_cache(maxsize=1024)
def how_it_compares(function_name: str) -> str:
    return next((how for how, pattern in _FUNCTIONS.items() if pattern.fullmatch(function_name)), "")


class Comparisons:
    """Watches the tests' comparisons. `doubt` keeps the first suspect one since it was last cleared."""

    def __init__(self, authors: Authors, prepare: Callable[[ast.AST], ast.AST]) -> None:
        """`prepare` is any other change that the instructor's code needs."""
        self.doubt, self.is_on = "", True
        self.wildcards = Wildcards(authors)
        self._authors, self._prepare = authors, prepare
        for name, (how, compare) in _OPERATORS.items():
            setattr(self, name, self._operator(how, compare))

    def install(self) -> None:
        setattr(builtins, _WATCH, self)
        builtins.compile = self._compile

    def _compile(
        self, source: Any, filename: Any, mode: str, flags: int = 0, *more: Any, **options: Any
    ) -> Any:
        if mode in ("exec", "single") and not flags and self._authors.is_instructors(str(filename)):
            tree = source if isinstance(source, ast.AST) else ast.parse(source, filename, mode)
            text = self._authors.sources.get(str(filename)) or ast.unparse(tree).encode()
            source = _Rewriter(text).visit(self._prepare(tree))
        # Without `dont_inherit`, all code would be compiled with this file's __future__ import.
        options.pop("dont_inherit", None)
        return compile(source, filename, mode, flags, True, *more[1:], **options)

    def _look(self, how: str, left: Any, right: Any) -> None:
        if self.is_on and not self.doubt and self.wildcards.is_worth_a_look(left, right):
            self.is_on = False  # looking may run the instructor's code, which compares too
            with suppress(Exception):  # an odd value must not fail a test
                self.doubt = self.wildcards.doubt(how, left, right)
            self.is_on = True

    def _operator(self, how: str, compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        def compared(left: Any, right: Any) -> Any:
            __tracebackhide__ = True
            if type(left) not in PLAIN or type(right) not in PLAIN:
                self._look(how, left, right)
            return compare(left, right)

        return compared

    def chained(self, value: Any) -> Any:
        """An operand of a chain such as `0 < value < 1`."""
        if type(value) not in PLAIN:
            self._look(ORDER, value, 0)
        return value

    def called(self, function: Any) -> Any:
        is_named = type(function) in (FunctionType, MethodType, BuiltinFunctionType)
        if not (how := is_named and how_it_compares(getattr(function, "__name__", ""))):
            return function

        def compared(*arguments: Any, **named: Any) -> Any:
            __tracebackhide__ = True
            if len(values := [*arguments, *named.values()]) > 1:
                self._look(how, *values[:2])
            return function(*arguments, **named)

        return compared

    def own(self, value: Any) -> Any:
        """The tests get a `mock.ANY` of their own, which can be told from one that the program returns."""
        mock = sys.modules.get("unittest.mock")
        if mock and value is mock.ANY:
            value = copy(value)
            self.wildcards.tests_own[id(value)] = value
        return value


class _Rewriter(ast.NodeTransformer):
    def __init__(self, source: bytes) -> None:
        self._measures = b"abs(" in source or b"round(" in source

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        name = type(node.ops[0]).__name__
        if len(node.ops) == 1:
            return _call(name, node, node.left, *node.comparators) if name in _OPERATORS else node
        node.left, *node.comparators = (
            _call("chained", each, each) for each in (node.left, *node.comparators)
        )
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        """A difference, as in `abs(got - 3) < 0.01`."""
        self.generic_visit(node)
        is_distance = self._measures and isinstance(node.op, ast.Sub)
        return _call("Sub", node, node.left, node.right) if is_distance else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        is_built_in = isinstance(node.func, ast.Name) and node.func.id in REAL_BUILTINS
        is_spread = any(isinstance(each, ast.Starred) for each in node.args)
        if not is_built_in and (is_spread or len(node.args) + len(node.keywords) > 1):
            node.func = _call("called", node.func, node.func)
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return _call("own", node, node) if node.id == "ANY" and isinstance(node.ctx, ast.Load) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        return _call("own", node, node) if node.attr == "ANY" and isinstance(node.ctx, ast.Load) else node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        node.value = node.value and self.visit(node.value)
        return node

    def visit(self, node: ast.AST) -> Any:
        # Annotations may be kept as text, Hypothesis reads a lambda's source, and a pattern has no calls.
        return node if type(node).__name__ in ("arg", "Lambda", "MatchValue") else super().visit(node)


def _call(method: str, place: ast.expr, *arguments: ast.expr) -> ast.expr:
    watch = ast.copy_location(ast.Name(_WATCH, ast.Load()), place)
    function = ast.copy_location(ast.Attribute(watch, method, ast.Load()), place)
    return ast.copy_location(ast.Call(function, list(arguments), []), place)
