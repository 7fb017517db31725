"""A Python statement that is stray, missing, or in the wrong block."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from grader.reasons import Reason, reason
from grader.search.edits.mutations import unwrapped
from grader.search.edits.output_text import as_stray
from grader.search.edits.python_code import Function, PythonCode
from grader.search.edits.source import LIKELY, POSSIBLE, UNLIKELY, Clues, Edit

Loop = ast.For | ast.While

_ASSIGNMENTS = {"=": ("+=",), "+=": ("=", "-=", "*="), "-=": ("+=",), "*=": ("+=", "="), "/=": ("//=",)}
_PLAIN_VALUES = ("0", "False", "True", "[]", "-1", "1")
_IN_PLACE = ("sort", "reverse", "append", "extend", "insert", "remove", "add", "update")  # and give None
_UNSET = re.compile(r"(?:variable|name) '(\w+)'")
_MOST_LINES_MOVED = 6


def statement_edits(code: PythonCode, node: ast.stmt, clues: Clues) -> Iterator[Edit]:
    block = _block_of(code, node)
    yield from _strays(code, node, block, clues)
    yield from _keywords(code, node, block)
    yield from _returns(code, node)
    if _begins_its_line(code, node):
        yield from _outdents(code, node, block)
        yield from _indents(code, node, block)
        yield from _moves(code, node, block)
        yield from _first_values(code, node, clues)


def _block_of(code: PythonCode, node: ast.stmt) -> list[ast.stmt]:
    return next(block for block in _blocks(code.parents[node]) if node in block)


def _blocks(node: ast.AST) -> list[list[ast.stmt]]:
    blocks = (getattr(node, name, None) for name in ("body", "orelse", "finalbody"))
    return [each for each in blocks if each]


def _begins_its_line(code: PythonCode, node: ast.stmt) -> bool:
    return node.col_offset == len(code.source.indent_of(node.lineno))


def _last_line(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno


def _is_call_of(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == name


def _strays(code: PythonCode, node: ast.stmt, block: list[ast.stmt], clues: Clues) -> Iterator[Edit]:
    is_blamed = clues.line == node.lineno

    def stray(edit: Edit, what: Reason, is_called_for: bool) -> Edit:
        return replace(edit.called_for() if is_called_for else edit, what=what, is_guess=False)

    match node:
        case ast.Import(names) | ast.ImportFrom(_, names) if is_blamed:
            yield stray(_removal(code, node, block, LIKELY), reason("slip.stray-import"), True)
            for gone in names if names[1:] else ():
                kept = ", ".join(code.text(each) for each in names if each is not gone)
                edit = code.source.swap(code.span(names[0])[0], code.span(names[-1])[1], kept)
                yield stray(edit, reason("slip.stray-import"), True)
        case ast.Expr(call) if _is_call_of(call, "print"):
            yield as_stray(
                _removal(code, node, block, LIKELY), reason("slip.stray-print"), _texts(call), clues
            )
        case ast.Expr(call) if _is_call_of(call, "input"):
            yield stray(_removal(code, node, block, LIKELY), reason("slip.stray-input"), is_blamed)
        case ast.Expr(ast.Constant()) | ast.Pass() | ast.Import() | ast.ImportFrom():
            pass
        case _ if not _blocks(node):
            yield _removal(code, node, block, LIKELY if is_blamed else POSSIBLE)
    for call in (each for each in ast.walk(node) if isinstance(each, ast.Call) and not _blocks(node)):
        if _is_call_of(call, "input") and call.args:
            yield as_stray(code.swap(call, "input()"), reason("slip.stray-prompt"), _texts(call), clues)


def _texts(node: ast.AST) -> list[str]:
    return [
        each.value
        for each in ast.walk(node)
        if isinstance(each, ast.Constant) and isinstance(each.value, str)
    ]


def _removal(code: PythonCode, node: ast.stmt, block: list[ast.stmt], odds: float) -> Edit:
    start, end = code.span(node)
    if block[1:] or code.parents[node] is code.module:
        semicolon = re.compile(r"[ \t]*;").match(code.source.text, end)
        return code.source.removal(start, semicolon.end() if semicolon else end, odds)
    if code.source.line(node.lineno - 1).strip() == "else:":
        above = code.source.text.index("else", code.source.start_of(node.lineno - 1))
        return replace(code.source.removal(above, end, odds), depends_on=node.lineno)
    return code.swap(node, "pass", odds)


def _keywords(code: PythonCode, node: ast.stmt, block: list[ast.stmt]) -> Iterator[Edit]:
    source, start = code.source, code.span(node)[0]
    match node:
        case ast.Break() | ast.Continue():
            yield code.swap(node, "continue" if isinstance(node, ast.Break) else "break", POSSIBLE)
        case ast.If() if source.text.startswith("elif", start):
            yield replace(source.swap(start, start + len("elif"), "if", POSSIBLE), depends_on=0)
        case ast.If():
            yield from (source.swap(start, start + len("if"), new, UNLIKELY) for new in ("elif", "while"))
        case ast.Assign([target], value) | ast.AugAssign(target, _, value):
            span = code.operator(target, value)
            yield from (
                source.swap(*span, new, POSSIBLE) for new in _ASSIGNMENTS.get(source.text[slice(*span)], ())
            )
            if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):  # `a = a.sort()`
                yield unwrapped(code, node, value, POSSIBLE)
        case ast.Expr(
            ast.Compare(left, [ast.Eq()], [right]) | ast.BinOp(left, ast.Sub(), ast.Name() as right)
        ):
            yield source.swap(*code.operator(left, right), "=", 2 * LIKELY)
        case ast.Expr(
            ast.BinOp(ast.Name(name))
            | ast.Call(ast.Attribute(ast.Name(name)))
            | ast.Call(_, [ast.Name(name)])
        ) if not _is_call_of(node.value, "print"):
            yield source.swap(start, start, f"{name} = ", UNLIKELY)
    is_in_a_loop = any(isinstance(each, Loop) for each in code.around(node))
    if is_in_a_loop and node is block[-1] and isinstance(code.parents[node], ast.If) and _goes_on(node):
        yield source.new_line(_last_line(node), source.indent_of(node.lineno) + "break", UNLIKELY)


def _goes_on(node: ast.stmt) -> bool:
    """Whether what follows it may run."""
    if isinstance(node, ast.If) and node.orelse:
        return _goes_on(node.body[-1]) or _goes_on(node.orelse[-1])
    return not isinstance(node, ast.Return | ast.Raise | ast.Break | ast.Continue)


def _values_to_return(code: PythonCode, function: Function) -> Iterator[str]:
    """A generator, so that the function is walked only for the few statements that need a value."""
    lengths = [f"len({each.arg})" for each in function.args.args]
    values = [*reversed(code.variables(function)), *_PLAIN_VALUES, *lengths]
    if any(isinstance(each, ast.Constant) and isinstance(each.value, bool) for each in ast.walk(function)):
        values.sort(key=lambda value: value not in ("False", "True"))  # 0 would pass too, but reads oddly
    yield from values


def _returns(code: PythonCode, node: ast.stmt) -> Iterator[Edit]:
    source, scope = code.source, node if isinstance(node, Function) else code.scope_of(node)
    if not isinstance(scope, Function):
        return
    values = _values_to_return(code, scope)
    match node:
        case ast.FunctionDef(body=[*_, last]) if _goes_on(last) and _begins_its_line(code, last):
            for value in values:
                edit = source.new_line(
                    _last_line(last), f"{source.indent_of(last.lineno)}return {value}", LIKELY
                )
                yield replace(edit, depends_on=node.body[-1].lineno)
        case ast.Return(None):
            yield from (code.append(node, f" {value}", POSSIBLE) for value in values)
        case ast.Return(ast.Constant(None) as old):
            yield from (code.swap(old, value, POSSIBLE) for value in values)
        case ast.Return(ast.Call(ast.Attribute(ast.Name(name), method)) as call) if method in _IN_PLACE:
            below = f"{source.newline}{source.indent_of(node.lineno)}return {name}"
            edit = code.swap(node, code.text(call) + below, 2 * LIKELY)
            yield replace(edit, what=reason("slip.in-place", method=method))
        case ast.Return(ast.Constant() | ast.Name() | ast.BinOp(ast.Name(), _, ast.Constant()) as old):
            yield from (code.swap(old, value, UNLIKELY) for value in values)
        case ast.Expr(ast.Call(ast.Name("print"), [value], [])):
            edit = code.swap(node, f"return {code.text(value)}", 2 * LIKELY)
            yield replace(edit, what=reason("slip.print-for-return"))
        case ast.Expr(value) if not isinstance(value, ast.Constant) or isinstance(value.value, int):
            yield source.swap(code.span(node)[0], code.span(node)[0], "return ", POSSIBLE)


def _shifted(code: PythonCode, first: int, last: int, indent: str, depends_on: int) -> Edit:
    """Those lines, moved together so that the first has this indentation."""
    source, old = code.source, code.source.indent_of(first)
    start, end = source.start_of(first), source.end_of(last)
    new = re.sub(rf"(?m)^{old}(?=[ \t]*\S)", indent, source.text[start:end])
    what = reason("slip.indent-more") if len(indent) > len(old) else reason("slip.indent-less")
    return Edit(start, end, new, what, LIKELY if first == last else POSSIBLE, depends_on=depends_on)


def _outdents(code: PythonCode, node: ast.stmt, block: list[ast.stmt]) -> Iterator[Edit]:
    """It leaves its block, and takes the rest of the block along."""
    last = _last_line(block[-1])
    holders = [
        each
        for each in code.around(node)
        if isinstance(each, ast.stmt) and not isinstance(each, Function) and _last_line(each) == last
    ]
    first = node.lineno
    if node is block[0]:
        if code.source.line(first - 1).strip() != "else:":
            return
        first, holders = first - 1, [each for each in holders[1:] if isinstance(each, Loop)]
    for holder in holders if last - first < _MOST_LINES_MOVED else ():
        yield _shifted(code, first, last, code.source.indent_of(holder.lineno), holder.lineno)


def _indents(code: PythonCode, node: ast.stmt, block: list[ast.stmt]) -> Iterator[Edit]:
    """It joins a block that ends just above it."""
    above = block[block.index(node) - 1]
    while node is not block[0] and _blocks(above) and _last_line(node) - node.lineno < _MOST_LINES_MOVED:
        above = _blocks(above)[-1][-1]
        yield _shifted(code, node.lineno, _last_line(node), code.source.indent_of(above.lineno), 0)


def _moves(code: PythonCode, node: ast.stmt, block: list[ast.stmt]) -> Iterator[Edit]:
    """A line that belongs just above or below where it is, such as a total that is reset in its loop."""
    source, parent = code.source, code.parents[node]
    if _blocks(node) or _last_line(node) != node.lineno or not block[1:]:
        return

    def moved(past: ast.stmt, *, above: bool, indent_of: ast.stmt) -> Edit:
        line = source.indent_of(indent_of.lineno) + source.line(node.lineno).lstrip()
        if above:
            start, end = source.start_of(past.lineno), source.end_of(node.lineno)
            new = line + source.newline + source.text[start : source.end_of(node.lineno - 1)]
        else:
            start, end = source.start_of(node.lineno), source.end_of(past.lineno)
            new = source.text[source.start_of(node.lineno + 1) : end] + source.newline + line
        return Edit(start, end, new, reason("slip.move"), POSSIBLE, depends_on=min(past.lineno, node.lineno))

    if node is block[0] and isinstance(parent, Loop):
        yield moved(parent, above=True, indent_of=parent)
    if node is not block[-1]:
        below = block[block.index(node) + 1]
        if isinstance(below, Loop):
            yield moved(below, above=False, indent_of=below.body[0])
        elif _last_line(below) == below.lineno:
            yield replace(moved(below, above=False, indent_of=below), odds=UNLIKELY)


def _first_values(code: PythonCode, node: ast.stmt, clues: Clues) -> Iterator[Edit]:
    """For a variable that this loop sets, and that was read before it had a value."""
    unset = _UNSET.search(clues.error)
    if not (unset and isinstance(node, Loop)):
        return
    if any(isinstance(each, ast.Name) and each.id == unset[1] for each in ast.walk(node)):
        for value in _PLAIN_VALUES:
            line = f"{code.source.indent_of(node.lineno)}{unset[1]} = {value}"
            yield replace(code.source.new_line(node.lineno - 1, line, LIKELY), depends_on=node.lineno)
