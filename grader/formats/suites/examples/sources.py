"""Finding the tests that an instructor's own program holds. Nothing here runs it."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grader.errors import InputError
from grader.formats.suites.examples.inner_test import InnerTest, as_points, has_examples
from grader.formats.suites.examples.otter import question_tests
from grader.text.notebooks import CodeCell, DamagedNotebookError, NotebookFile, is_notebook, read_notebook
from grader.toolchains.languages.notebook import marks_of

_PRIVATE = re.compile(r"_(?!_\w+__$).*")
_HIDDEN_PART = "BEGIN HIDDEN TESTS"
_AUTOTEST = re.compile(r"^#+ *(HASHED )?AUTOTEST\b", re.MULTILINE)


def docstring_tests(path: str, content: bytes) -> list[InnerTest]:
    """One for each docstring with examples. A private helper's is left out, as students need not have it."""
    if is_notebook(path):
        modules = [_parsed(path, cell.python, or_empty=True) for cell in _notebook(path, content).cells]
    else:
        modules = [_parsed(path, content, or_empty=False)]
    found = {name: text for module in modules for name, text in _docstrings(module, "") if ">>>" in text}
    return [InnerTest(name, "doctest", text) for name, text in found.items() if has_examples(name, text)]


def notebook_tests(path: str, content: bytes, questions: Sequence[InnerTest] = ()) -> list[InnerTest]:
    """nbgrader's cells, and Otter's tests, in the order in which they run. `questions` outrank those."""
    notebook = _notebook(path, content) if is_notebook(path) else NotebookFile(())
    try:
        tests = [test for cell in notebook.cells for test in _nbgraders(cell)]
        for each in (*(cell.metadata for cell in notebook.cells), *notebook.of_text_cells):
            tests += _marked_by_hand(each.get("nbgrader", {}))
        for question in notebook.metadata.get("otter", {}).get("tests", {}).values():
            tests += question_tests(path, question)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: its tests are not as nbgrader or Otter writes them ({error!r}).") from None
    outranked = {test.mark for test in questions} - {""}
    tests = [*(test for test in tests if test.mark not in outranked), *questions]
    places = {mark: cell.number for cell in notebook.cells for mark in marks_of(cell)}
    ordered = sorted(tests, key=lambda test: places.get(test.mark, float("inf")))
    return ordered if any(test.counts for test in tests) else []


def _notebook(path: str, content: bytes) -> NotebookFile:
    try:
        return read_notebook(content)
    except DamagedNotebookError:
        raise InputError(f"{path} cannot be opened as a notebook.") from None


def _parsed(path: str, source: str | bytes, *, or_empty: bool) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError) as error:
        if or_empty:
            return ast.Module([], [])
        raise InputError(f"The docstrings of {path} cannot be read: {error}.") from None


def _docstrings(holder: ast.Module | ast.ClassDef, prefix: str) -> Iterator[tuple[str, str]]:
    yield prefix.rstrip(".") or "module", ast.get_docstring(holder) or ""
    for node in holder.body:
        if isinstance(node, ast.ClassDef) and not _PRIVATE.match(node.name):
            yield from _docstrings(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and not _PRIVATE.match(node.name):
            yield prefix + node.name, ast.get_docstring(node) or ""


def _nbgraders(cell: CodeCell) -> Iterator[InnerTest]:
    own = cell.metadata.get("nbgrader", {})
    name = str(own.get("grade_id", ""))
    if own.get("solution") or own.get("task"):
        return
    if own.get("grade"):
        if _AUTOTEST.search(cell.source):
            raise InputError(f"The cell {name} has AUTOTEST lines. Have nbgrader write out its tests first.")
        points = as_points(own["points"])
        if _is_blank(cell):  # as in a released notebook, whose hidden tests are cut out
            yield InnerTest(name, "by hand", "", points)
        else:
            yield InnerTest(name, "cell", cell.python, points, _HIDDEN_PART in cell.source, name)
    elif own.get("locked"):
        yield InnerTest(name, "given", cell.python, mark=name)


def _marked_by_hand(own: Mapping[str, Any]) -> Iterator[InnerTest]:
    if own.get("task") or (own.get("grade") and own.get("solution")):
        yield InnerTest(str(own["grade_id"]), "by hand", "", as_points(own["points"]))


def _is_blank(cell: CodeCell) -> bool:
    """Whether it has nothing but comments, a docstring and imports, so that any work would pass."""
    try:
        statements = ast.parse(cell.python).body
    except (SyntaxError, ValueError):
        return False
    return all(
        isinstance(each, ast.Import | ast.ImportFrom | ast.Pass)
        or (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
        for each in statements
    )
