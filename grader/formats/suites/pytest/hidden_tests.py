"""Cutting tests out of a Python file, so that students can be given the rest."""

import ast
from collections.abc import Collection, Iterator

_Holder = ast.Module | ast.ClassDef


def without_tests(content: bytes, hidden: Collection[str], others: Collection[str]) -> bytes | None:
    """None if a hidden test has no code of its own in this file, such as one that is inherited."""
    cut = set(map(_function_of, hidden))
    if not cut.isdisjoint(map(_function_of, others)):
        return None
    try:
        module = ast.parse(content)
    except SyntaxError:  # it is for a newer Python than ours
        return None
    lines, found = content.splitlines(keepends=True), set()
    for name, function, holder in reversed(list(_functions(module, ""))):
        if name in cut:
            found.add(name)
            _cut(lines, function, holder)
    return b"".join(lines) if found == cut else None


def _function_of(test: str) -> str:
    return test.partition("[")[0]


def _functions(holder: _Holder, prefix: str) -> Iterator[tuple[str, ast.stmt, _Holder]]:
    for node in holder.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + node.name, node, holder
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{prefix}{node.name}::")


def _cut(lines: list[bytes], function: ast.stmt, holder: _Holder) -> None:
    """The comments above it and within it go too, since they may give it away."""
    start = min(each.lineno for each in (function, *getattr(function, "decorator_list", ()))) - 1
    place, end = holder.body.index(function), function.end_lineno or 0
    earliest = (holder.body[place - 1].end_lineno or 0) if place else 0
    while start > earliest and lines[start - 1].strip()[:1] in (b"", b"#"):
        start -= 1
    margin = lines[function.lineno - 1][: function.col_offset]
    for number, line in enumerate(lines[end:], end + 1):
        if line.strip() and not (
            line.startswith((margin + b" ", margin + b"\t")) and line.strip()[:1] == b"#"
        ):
            break
        end = number if line.strip() else end
    holder.body.remove(function)
    is_emptied = isinstance(holder, ast.ClassDef) and not holder.body
    lines[start:end] = [margin + b"pass\n"] * is_emptied
