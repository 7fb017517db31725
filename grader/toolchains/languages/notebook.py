"""A Jupyter notebook. A script of ours, laid beside it, runs its cells and is what tests import."""

import posixpath
import re
from dataclasses import replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Self

from grader.model.assignment import Program
from grader.model.case import Case
from grader.model.checks import Failure
from grader.model.run import Command, Run
from grader.model.tree import Tree
from grader.reasons import Reason, Value, Words, reason
from grader.text import one_line
from grader.text.notebooks import (
    ENDING,
    CodeCell,
    DamagedNotebookError,
    NotebookFile,
    as_read,
    is_notebook,
    read_notebook,
)
from grader.toolchains.languages import inside
from grader.toolchains.languages.python import Python

_IN_A_CELL = re.compile(r"(.*\.ipynb), cell (\d{1,9})")  # as `inside.cells` names a cell's file
# As in grader.check("q1"), ok.grade("q1") and check("tests/q1.py").
_CHECK = re.compile(r"""(?m)^[^#\n]*?\b(?:check|grade)\(["'](?:tests/)?([^"'\n]+?)(?:\.py)?["']\)""")
_STOPPED = "CellStopped"  # its error for a cell that takes too long
_UNUSABLE = "UnusableNotebookError"  # for one that is missing or damaged
_SCRIPT = """\
__cells__ = {{"__name__": "builtins"}}
exec(compile({runner!r}, "<notebook>", "exec"), __cells__)
__cells__ = __cells__["Cells"]({file!r}, {cells!r}, globals())
__cells__.start()
"""


class Notebook(Python):
    @classmethod
    def of(cls, program: Program, tree: Tree) -> Self:
        script = _script(program.path, tree.read(program.path))
        program = replace(program, laid_over={**program.laid_over, _script_path(program.path): script})
        return cls(program, tree.overlaid(program.laid_over))

    def usual_run(self) -> tuple[str, ...]:
        return "ipython", self.program.name

    def tools(self) -> list[str]:
        return self._as_script.tools()

    def command(self, case: Case) -> Command:
        """A harness may name another of the student's notebooks, and gets a script for that too."""
        command = self._as_script.command(case)
        others = {word: _script_path(word) for word in command.argv if case.harness and is_notebook(word)}
        scripts = {
            script: _script(path, self.tree.read(posixpath.join(command.folder, path)))
            for path, script in others.items()
        }
        argv = tuple(others.get(word, word) for word in command.argv)
        return replace(command, argv=argv, files={**command.files, **scripts})

    def completed(self, run: Run) -> Run:
        return replace(run, source=self._code)

    def in_its_own_terms(self, failure: Failure) -> Failure:
        path = self._notebook_of(failure)
        if (content := self.tree.read(path)) is None:
            message = reason("notebook.missing", file=one_line(path))
            return replace(failure, message=message, hint="", detail="", file=None, line=None)
        if (notebook := _opened(content)) is None:
            message, review = (
                reason("notebook.damaged", file=one_line(path)),
                reason("notebook.review-damaged"),
            )
            return replace(failure, message=message, hint="", detail="", file=path, line=None, review=review)
        found = _IN_A_CELL.fullmatch(failure.file or "")
        if not (found and isinstance(failure.line, int)):
            return failure
        line = notebook.line_in_text(int(found[2]), failure.line)
        if failure.variety == _STOPPED:
            message = reason("notebook.stopped", cell=int(found[2]), file=one_line(path))
            failure = replace(failure, message=message, hint=reason("ending.cpu-limit-hint"), detail="")
        return replace(failure, message=_naming_cells(failure.words), file=path, line=line)

    def _notebook_of(self, failure: Failure) -> str:
        """The one whose cell or script failed, or else the program."""
        if found := _IN_A_CELL.fullmatch(failure.file or ""):
            return found[1] if self.tree.read(found[1]) is not None else self.program.path
        if failure.file and failure.variety.endswith(_UNUSABLE):
            return failure.file.removesuffix(".py") + ENDING
        return self.program.path

    @property
    def _as_script(self) -> Python:
        return Python(replace(self.program, path=_script_path(self.program.path)), self.tree)

    @cached_property
    def _code(self) -> bytes:
        return as_read(self.program.path, self.tree.read(self.program.path) or b"")


def marks_of(cell: CodeCell) -> list[str]:
    """The names of the tests that belong at this cell: its id for nbgrader, and what it has Otter check."""
    own = cell.metadata.get("nbgrader")
    ids = [str(own["grade_id"])] if isinstance(own, dict) and "grade_id" in own else []
    return ids + _CHECK.findall(cell.source)


def _opened(content: bytes) -> NotebookFile | None:
    try:
        return read_notebook(content)
    except DamagedNotebookError:
        return None


def _script_path(path: str) -> str:
    return f"{path.removesuffix(ENDING)}.py"


def _script(path: str, content: bytes | None) -> bytes:
    if content is None or (notebook := _opened(content)) is None:
        return f"class {_UNUSABLE}(Exception): pass\nraise {_UNUSABLE}\n".encode()
    cells = [(cell.number, cell.python, marks_of(cell)) for cell in notebook.cells]
    return _SCRIPT.format(runner=_runner(), file=posixpath.basename(path), cells=cells).encode()


@cache
def _runner() -> str:
    return (files(inside) / "cells.py").read_text("utf-8")


def _naming_cells(words: Words) -> Words:
    if isinstance(words, str):
        return words
    if words.code == "crash.where" and (found := _IN_A_CELL.fullmatch(str(words.values["file"]))):
        return reason("notebook.where", line=words.values["line"], cell=int(found[2]), file=found[1])
    return Reason(
        words.code, {name: _within(value) for name, value in words.values.items()}, words.staff_values
    )


def _within(value: Value) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_within, value))
    return _naming_cells(value) if isinstance(value, Reason) else value
