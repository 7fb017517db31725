"""A Jupyter notebook's code cells, as Python and as text for a person to read."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from grader.text.encodings import readable

ENDING = ".ipynb"

_HEADING = "# %% ["  # of a cell, as editors know it
_LINE_END = re.compile(r"\r\n?")
_CELL_MAGIC = re.compile(r"\s*%%(\w+).*")
_RUN_THEIR_CELL = ("time", "capture", "prun")  # other cell magics hold another language, or keep nothing
_TIMED = re.compile(r"([ \t]*+(?:[\w., ]+= *)?)%time +")
_MAGIC = re.compile(
    r"([ \t]*+)(?:(?:[\w., ]+= *)?[%!?]|[\w.]+\?+[ \t]*$|(?:pip|conda) install )(?:\\\n|.)*", re.MULTILINE
)
_PIECE = re.compile(
    r"""\#[^\n]*|("{3}|'{3})(?:\\.|.)*?(?:\1|\Z)|(["'])(?:\\.|[^\n])*?(?:\2|$)|\\\n|[][(){}\n]""",
    re.DOTALL | re.MULTILINE,
)


class DamagedNotebookError(ValueError):
    """Jupyter could not open it either."""


@dataclass(frozen=True)
class CodeCell:
    number: int  # from 1, among cells of all kinds, as editors count them
    source: str
    metadata: Mapping[str, Any] = field(default_factory=dict)

    @property
    def python(self) -> str:
        """Without magics. Each line stays where it was."""
        source = textwrap.dedent(self.source)
        if magic := _CELL_MAGIC.match(source):
            kept = source[magic.end() :] if magic[1] in _RUN_THEIR_CELL else ""
            source = "\n" * (source.count("\n") - kept.count("\n")) + kept
        return "".join(_without_magics(source))


@dataclass(frozen=True)
class NotebookFile:
    cells: tuple[CodeCell, ...]
    metadata: Mapping[str, Any] = field(default_factory=dict)
    of_text_cells: tuple[Mapping[str, Any], ...] = ()  # their metadata

    @property
    def text(self) -> str:
        return "".join(f"{_HEADING}{cell.number}]\n{cell.source}\n\n" for cell in self.cells)

    def line_in_text(self, number: int, line: int) -> int:
        return sum(cell.source.count("\n") + 3 for cell in self.cells if cell.number < number) + 1 + line

    def cell_and_line(self, line_in_text: int) -> tuple[int, int]:
        """Its place as the notebook's author sees it."""
        begun = [cell.number for cell in self.cells if self.line_in_text(cell.number, 0) <= line_in_text]
        return begun[-1], max(1, line_in_text - self.line_in_text(begun[-1], 0))


def is_notebook(path: str) -> bool:
    return path.endswith(ENDING)


@lru_cache(maxsize=4)
def read_notebook(content: bytes) -> NotebookFile:
    """A script in a notebook's place, as Jupyter exports one, is a single cell."""
    text = readable(content)
    if not text.lstrip().startswith(("{", "<")):
        return NotebookFile((CodeCell(1, _tidy(text)),))
    import nbformat  # slow to import

    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        cells = (
            CodeCell(number, _tidy(cell.source), dict(cell.metadata))
            for number, cell in enumerate(notebook.cells, 1)
            if cell.cell_type == "code"
        )
        others = (dict(cell.metadata) for cell in notebook.cells if cell.cell_type != "code")
        return NotebookFile(tuple(cells), dict(notebook.metadata), tuple(others))
    except Exception as error:  # nbformat raises whatever the odd JSON leads to
        raise DamagedNotebookError(str(error)) from None


def as_read(path: str, content: bytes) -> bytes:
    """A file as a person wants to read it: a notebook's code, and any other file as it is."""
    try:
        is_json = is_notebook(path) and not content.startswith(_HEADING.encode())
        return read_notebook(content).text.encode() if is_json else content
    except DamagedNotebookError:
        return content


def parsable_code(content: bytes) -> str:
    """All the Python that can run, on the lines that it has in `NotebookFile.text`."""

    def runnable(cell: CodeCell) -> str:
        try:
            ast.parse(cell.python)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return "\n" * cell.source.count("\n")
        return cell.python

    with suppress(DamagedNotebookError):
        return "".join(f"\n{runnable(cell)}\n\n" for cell in read_notebook(content).cells)
    return ""


def _tidy(source: str) -> str:
    return _LINE_END.sub("\n", source).rstrip().encode(errors="replace").decode()


def _without_magics(source: str) -> Iterator[str]:
    """A magic can only begin a statement, so a % in a string or within brackets is left alone."""
    start = 0
    while start < len(source):
        if timed := _TIMED.match(source, start):
            yield timed[1]
            start = timed.end()
        elif magic := _MAGIC.match(source, start):
            yield f"{magic[1]}pass" + "\n" * magic[0].count("\n")
            start = magic.end()
        end = _end_of_statement(source, start)
        yield source[start:end]
        start = end


def _end_of_statement(source: str, start: int) -> int:
    depth = 0
    for piece in _PIECE.finditer(source, start):
        depth += (piece[0] in "([{") - (piece[0] in ")]}")
        if piece[0] == "\n" and depth <= 0:
            return piece.end()
    return len(source)
