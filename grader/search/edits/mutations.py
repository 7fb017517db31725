"""The commonest slips in a Python program: operators, bounds, constants and stray statements."""

import ast
from collections.abc import Iterator, Mapping
from itertools import pairwise

from grader.search.edits.python_code import Located, PythonCode
from grader.search.edits.source import LIKELY, Edit, SourceText
from grader.text import one_line

Swaps = Mapping[str, tuple[str, ...]]

_OPERATORS: Swaps = {
    "+": ("-",),
    "-": ("+",),
    "*": ("+",),
    "/": ("//",),
    "//": ("/",),
    "%": ("//",),
    "<": ("<=", "!="),
    "<=": ("<",),
    ">": (">=",),
    ">=": (">",),
    "==": ("!=", ">="),
    "!=": ("==",),
    "in": ("not in",),
    "not in": ("in",),
    "is not": ("is",),
}
_MIRRORED_NAMES = {
    "x": "y",
    "y": "x",
    "a": "b",
    "b": "a",
    "dx": "dy",
    "dy": "dx",
    "min": "max",
    "max": "min",
    "sorted": "list",
    "any": "all",
    "all": "any",
}


def mutations(content: bytes) -> Iterator[tuple[str, bytes]]:
    """Each change in words, and the changed program."""
    source = SourceText.read("The reference", content)
    code = PythonCode(source, ast.parse(source.text))
    for node in (each for each in code.nodes if isinstance(each, ast.expr | ast.stmt)):
        start, end = code.span(node)
        for edit in mutations_of(code, node):
            changed = source.edited(edit)
            texts = source.text[start:end], changed.text[start : end + len(changed.text) - len(source.text)]
            before, after = (one_line(" ".join(each.split()), 80) for each in texts)
            yield f"line {node.lineno}: `{before}` to `{after}`", changed.content


def mutations_of(code: PythonCode, node: Located) -> Iterator[Edit]:
    yield from operator_swaps(code, node, _OPERATORS, LIKELY)
    match node:
        case ast.BoolOp(joint, values):
            spans = [code.operator(left, right) for left, right in pairwise(values)]
            between = [code.source.text[end:start] for (_, end), (start, _) in pairwise(spans)]
            other = "or" if isinstance(joint, ast.And) else "and"
            yield code.source.swap(spans[0][0], spans[-1][1], other.join(["", *between, ""]))
        case ast.UnaryOp(_, operand) | ast.Call(ast.Name("abs" | "round"), [operand, *_]):
            yield unwrapped(code, node, operand, LIKELY)
        case ast.Constant(bool(value)):
            yield code.swap(node, str(not value))
        case ast.Constant(int(value)):
            yield from (code.swap(node, str(value + step)) for step in (1, -1))
        case ast.Name(name, ast.Load()) if name in _MIRRORED_NAMES:
            yield code.swap(node, _MIRRORED_NAMES[name])
        case ast.Expr(ast.Call()) | ast.Assign() | ast.AugAssign() | ast.Continue() | ast.Break():
            yield code.swap(node, "pass")


def operator_swaps(code: PythonCode, node: Located, swaps: Swaps, odds: float) -> Iterator[Edit]:
    for left, right in pairwise(operands_of(node)):
        start, end = code.operator(left, right)
        for other in swaps.get(" ".join(code.source.text[start:end].split()), ()):
            yield code.source.swap(start, end, other, odds)


def operands_of(node: Located) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, _, right):
            return [left, right]
        case ast.BoolOp(_, values):
            return values
        case ast.Compare(left, _, rights):
            return [left, *rights]
    return []


def unwrapped(code: PythonCode, node: Located, part: ast.expr, odds: float) -> Edit:
    """Only `part` is left of it, in brackets if it could come apart."""
    is_loose = bool(operands_of(part)) or isinstance(part, ast.IfExp)
    needs_brackets = is_loose and isinstance(code.parents[node], ast.BinOp | ast.BoolOp | ast.Compare)
    return code.swap(node, f"({code.text(part)})" if needs_brackets else code.text(part), odds)
