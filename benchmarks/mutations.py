"""Small changes to a Python program: operators, bounds, constants and dropped statements."""

import ast
import copy
from collections.abc import Iterator

SWAPS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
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
MIRRORED_NAMES = {"x": "y", "y": "x", "a": "b", "b": "a", "dx": "dy", "dy": "dx", "min": "max", "max": "min"}


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each change in words, and the changed program."""
    original = ast.parse(source)
    for place, node in enumerate(ast.walk(original)):
        for replacement in _replacements(node):
            tree = copy.deepcopy(original)
            changed = _Replace(list(ast.walk(tree))[place], replacement).visit(tree)
            yield (
                f"line {node.lineno}: `{ast.unparse(node)}` to `{ast.unparse(replacement)}`",
                ast.unparse(changed),
            )


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, other(), right) for other in SWAPS.get(type(op), []))
        case ast.BoolOp(op, values):
            yield from (ast.BoolOp(other(), values) for other in SWAPS.get(type(op), []))
        case ast.Compare(left, ops, rights):
            for place, op in enumerate(ops):
                for other in SWAPS.get(type(op), []):
                    yield ast.Compare(left, [*ops[:place], other(), *ops[place + 1 :]], rights)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(name, ast.Load()) if name in MIRRORED_NAMES:
            yield ast.Name(MIRRORED_NAMES[name], ast.Load())
        case ast.Expr(ast.Call()) | ast.Assign() | ast.AugAssign() | ast.Continue():
            yield ast.Pass()


class _Replace(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self.new if node is self.old else self.generic_visit(node)
