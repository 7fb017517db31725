"""When the program is a notebook, a cell that fails costs only the tests that need it."""

from __future__ import annotations

import ast
import sys
from contextlib import suppress


def with_lenient_imports(module: str, tree: ast.AST) -> ast.AST:
    """`from hw import a, b` at the top of a file gives what there is. A test that uses the rest fails."""
    if isinstance(tree, ast.Module):
        tree.body = [each for statement in tree.body for each in _one_by_one(module, statement)]
    return tree


def _one_by_one(module: str, statement: ast.stmt) -> list[ast.stmt]:
    if not (isinstance(statement, ast.ImportFrom) and statement.module == module):
        return [statement]
    passed_over = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [ast.Pass()])
    tries = [ast.Try([ast.ImportFrom(module, [name], 0)], [passed_over], [], []) for name in statement.names]
    return [ast.fix_missing_locations(ast.copy_location(each, statement)) for each in tries]


def first_cause(module: str, error: BaseException) -> BaseException:
    """The error of the cell that was to define what a test found missing, or else the same error."""
    with suppress(Exception):  # the module may be no notebook, and is the program's to change
        cause = vars(sys.modules[module])["__cells__"].cause_of(error)
        return cause if isinstance(cause, BaseException) else error
    return error
