"""Runs a notebook's cells in the sandbox. It imports nothing of the grader's, and works in Python 3.9."""

from __future__ import annotations
import __future__

import ast
import inspect
import linecache
import os
import re
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from types import CodeType
from typing import Any

_LACKED = re.compile(r"(?:^name|^cannot import name|^module '.*' has no attribute) '(\w+)'")
_WRITES = re.compile(r"\b(?:print|write|writelines)\(")

_SHARE_OF_A_CELL, _SHARE_AFTER_A_HANG = 0.7, 0.1


class CellStopped(BaseException):
    """As if the student had pressed Jupyter's stop button."""


class Cells:
    """Each cell is its number, its Python, and the marks by which a test can find its place."""

    def __init__(self, file: str, cells: list[tuple[int, str, list[str]]], namespace: dict[str, Any]) -> None:
        self._file = os.path.join(os.path.dirname(os.path.abspath(namespace["__file__"])), file)
        self._cells, self._done, self._namespace = cells, 0, namespace
        self._failures: list[tuple[str, BaseException]] = []  # with the code that did not finish
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        namespace["display"] = print

    def start(self) -> None:
        """A program fails only if a cell that writes does, since only then is its output not whole."""
        if self._namespace.get("__paused__"):
            return
        self.run()
        lost = [error for code, error in self._failures if _WRITES.search(code)]
        if self._namespace["__name__"] == "__main__" and lost:
            cause = self.cause_of(lost[0])
            traceback.print_exception(type(cause), cause, cause.__traceback__, chain=False)
            sys.exit(1)

    def run(self, until: str = "", instead: Mapping[str, Callable[[], None]] = {}) -> None:
        """Up to the cell with the mark `until`, or to the end. Marked cells may have stand-ins.

        A cell that was copied keeps its marks, and as in nbgrader only the last one counts.
        """
        places = {mark: place for place, (_, _, marks) in enumerate(self._cells, 1) for mark in marks}
        stand_ins = {places[mark]: instead[mark] for mark in instead if mark in places}
        for number, code, _ in self._cells[self._done : places.get(until)]:
            self._done += 1
            has_hung = any(isinstance(error, CellStopped) for _, error in self._failures)
            try:
                with _stopped_after(_SHARE_AFTER_A_HANG if has_hung else _SHARE_OF_A_CELL):
                    stand_ins.get(self._done, partial(self._run, f"{self._file}, cell {number}", code))()
            except BaseException as error:
                if not (isinstance(error, SystemExit) and error.code in (None, 0)):
                    self._failures.append((code, error))

    def cause_of(self, error: BaseException) -> BaseException:
        """If it comes from the lack of a name, the error of the cell that was to define it."""
        for code, earlier in reversed(self._failures):
            lacked = isinstance(error, (NameError, ImportError, AttributeError)) and _LACKED.match(str(error))
            if lacked and earlier is not error and _defines(code, lacked[1]):
                error = earlier
        return error

    def _run(self, file: str, code: str) -> None:
        """A cell goes on past a missing module and its uses. It is often a tool that only Jupyter has."""
        linecache.cache[file] = (len(code), None, f"{code}\n".splitlines(keepends=True), file)
        for statement in ast.parse(code, file).body:
            if self._namespace.get("__paused__"):
                _open_main_guard(statement)
            compiled = compile(ast.Module([statement], []), file, "exec", self._flags, True)
            self._flags |= compiled.co_flags & __future__.annotations.compiler_flag
            try:
                _execute(compiled, self._namespace)
            except Exception as error:
                if not isinstance(self.cause_of(error), ImportError):
                    raise
                self._failures.append((ast.unparse(statement), error))


def _open_main_guard(statement: ast.stmt) -> None:
    """It holds in Jupyter, where a notebook's own tests were meant to run."""
    if isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'":
        statement.test = ast.copy_location(ast.Constant(True), statement)


def _execute(code: CodeType, namespace: dict[str, Any]) -> None:
    result = eval(code, namespace)
    if code.co_flags & inspect.CO_COROUTINE:
        import asyncio  # slow to import

        asyncio.run(result)


@contextmanager
def _stopped_after(share: float) -> Iterator[None]:
    """Of the run's CPU time. Outside a sandbox for Linux there may be no limit to take a share of."""
    seconds = 0
    if sys.platform == "linux" and threading.current_thread() is threading.main_thread():
        import resource

        seconds = resource.getrlimit(resource.RLIMIT_CPU)[0] // 3 - 1  # undoes `backstop_seconds`
    if seconds <= 0:
        yield
        return

    def stop(*_: object) -> None:
        raise CellStopped

    usual = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, share * seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, usual)


def _defines(code: str, name: str) -> bool:
    named = rf"\b(?:def|class|import|as) +(?:\w+, *)*{name}\b|^[ \t]*(?:\w+, *)*{name}\b[\w, :]*=(?!=)"
    return bool(re.search(named, code, re.MULTILINE))
