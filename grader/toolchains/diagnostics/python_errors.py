"""Explaining a Python error to a beginner: the real cause, and what to try."""

import re
import sys
from dataclasses import replace

from grader.model.checks import Failure
from grader.model.run import Run
from grader.reasons import Words
from grader.toolchains.diagnostics.tracebacks import NEVER_STARTED, RUN_IT, Traceback, read_traceback

_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
_PYTHON_2 = re.compile(
    r"Missing parentheses in call to|multiple exception types must be|^\s*(print [^(]|except \w+, \w+:)"
    r"|name '(xrange|raw_input|unicode|long|reduce)' is not|attribute '(has_key|iter(items|keys|values))'",
    re.MULTILINE,
)
_TRANSCRIPT = re.compile(r">>>|\$ |Python \d\.\d|\S+@\S+[: ].*[$%#]|(PS )?[A-Z]:\\|Last login")
_CONFLICT = re.compile(r"<{7}|={7}|>{7}")
_HINTS = {
    "RecursionError": "The calls nest deeper than Python's limit of about 1,000. Check that the recursion "
    "ends; if it does, keep your own stack in a list, or raise the limit with sys.setrecursionlimit.",
    "IndexError": (
        "A position is outside its list. Print the index and the list's length just before that line."
    ),
    "KeyError": (
        "That key is not in the dictionary. Print the key just before that line, and see where it came from."
    ),
    "NameError": "That name does not exist yet. Check its spelling, and that it is set or imported first.",
    "ValueError": "A value is not one that the function accepts. Print it just before that line.",
    "TypeError": "A value is of the wrong type. Print the types of the values on that line.",
    "ZeroDivisionError": "A number was divided by zero. Check the divisor on that line.",
    "PermissionError": "A graded program has no network, and can use only the files in its own repository.",
    "FileNotFoundError": "Only files that you committed exist here, and paths on your own computer do not.",
}
# By the error's own words, where its name alone says too little. The first that fits is given.
_CLOSER_HINTS = {
    r"^ValueError: (?:invalid literal|could not convert).*: b?''$": (
        "The text is empty, so it is no number. Look for a blank line, or for one read too many."
    ),
    r"^ValueError: (?:invalid literal|could not convert).*\d(?: |\\t|,)+-?\d": (
        "The text holds several numbers. Divide it with split(), and convert each part."
    ),
    r"^ValueError: invalid literal for int.*: b?' *-?\d*\.\d": "The number has a decimal point. Use float().",
    r"^ValueError: (?:invalid literal|could not convert)": (
        "The text is not a number. Print it just before that line, and see where it came from."
    ),
    r"^ValueError: .* values to unpack": (
        "The names before = and the values after it differ in number. Print the values just before that line."
    ),
    r"^ValueError: .*(?:empty (?:sequence|range)|argument is empty)": (
        "There is nothing to choose from. Handle the case in which it is empty."
    ),
    r"^ValueError: .*(?:not in (?:list|tuple|deque)|substring not found)": (
        "What you look for is not there. Test with `in` first."
    ),
    r"^ValueError: (?:math domain error|expected a \w+ input)": (
        "That function is not defined for this number, as with the square root of a negative one."
    ),
    r"^ValueError: I/O operation on closed file": "The file is closed. Use it inside its `with` block.",
    r"^TypeError: .*positional argument": "The call and the function's definition differ in their arguments.",
    r"^\w+Error: .*'NoneType'": "A value is None. Look for a missing `return`, or for x = x.sort().",
    r"^TypeError: .*\b(?:str|string formatting)\b(?!' object (?:is not callable|does not support))": (
        "Text and numbers are mixed on that line. Remember that arguments and input arrive as text."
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
    where = f" on line {frame.line} of {frame.file}" if frame else ""
    failure = _explain(traceback, frame.code if frame else "", where, who, usage)
    never_started = failure.cause == "syntax-error" and not traceback.started
    failure = replace(
        failure, detail=traceback.text, variety=NEVER_STARTED if never_started else traceback.name
    )
    return replace(failure, file=frame.file, line=frame.line) if frame else failure


def _explain(traceback: Traceback, code: str, where: str, who: Words, usage: Words) -> Failure:
    is_syntax = traceback.name in _SYNTAX_ERRORS
    if _PYTHON_2.search(f"{code}\n{traceback.error}"):
        hint = "Use Python 3: print(...) with brackets, range for xrange, and `in` for has_key."
        cause = "syntax-error" if is_syntax else "crash"
        return Failure(f"{who} stopped{where}. This looks like Python 2.", hint, cause)
    if is_syntax:
        return replace(_unreadable(traceback.error, code, where), cause="syntax-error")
    if _NO_SCREEN.search(traceback.error):
        return _needs_a_screen(f"{who} needs a screen{where}, and there is none here.", traceback)
    if traceback.name == "ModuleNotFoundError":
        found = _MISSING_MODULE.search(traceback.error)
        return _missing_module(found[1] if found else "a module", where, who)
    if traceback.name == "EOFError" or "sys.stdin.readline" in code:
        return Failure(f"{who} waits for someone to type{where}, and no one will.", usage, "needs-input")
    return Failure(f"{who} crashed{where} with {traceback.name}.", _hint(traceback, code), "crash")


def _hint(traceback: Traceback, code: str) -> str:
    if re.match(r"(?:.*: *)?raise\b", code):
        return "Your own `raise` stopped it, and nothing caught that. See why this input leads there."
    closer = (hint for sign, hint in _CLOSER_HINTS.items() if re.search(sign, traceback.error))
    return next(closer, _HINTS.get(traceback.name, RUN_IT))


def _needs_a_screen(message: str, traceback: Traceback) -> Failure:
    failure = Failure(message, "Leave the drawing out of the program that you hand in.", "needs-screen")
    if "ImportError" not in traceback.name and traceback.name != "ModuleNotFoundError":
        return failure
    review = "Imports tkinter or turtle, which this Python lacks. Install its Tk package, and grade again."
    return replace(failure, needs_review=True, review=review)


def _missing_module(name: str, where: str, who: Words) -> Failure:
    message = f"{who} imports {name}{where}, and that module is not there."
    if name in sys.stdlib_module_names and name not in _NOT_ON_LINUX:
        review = f"Imports {name}, a standard module that this Python lacks. Give another with --python."
        return Failure(
            message, "This is no fault of yours.", "missing-module", needs_review=True, review=review
        )
    hint = "If you do not use it, delete the import. If it is your own module, commit it."
    review = f"Stopped by the import of {name}, so the rest of the program was not tried."
    return Failure(message, hint, "missing-module", review=review)


def _unreadable(error: str, code: str, where: str) -> Failure:
    if _NOT_UTF_8.search(error):
        message = f"Python cannot read the file{where}, because it was not saved as UTF-8."
        review = "The program was not saved as UTF-8, so it never started."
        return Failure(message, "Save it as UTF-8, and commit it again.", review=review)
    if invisible := _INVISIBLE.search(error):
        message = f"There is an invisible character, {invisible[1]},{where}."
        review = "An invisible character in the code kept the program from starting."
        return Failure(message, "Such characters come with pasted text. Type that line again.", review=review)
    if _CONFLICT.match(code):
        hint = "Choose which version to keep, and delete the lines of <<<<<<<, ======= and >>>>>>>."
        return Failure(f"A git merge conflict was left{where}.", hint)
    if _TRANSCRIPT.match(code):
        hint = (
            "Keep only your program in the file: no prompts such as >>> or $, and none of what was printed."
        )
        return Failure(f"The text{where} looks like a pasted terminal session, not a program.", hint)
    hint = (
        "Check the brackets, colons and indentation there and on the line before. Pseudocode must become "
        "Python."
    )
    return Failure(f"Python cannot read the code{where}.", hint)
