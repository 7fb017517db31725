"""A Python file's syntax tree, with the place in the text of each part."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from grader.search.edits.source import LIKELY, Edit, SourceText

Located = ast.expr | ast.stmt | ast.arg | ast.alias
Function = ast.FunctionDef | ast.AsyncFunctionDef

# Between two operands there are only brackets, blanks, comments and the operator.
_OPERATOR = re.compile(r"#.*|(not\s+in|is\s+not|[^\s()\\#]+)")
_COMPUTING = (
    *(ast.BinOp, ast.BoolOp, ast.Compare, ast.AugAssign, ast.Subscript, ast.Attribute),
    *(ast.If, ast.IfExp, ast.For, ast.While, ast.comprehension),
)
_CALLED_BY_STUBS = ("print", "input", "int", "NotImplementedError")


def parsed(text: str) -> ast.Module | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:  # a null byte, or too much nesting
        return SyntaxError(str(error))


class PythonCode:
    def __init__(self, source: SourceText, module: ast.Module) -> None:
        self.source, self.module = source, module
        self.nodes = list(ast.walk(module))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.variables, self.reads = cache(self._variables), cache(_names_read)

    def span(self, node: Located) -> tuple[int, int]:
        assert node.end_lineno is not None
        assert node.end_col_offset is not None
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def text(self, node: Located) -> str:
        return self.source.text[slice(*self.span(node))]

    def swap(self, node: Located, new: str, odds: float = LIKELY) -> Edit:
        return self.source.swap(*self.span(node), new, odds)

    def append(self, node: Located, new: str, odds: float) -> Edit:
        end = self.span(node)[1]
        return self.source.swap(end, end, new, odds)

    def operator(self, left: Located, right: Located) -> tuple[int, int]:
        """The span of the operator between two operands."""
        start, end = self.span(left)[1], self.span(right)[0]
        between = (found.span(1) for found in _OPERATOR.finditer(self.source.text, start, end) if found[1])
        return next(between, (start, start))

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """All that holds it, from the inside out."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def scope_of(self, node: ast.AST) -> Function | ast.Module:
        return next((each for each in self.around(node) if isinstance(each, Function)), self.module)

    @cached_property
    def defined(self) -> set[str]:
        """Every name that is built in, or that the file's top level gives."""
        named = (each.name for each in self.nodes if isinstance(each, Function | ast.ClassDef))
        aliases = (each for each in self.nodes if isinstance(each, ast.alias))
        imported = (each.asname or each.name.partition(".")[0] for each in aliases)
        return {*dir(builtins), *named, *imported, *self.variables(self.module)}

    @cached_property
    def stubs(self) -> list[tuple[int, int]]:
        """The spans of the functions that work nothing out, or that of the whole file."""
        if is_stub(self.module):
            return [(0, len(self.source.text))]
        return [self.span(each) for each in self.nodes if isinstance(each, Function) and is_stub(each)]

    def _variables(self, scope: Function | ast.Module) -> list[str]:
        """Its parameters, and then what it assigns to."""
        own = [each for each in ast.walk(scope) if self.scope_of(each) is scope]
        stored = (each.id for each in own if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))
        return list(dict.fromkeys([*(each.arg for each in own if isinstance(each, ast.arg)), *stored]))

    def _offset(self, line: int, column: int) -> int:
        """Python counts columns in bytes of UTF-8."""
        text = self.source.line(line)
        before = column if text.isascii() else len(text.encode()[:column].decode(errors="ignore"))
        return self.source.start_of(line) + before


@lru_cache(maxsize=8)  # each failing case asks for the edits of the same text
def code_of(source: SourceText) -> PythonCode | SyntaxError:
    module = parsed(source.python)
    return module if isinstance(module, SyntaxError) else PythonCode(source, module)


def _names_read(scope: ast.AST) -> set[str]:
    return {
        each.id for each in ast.walk(scope) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)
    }


def is_stub(scope: ast.AST) -> bool:
    """Whether it works nothing out. To make it right would be to write it, however few edits that took."""
    return not any(
        isinstance(each, _COMPUTING)
        or (isinstance(each, ast.Call) and getattr(each.func, "id", "") not in _CALLED_BY_STUBS)
        for each in ast.walk(scope)
    )
