"""Slips within a Python expression, beyond the commonest, which are in `mutations`."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from grader.search.edits.mutations import Swaps, mutations_of, operands_of, operator_swaps, unwrapped
from grader.search.edits.python_code import PythonCode
from grader.search.edits.source import LIKELY, POSSIBLE, UNLIKELY, Clues, Edit

_REVERSED: Swaps = {"<": (">",), ">": ("<",), "<=": (">=",), ">=": ("<=",), "is": ("==",), "^": ("**",)}
_RARER: Swaps = {
    "<": (">=", "=="),
    ">": ("<=", "==", "!="),
    "<=": (">", "=="),
    ">=": ("<", "=="),
    "==": ("<=", "<", ">"),
    "!=": ("<", ">"),
    "is not": ("!=",),
    "+": ("*",),
    "*": ("/", "**"),
    "/": ("*", "%"),
    "//": ("%",),
    "**": ("*",),
    "and": ("or",),
    "or": ("and",),
    "&": ("and",),
    "|": ("or",),
}
_CONFUSED = [
    ("append", "extend"),
    ("upper", "lower"),
    ("strip", "lstrip", "rstrip"),
    ("floor", "ceil"),
    ("keys", "values", "items"),
    ("startswith", "endswith"),
    ("pop", "popleft", "remove"),
    ("find", "rfind"),
    ("read", "readline", "readlines"),
    ("int", "float", "round"),
    ("list", "tuple"),
]
_UNORDERED = (ast.Mult, ast.BitAnd, ast.BitOr, ast.BitXor)
_MOST_EXCHANGED = 4  # arguments of one call


def expression_edits(code: PythonCode, node: ast.expr, clues: Clues) -> Iterator[Edit]:
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return
    swaps = (
        *mutations_of(code, node),
        *operator_swaps(code, node, _REVERSED, LIKELY),
        *operator_swaps(code, node, _RARER, POSSIBLE),
    )
    # The first of two edits that work is offered, and `n` reads better than `n + 1` in place of `n - 1`.
    yield from _bounds(code, node)
    yield from (each for each in swaps if not _is_silly(code, node, each))
    for edits in (_constants, _order, _calls, _conditions, _brackets):
        yield from edits(code, node)
    is_blamed = clues.line == node.lineno and "TypeError" in clues.error
    yield from _conversions(code, node, is_blamed=is_blamed)
    if is_blamed and re.search("not (?:callable|subscriptable)", clues.error):
        yield from _other_brackets(code, node)


def _is_silly(code: PythonCode, node: ast.expr, edit: Edit) -> bool:
    """Such as `-0`, `n - 0`, `a > x < b` or a name that is nowhere. Nobody meant to write those."""
    if isinstance(node, ast.Compare) and node.ops[1:]:
        return edit.new[0] != code.source.text[edit.start]
    if isinstance(node, ast.Name):
        return edit.new not in code.defined and edit.new not in code.variables(code.scope_of(node))
    return edit.new == "0" and isinstance(code.parents[node], ast.UnaryOp | ast.BinOp)


def _bounds(code: PythonCode, node: ast.expr) -> Iterator[Edit]:
    """One too many, or one too few."""
    match code.parents[node]:
        case ast.Call(ast.Name("range"), arguments) if node in arguments:
            odds = LIKELY
        case ast.Slice() | ast.Return():
            odds = POSSIBLE
        case ast.Subscript(_, index) if index is node:
            odds = POSSIBLE
        case ast.Call(ast.Name("print"), arguments) if node in arguments:
            odds = UNLIKELY
        case ast.Compare() | ast.Assign():
            odds = UNLIKELY
        case _:
            odds = 0
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant(1)):
            sign = code.operator(left, node.right)[0]
            yield code.source.swap(len(code.source.text[:sign].rstrip(" ")), code.span(node)[1], "")
        case ast.Name() | ast.BinOp() | ast.Call(ast.Name("len")) if odds:
            yield from (code.append(node, step, odds) for step in (" + 1", " - 1"))


def _constants(code: PythonCode, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(1)):
            yield code.swap(node, "0")
        case ast.Constant(int(value)) if not isinstance(value, bool) and value > 1:
            yield from (code.swap(node, str(other), UNLIKELY) for other in (0, 1, value * 10, value // 10))
        case ast.Name() if isinstance(code.parents[node], ast.AugAssign):
            yield code.swap(node, "1", POSSIBLE)
        case ast.Tuple([]):
            yield code.swap(node, "[]", POSSIBLE)
        case ast.List([]):
            yield code.swap(node, "()", UNLIKELY)


def _order(code: PythonCode, node: ast.expr) -> Iterator[Edit]:
    pairs: list[tuple[ast.expr, ast.expr]] = []
    match node:
        case ast.Call(outer, [ast.Call(inner)]):
            pairs += [(outer, inner)]
        case ast.Call(_, parts) | ast.Tuple(parts) if len(parts) <= _MOST_EXCHANGED:
            pairs += combinations(parts, 2)
        case ast.BoolOp(_, values):
            pairs += combinations(values[:_MOST_EXCHANGED], 2)
        case ast.BinOp(left, operator, right) if not isinstance(operator, _UNORDERED):
            pairs += [(left, right)]
        case ast.Subscript(ast.Subscript(_, row), column) | ast.IfExp(_, row, column):
            pairs += [(row, column)]
    yield from (code.source.exchange(code.span(a), code.span(b), POSSIBLE) for a, b in pairs)


def _calls(code: PythonCode, node: ast.expr) -> Iterator[Edit]:
    parent = code.parents[node]
    is_called = isinstance(parent, ast.Call) and parent.func is node
    if is_called and (name := getattr(node, "attr", getattr(node, "id", ""))):
        end = code.span(node)[1]
        others = (other for names in _CONFUSED if name in names for other in names if other != name)
        yield from (code.source.swap(end - len(name), end, other, POSSIBLE) for other in others)
    match node:
        case ast.Attribute() if not is_called:
            yield code.append(node, "()", POSSIBLE)
        case ast.Call(ast.Attribute(_, "pop"), []):
            yield code.source.swap(code.span(node)[1] - 1, code.span(node)[1] - 1, "0", POSSIBLE)
        case ast.Call(ast.Name("sorted") | ast.Attribute(_, "sort")):
            yield from _other_direction(code, node)
        case ast.Subscript(inner, ast.Slice()) | ast.BinOp(inner, _, ast.Constant(str())):
            yield unwrapped(code, node, inner, POSSIBLE)
        case ast.Call(_, [inner]) | ast.Subscript(inner) | ast.List([inner]):
            yield unwrapped(code, node, inner, UNLIKELY)


def _other_direction(code: PythonCode, call: ast.Call) -> Iterator[Edit]:
    """A sort that lacks `reverse=True`."""
    if "reverse" not in (each.arg for each in call.keywords):
        end = code.span(call)[1] - 1
        needs_comma = not code.source.text[:end].rstrip().endswith(("(", ","))
        yield code.source.swap(end, end, ", " * needs_comma + "reverse=True", POSSIBLE)


def _other_brackets(code: PythonCode, node: ast.expr) -> Iterator[Edit]:
    """As in `xs(0)` or `xs.append[0]`."""
    match node:
        case ast.Call(ast.Name() | ast.Subscript() as owner, [inner], []):
            yield code.swap(node, f"{code.text(owner)}[{code.text(inner)}]")
        case ast.Subscript(ast.Name() | ast.Attribute() as owner, inner):
            yield code.swap(node, f"{code.text(owner)}({code.text(inner)})")


def _conditions(code: PythonCode, node: ast.expr) -> Iterator[Edit]:
    parent = code.parents[node]
    is_test = getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp | ast.Return)
    match node:
        # An empty list is not equal to an empty tuple.
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as test], [ast.Tuple([]) | ast.List([])]):
            yield code.swap(node, f"len({code.text(left)}) {'==' if isinstance(test, ast.Eq) else '!='} 0")
        case ast.Compare(left, [ast.Lt() | ast.GtE() as test], [ast.Constant(int(bound)) as right]) if (
            bound > 1
        ):
            exact = f"{'==' if isinstance(test, ast.Lt) else '!='} {bound - 1}"
            yield code.source.swap(code.operator(left, right)[0], code.span(node)[1], exact, POSSIBLE)
        case ast.Name() | ast.Call() if is_test:
            yield code.swap(node, f"not {code.text(node)}", UNLIKELY)


def _brackets(code: PythonCode, node: ast.expr) -> Iterator[Edit]:
    """Those that `a + b / 2` lacks."""
    for left, right in pairwise(operands_of(node)):
        if type(left) is type(node) and (inner := operands_of(left)):
            yield _bracketed(code, inner[-1], right)
        if type(right) is type(node) and (inner := operands_of(right)):
            yield _bracketed(code, left, inner[0])


def _bracketed(code: PythonCode, first: ast.expr, last: ast.expr) -> Edit:
    start, end = code.span(first)[0], code.span(last)[1]
    return code.source.swap(start, end, f"({code.source.text[start:end]})", POSSIBLE)


def _conversions(code: PythonCode, node: ast.expr, *, is_blamed: bool) -> Iterator[Edit]:
    """`is_blamed`: its line raised a TypeError."""
    parent, forms = code.parents[node], []
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "input":
        yield from (code.swap(node, f"{name}({code.text(node)})", POSSIBLE) for name in ("int", "float"))
    if not isinstance(node, ast.Name | ast.Subscript | ast.Call) or getattr(parent, "func", None) is node:
        return
    if getattr(parent, "iter", None) is node and not isinstance(node, ast.Call):
        forms += ["range(len({}))", "range({})", "enumerate({})", "{}[:]"]
    if isinstance(parent, ast.Return):
        forms += ["list({})", "{}[::-1]"]
    if is_blamed:
        forms += ["len({})", "int({})", "str({})", "list({})", "[{}]", "({},)", "{}[0]", "{}[1]"]
    for form in forms:
        yield code.swap(node, form.format(code.text(node)), POSSIBLE if is_blamed else UNLIKELY)
