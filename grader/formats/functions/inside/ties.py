"""Calls whose rounded result hangs on the last bit of a float, so that right formulas disagree."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from importlib import import_module

_NUDGE = 1e-12
_NOISE, _COARSEST_ROUNDING = 1e-6, 0.11


def first_tie(
    lines: list[str], records: list[list[str]], run: Callable[[list[str]], Iterator[list[str]]]
) -> int | None:
    """The first line whose result moves by a last digit when the arguments move by next to nothing."""
    nudged = (run([_nudged(line, step) for line in lines]) for step in (_NUDGE, -_NUDGE))
    ties = (
        at for others in nudged for at, other in enumerate(others) if _is_a_digit_apart(records[at], other)
    )
    return min(ties, default=None)


def _nudged(line: str, step: float) -> str:
    """Each float by another amount, or a ratio would stay as it is."""
    tree = ast.parse(line)
    floats = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and type(node.value) is float]
    for place, node in enumerate(floats, 1):
        node.value *= 1 + place * step  # type: ignore[operator]
    return ast.unparse(tree)


def _is_a_digit_apart(record: list[str], other: list[str]) -> bool:
    """A larger jump is a boundary of the task, which is worth trying."""
    find = import_module("re").compile(r"\d+\.\d+").findall  # students' runs need not load it
    pairs = zip(find(" ".join(record[1:4])), find(" ".join(other[1:4])))  # noqa: B905
    gaps = [abs(float(one) - float(another)) for one, another in pairs]
    return _NOISE < max(gaps, default=0) < _COARSEST_ROUNDING
