"""A misspelt name in a Python program, or one variable in place of another."""

import ast
import math
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches

from grader.search.edits.python_code import Function, PythonCode
from grader.search.edits.source import LIKELY, POSSIBLE, UNLIKELY, Clues, Edit

_USUAL_ATTRIBUTES = {name for kind in (str, list, dict, set, deque, math) for name in dir(kind)}
_FROM_PYTHON_2 = {"raw_input": "input", "xrange": "range"}
_ALIKE = 0.75
_MOST_VARIABLES = 8


def spellings(word: str, known: Iterable[str]) -> list[str]:
    """Those of `known` that `word` may be a misspelling of."""
    by_letters = {each.casefold(): each for each in sorted(known) if each != word}
    return [by_letters[each] for each in get_close_matches(word.casefold(), by_letters, 3, _ALIKE)]


def name_edits(code: PythonCode, clues: Clues) -> Iterator[Edit]:
    quoted = set(re.findall(r"\w+", clues.error))
    for node in (each for each in code.nodes if getattr(each, "lineno", 0) not in clues.not_run):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield from _uses(code, node, is_blamed=node.id in quoted and clues.line == node.lineno)
        elif isinstance(node, ast.Name | ast.arg):
            yield from _assignments(code, node)
        elif isinstance(node, ast.Attribute) and node.attr in quoted and "AttributeError" in clues.error:
            own = (each.attr for each in code.nodes if isinstance(each, ast.Attribute))
            end = code.span(node)[1]
            for other in spellings(node.attr, {*own, *code.defined, *_USUAL_ATTRIBUTES}):
                yield code.source.swap(end - len(node.attr), end, other).called_for()
        elif isinstance(node, Function | ast.ClassDef):
            start = code.source.text.index(node.name, code.span(node)[0] + len("def"))
            for other in spellings(node.name, quoted - code.defined):
                yield code.source.swap(start, start + len(node.name), other).called_for()


def in_the_wrong_case(code: PythonCode) -> set[tuple[int, int]]:
    """Names such as `true`, whose meaning is plain, so that nothing else is guessed in their place."""
    known = {name.casefold() for name in code.defined}
    return {
        code.span(node)
        for node in code.nodes
        if isinstance(node, ast.Name) and node.id.casefold() in known and node.id not in code.defined
        if node.id not in _visible(code, node)
    }


def _visible(code: PythonCode, node: ast.AST) -> list[str]:
    functions = (each for each in code.around(node) if isinstance(each, Function))
    return [name for each in functions for name in code.variables(each)] or code.variables(code.module)


def _uses(code: PythonCode, node: ast.Name, *, is_blamed: bool) -> Iterator[Edit]:
    variables, name = _visible(code, node), node.id
    if name not in variables and name not in code.defined:
        near = (
            [_FROM_PYTHON_2[name]] if name in _FROM_PYTHON_2 else spellings(name, {*variables, *code.defined})
        )
        yield from (code.swap(node, other).called_for() for other in near)
        yield from (code.swap(node, other, LIKELY) for other in variables)
        yield from _imports(code, name)
    elif name in variables:
        yield from (code.swap(node, other, POSSIBLE) for other in spellings(name, variables))
        others = [each for each in variables if each != name][:_MOST_VARIABLES]
        yield from (code.swap(node, other, POSSIBLE if is_blamed else UNLIKELY) for other in others)
    else:
        functions = [each.name for each in code.module.body if isinstance(each, Function)]
        yield from (code.swap(node, each, POSSIBLE) for each in functions if name in functions)


def _imports(code: PythonCode, name: str) -> Iterator[Edit]:
    if name in sys.stdlib_module_names or hasattr(math, name):
        statement = f"from math import {name}" if hasattr(math, name) else f"import {name}"
        first = code.module.body[0]
        is_header = ast.get_docstring(code.module) is not None or isinstance(
            first, ast.Import | ast.ImportFrom
        )
        edit = code.source.new_line((first.end_lineno or 0) if is_header else 0, statement, LIKELY)
        yield replace(edit.called_for(), depends_on=0)


def _assignments(code: PythonCode, node: ast.Name | ast.arg) -> Iterator[Edit]:
    """A variable that is set and never read was probably meant to be another."""
    name, scope = node.id if isinstance(node, ast.Name) else node.arg, code.scope_of(node)
    read, variables, start = code.reads(scope), _visible(code, node), code.span(node)[0]
    if name not in read:
        others = [*sorted(read - code.defined - set(variables)), *spellings(name, variables)]
        yield from (code.source.swap(start, start + len(name), other, 2 * LIKELY) for other in others)
    if isinstance(node, ast.Name):
        others = [each for each in variables if each != name][:_MOST_VARIABLES]
        yield from (code.swap(node, other, UNLIKELY / 2) for other in others)
