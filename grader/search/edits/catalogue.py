"""Every edit that is worth trying on a file, in the languages that have any."""

import ast
import re
from collections.abc import Iterator

from grader.search.edits import braces, python_code
from grader.search.edits.notebook_text import NotebookText
from grader.search.edits.output_text import Span, text_edits
from grader.search.edits.python_code import PythonCode, code_of, parsed
from grader.search.edits.python_expressions import expression_edits
from grader.search.edits.python_names import in_the_wrong_case, name_edits
from grader.search.edits.python_statements import statement_edits
from grader.search.edits.python_syntax import syntax_edits
from grader.search.edits.source import Clues, Edit, SourceText
from grader.similarity.tokens import language_of_file
from grader.text.notebooks import is_notebook

_QUOTES = re.compile(r"""[A-Za-z]*("{3}|'{3}|"|')""")


def read_source(path: str, content: bytes) -> SourceText:
    """Raises `InputError` if it cannot be edited."""
    return (NotebookText if is_notebook(path) else SourceText).read(path, content)


def is_python(source: SourceText) -> bool:
    return language_of_file(source.path) == "python"


def reads_further(edited: SourceText, before: SourceText) -> bool:
    """False if it is sure not to compile, and is no nearer to doing so."""
    if not (is_python(edited) and isinstance(error := parsed(edited.python), SyntaxError)):
        return True
    return isinstance(earlier := code_of(before), SyntaxError) and (error.lineno or 0) > (earlier.lineno or 0)


def is_stub(source: SourceText) -> bool:
    if not is_python(source):
        return braces.is_stub(source)
    module = parsed(source.python)
    return isinstance(module, ast.Module) and python_code.is_stub(module)


def edits_for(source: SourceText, clues: Clues) -> Iterator[Edit]:
    """The lines in `clues` are of this file."""
    if not is_python(source):
        yield from braces.braces_edits(source, clues)
    elif isinstance(code := code_of(source), SyntaxError):
        yield from syntax_edits(source, code)
    else:
        plain = in_the_wrong_case(code)
        for edit in _python_edits(code, clues):
            is_in_a_stub = any(start <= edit.start <= end for start, end in code.stubs)
            if not (edit.is_guess and (is_in_a_stub or (edit.start, edit.end) in plain)):
                yield edit


def _python_edits(code: PythonCode, clues: Clues) -> Iterator[Edit]:
    yield from text_edits(code.source, _strings(code), clues)
    yield from name_edits(code, clues)
    for node in code.nodes:
        if isinstance(node, ast.stmt):
            yield from statement_edits(code, node, clues)
        elif isinstance(node, ast.expr) and node.lineno not in clues.not_run:
            yield from expression_edits(code, node, clues)


def _strings(code: PythonCode) -> Iterator[Span]:
    for node in code.nodes:
        if isinstance(node, ast.Constant | ast.JoinedStr):
            start, end = code.span(node)
            quotes = _QUOTES.match(code.source.text, start, end)
            if quotes and not isinstance(code.parents[node], ast.Expr | ast.JoinedStr):
                yield quotes.end(), end - len(quotes[1])
