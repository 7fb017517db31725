"""Loading a program for the sake of its definitions, whatever else it does at the top of its file."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import ast
import builtins
import os
import sys
from types import ModuleType

_SECONDS_FOR_A_STATEMENT = 1
_SECONDS_AFTER_A_SLOW_ONE = 0.05  # or a few of them would use up the time for the calls
_SOON = 0.001
_ANNOTATIONS_AS_TEXT = 0x1000000  # `__future__.annotations.compiler_flag`
_CELLS = "__cells__"  # in the script that stands for a notebook, what runs its cells


class _Abandoned(BaseException):
    """Ends a statement. It is raised again and again, since a bare `except:` in a loop would swallow it."""


def set_timer(seconds: float, then_every: float = 0) -> None:
    """SIGPROF comes after that much CPU time. 0 means never."""
    if sys.platform != "win32":  # where only `grade check` runs, on its user's own work
        _signal.setitimer(_signal.ITIMER_PROF, seconds, then_every)


def _on_timer(handler: object) -> None:
    if sys.platform != "win32":
        _signal.signal(_signal.SIGPROF, handler)


class LoadedProgram:
    """Its statements are run one by one. One that fails, asks for input or never ends is passed over."""

    def __init__(self, path: str, graded: list[str]) -> None:
        """`graded` are the names of the assignment's functions and classes."""
        name = os.path.splitext(os.path.basename(path))[0]
        module = ModuleType(name)
        module.__file__ = self._path = os.path.abspath(path)
        sys.modules.setdefault(name, module)
        self.names = vars(module)
        self.slow_line = 0  # of a statement that was given up because it took too long
        self._seconds: float = _SECONDS_FOR_A_STATEMENT
        self._errors: list[tuple[ast.stmt, BaseException]] = []
        with open(path, "rb") as file:
            statements = ast.parse(file.read(), self._path).body
        # Compiling the whole finds the errors that parsing does not, and the effect of `from __future__`.
        whole = compile(ast.Module(statements, []), self._path, "exec", dont_inherit=True)
        _on_timer(self._interrupt)
        for statement in statements:
            if not _only_tries_out(statement, graded):
                self._run(statement, whole.co_flags & _ANNOTATIONS_AS_TEXT)
        _on_timer(_signal.SIG_DFL)

    def error_behind(self, lack: NameError, name: str) -> BaseException | None:
        """The error of the statement that would have defined this name, if there was one."""
        if _CELLS in self.names:
            cause: BaseException = self.names[_CELLS].cause_of(lack)
            return None if cause is lack else cause
        return next((error for each, error in self._errors if {name, "*"} & _names_bound(each)), None)

    def _run(self, statement: ast.stmt, flags: int) -> None:
        code = compile(ast.Module([statement], []), self._path, "exec", flags, dont_inherit=True)
        self._line, self._has_asked, real_input = statement.lineno, False, builtins.input
        try:
            if not _may_take_long(statement):
                builtins.input = self._input
                set_timer(self._seconds, _SOON)
            exec(code, self.names)
        except _Abandoned:
            pass
        except BaseException as error:
            self._errors.append((statement, error))
        finally:
            set_timer(0)
            builtins.input = real_input
        if self.slow_line:
            self._seconds = _SECONDS_AFTER_A_SLOW_ONE

    def _input(self, prompt: object = "") -> str:
        if not self._has_asked:
            self._has_asked = True
            set_timer(_SOON, _SOON)
        raise _Abandoned

    def _interrupt(self, number: int, frame: object) -> None:
        if getattr(frame, "f_globals", None) is not globals():
            self.slow_line = self.slow_line or (0 if self._has_asked else self._line)
            raise _Abandoned


def _may_take_long(statement: ast.stmt) -> bool:
    """A definition, an import, or a whole notebook."""
    return isinstance(statement, (ast.FunctionDef, ast.ClassDef)) or any(
        isinstance(node, ast.alias) or getattr(node, "id", "") == _CELLS for node in ast.walk(statement)
    )


def _only_tries_out(statement: ast.stmt, graded: list[str]) -> bool:
    """Such a statement defines nothing, and could only hang or leave state behind."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    is_trial = isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("print", *graded)
    return is_trial or isinstance(statement, ast.Assert)


def _names_bound(statement: ast.stmt) -> set[str]:
    names = {getattr(statement, "name", "")}
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names
