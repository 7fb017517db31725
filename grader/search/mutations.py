"""Small changes to a Python program: operators, bounds, constants and dropped statements."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

from grader.text import one_line

_SWAPS: dict[type[ast.AST], list[Any]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.NotEq: [ast.Eq],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.NotEq],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE],
    ast.GtE: [ast.Gt],
    ast.Eq: [ast.NotEq, ast.GtE],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.IsNot: [ast.Is],
    ast.And: [ast.Or],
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


def mutations(source: bytes) -> Iterator[tuple[str, bytes]]:
    """Each change in words, and the changed program."""
    original = ast.parse(source)
    for place, node in enumerate(ast.walk(original)):
        for replacement in _replacements(node):
            tree = copy.deepcopy(original)
            changed = _Replace(list(ast.walk(tree))[place], replacement).visit(tree)
            before, after = (one_line(ast.unparse(each), 80) for each in (node, replacement))
            yield f"line {getattr(node, 'lineno', 0)}: `{before}` to `{after}`", ast.unparse(changed).encode()


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, other(), right) for other in _SWAPS.get(type(op), []))
        case ast.BoolOp(joint, values):
            yield from (ast.BoolOp(other(), values) for other in _SWAPS.get(type(joint), []))
        case ast.Compare(left, ops, rights):
            for place, compare in enumerate(ops):
                for other in _SWAPS.get(type(compare), []):
                    yield ast.Compare(left, [*ops[:place], other(), *ops[place + 1 :]], rights)
        case ast.UnaryOp(_, operand) | ast.Call(ast.Name("abs" | "round"), [operand, *_]):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(name, ast.Load()) if name in _MIRRORED_NAMES:
            yield ast.Name(_MIRRORED_NAMES[name], ast.Load())
        case ast.Expr(ast.Call()) | ast.Assign() | ast.AugAssign() | ast.Continue() | ast.Break():
            yield ast.Pass()


class _Replace(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self.new if node is self.old else self.generic_visit(node)
