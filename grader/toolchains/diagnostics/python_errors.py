"""Explaining a Python error to a beginner: the real cause, and what to try."""

import re
import sys
from dataclasses import replace

from grader.model.checks import Failure
from grader.model.run import Run
from grader.reasons import Reason, Words, reason
from grader.toolchains.diagnostics.crashes import NO_SUCH_FILE, RUN_IT
from grader.toolchains.diagnostics.tracebacks import NEVER_STARTED, Traceback, read_traceback

_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
_PYTHON_2 = re.compile(
    r"Missing parentheses in call to|multiple exception types must be|^\s*(print [^(]|except \w+, \w+:)"
    r"|name '(xrange|raw_input|unicode|long|reduce)' is not|attribute '(has_key|iter(items|keys|values))'",
    re.MULTILINE,
)
_TRANSCRIPT = re.compile(r">>>|\$ |Python \d\.\d|\S+@\S+[: ].*[$%#]|(PS )?[A-Z]:\\|Last login")
_CONFLICT = re.compile(r"<{7}|={7}|>{7}")
_HINTS = {
    "RecursionError": reason("python.recursion-error"),
    "IndexError": reason("python.index-error"),
    "KeyError": reason("python.key-error"),
    "NameError": reason("python.name-error"),
    "ValueError": reason("python.value-error"),
    "TypeError": reason("python.type-error"),
    "ZeroDivisionError": reason("python.zero-division"),
    "PermissionError": reason("python.permission-error"),
    "FileNotFoundError": NO_SUCH_FILE,
}
# For errors whose name says too little, hints by the error's text. The first that matches is given.
_CLOSER_HINTS = {
    r"^ValueError: (?:invalid literal|could not convert).*: b?''$": reason("python.empty-number"),
    r"^ValueError: (?:invalid literal|could not convert).*\d(?: |\\t|,)+-?\d": reason(
        "python.several-numbers"
    ),
    r"^ValueError: invalid literal for int.*: b?' *-?\d*\.\d": reason("python.decimal-point"),
    r"^ValueError: (?:invalid literal|could not convert)": reason("python.not-a-number"),
    r"^ValueError: .* values to unpack": reason("python.unpacking"),
    r"^ValueError: .*(?:empty (?:sequence|range)|argument is empty)": reason("python.empty-sequence"),
    r"^ValueError: .*(?:not in (?:list|tuple|deque)|substring not found)": reason("python.not-in-list"),
    r"^ValueError: (?:math domain error|expected a \w+ input)": reason("python.math-domain"),
    r"^ValueError: I/O operation on closed file": reason("python.closed-file"),
    r"^TypeError: .*positional argument": reason("python.arguments"),
    r"^\w+Error: .*'NoneType'": reason("python.none-value"),
    r"^TypeError: .*\b(?:str|string formatting)\b(?!' object (?:is not callable|does not support))": reason(
        "python.text-and-numbers"
    ),
}
_NOT_UTF_8 = re.compile(r"Non-UTF-8 code|'utf-8' codec can't decode|contain null bytes|encoding problem")
_INVISIBLE = re.compile(r"invalid non-printable character (U\+\w+)")
_NO_SCREEN = re.compile(
    r"display name|connect to display|No available video|named '_?tkinter'|libtk|libtcl|usable \w+\.tcl"
)
_MISSING_MODULE = re.compile(r"No module named '(\w+)")
_NOT_ON_LINUX = {"msvcrt", "winreg", "winsound", "msilib", "nt", "_winapi"}


def explain_traceback(run: Run, who: Words, usage: Words) -> Failure | None:
    traceback = read_traceback(run.stderr.decode(errors="replace"))
    if traceback is None:
        return None
    frame = traceback.frames[-1] if traceback.frames else None
    where = reason("crash.where", line=frame.line, file=frame.file) if frame else None
    failure = _explain(traceback, frame.code if frame else "", where, who, usage)
    never_started = failure.cause == "syntax-error" and not traceback.started
    failure = replace(
        failure, detail=traceback.text, variety=NEVER_STARTED if never_started else traceback.name
    )
    return replace(failure, file=frame.file, line=frame.line) if frame else failure


def _explain(traceback: Traceback, code: str, where: Reason | None, who: Words, usage: Words) -> Failure:
    is_syntax = traceback.name in _SYNTAX_ERRORS
    if _PYTHON_2.search(f"{code}\n{traceback.error}"):
        cause = "syntax-error" if is_syntax else "crash"
        return Failure(reason("python.python-2", who=who, where=where), cause=cause)
    if is_syntax:
        return replace(_unreadable(traceback.error, code, where), cause="syntax-error")
    if _NO_SCREEN.search(traceback.error):
        return _needs_a_screen(traceback, where, who)
    if traceback.name == "ModuleNotFoundError":
        found = _MISSING_MODULE.search(traceback.error)
        return _missing_module(found[1] if found else reason("python.a-module"), where, who)
    if traceback.name == "EOFError" or "sys.stdin.readline" in code:
        return Failure(reason("python.waits", who=who, where=where), usage, "needs-input")
    message = reason("crash.with-error", who=who, where=where, error=traceback.name)
    return Failure(message, _hint(traceback, code), "crash")


def _hint(traceback: Traceback, code: str) -> Reason:
    if re.match(r"(?:.*: *)?raise\b", code):
        return reason("python.own-raise")
    closer = (hint for sign, hint in _CLOSER_HINTS.items() if re.search(sign, traceback.error))
    return next(closer, _HINTS.get(traceback.name, RUN_IT))


def _needs_a_screen(traceback: Traceback, where: Reason | None, who: Words) -> Failure:
    failure = Failure(reason("python.needs-screen", who=who, where=where), cause="needs-screen")
    if "ImportError" not in traceback.name and traceback.name != "ModuleNotFoundError":
        return failure
    return replace(failure, needs_review=True, review=reason("python.review-no-tk"))


def _missing_module(name: Words, where: Reason | None, who: Words) -> Failure:
    failure = Failure(
        reason("python.missing-module", who=who, name=name, where=where), cause="missing-module"
    )
    if name in sys.stdlib_module_names and name not in _NOT_ON_LINUX:
        review = reason("python.review-standard-module", name=name)
        return replace(failure, hint=reason("python.not-your-fault"), needs_review=True, review=review)
    return replace(failure, review=reason("python.review-import", name=name))


def _unreadable(error: str, code: str, where: Reason | None) -> Failure:
    if _NOT_UTF_8.search(error):
        return Failure(reason("python.not-utf-8", where=where), review=reason("python.review-not-utf-8"))
    if invisible := _INVISIBLE.search(error):
        message = reason("python.invisible", character=invisible[1], where=where)
        return Failure(message, review=reason("python.review-invisible"))
    if _CONFLICT.match(code):
        return Failure(reason("python.conflict", where=where))
    if _TRANSCRIPT.match(code):
        return Failure(reason("python.transcript", where=where))
    return Failure(reason("python.syntax", where=where))
