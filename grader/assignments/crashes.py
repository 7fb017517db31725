"""Saying why a run did not finish."""

import re
import signal

from grader.assignments.interface import Failure
from grader.assignments.tracebacks import Traceback, read_traceback, steady
from grader.sandbox.facts import Limit, Limits, Run
from grader.text import one_line

NEVER_STARTED = "never-started"  # the variety of a failure that no input can change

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
    "ValueError": "Print the value just before that line. Remember that arguments and input arrive as text.",
    "TypeError": (
        "Print the types of the values on that line. Remember that arguments and input arrive as text."
    ),
    "PermissionError": "A graded program has no network, and can use only the files in its own repository.",
    "FileNotFoundError": "Only files that you committed exist here, and paths on your own computer do not.",
}
_RUN_IT = "Run the command yourself, and start from the last line of the error."


def diagnose(run: Run, limits: Limits, usage: str) -> Failure | None:
    """None for a run that finished. `usage` says where the program should get its input."""
    if run.limit:
        return _over_limit(run.limit, limits)
    if run.exit_code == 0:
        return None
    stderr = run.stderr.decode(errors="replace")
    if traceback := read_traceback(stderr):
        cause, message, hint = _explain(traceback, usage, left=next(iter(run.files), None))
        never_started = cause == "syntax-error" and not traceback.started
        file, line = (
            (traceback.frames[-1].file, traceback.frames[-1].line) if traceback.frames else (None, None)
        )
        return Failure(
            message,
            hint,
            cause,
            traceback.text,
            NEVER_STARTED if never_started else traceback.name,
            file,
            line,
        )
    last_words = "\n".join(map(one_line, steady(stderr.strip() or run.text.strip()).splitlines()[-8:]))
    if run.exit_code < 0:
        name = next((each.name for each in signal.Signals if each == -run.exit_code), str(-run.exit_code))
        hint = (
            "SIGSEGV usually means endless recursion, or memory used out of bounds."
            if name == "SIGSEGV"
            else _RUN_IT
        )
        return Failure(f"Your program was ended by the signal {name}.", hint, "crash", last_words, name)
    message = f"Your program exited with status {run.exit_code}, which means failure. Success is 0."
    hint = "This input is valid. Run the command yourself, and see what makes the program give up."
    return Failure(message, hint, "crash", last_words, f"status {run.exit_code}")


def _explain(traceback: Traceback, usage: str, left: str | None) -> tuple[str, str, str]:
    frame = traceback.frames[-1] if traceback.frames else None
    where = f" on line {frame.line} of {frame.file}" if frame else ""
    code = frame.code if frame else ""
    cause = "syntax-error" if traceback.name in _SYNTAX_ERRORS else "crash"
    if _PYTHON_2.search(f"{code}\n{traceback.error}"):
        hint = "Use Python 3: print(...) with brackets, range for xrange, and `in` for has_key."
        return cause, f"Your program stopped{where}. This looks like Python 2.", hint
    if cause == "syntax-error":
        return cause, *_unreadable(code, where)
    if traceback.name == "ModuleNotFoundError":
        hint = "Use the standard library and your own files. If the module is yours, commit it."
        return "missing-module", f"Your program imports a module that is not there{where}.", hint
    if traceback.name == "EOFError" or "sys.stdin.readline" in code:
        return "needs-input", f"Your program waits for someone to type{where}, and no one will.", usage
    unfinished = f" It left {one_line(left)} unfinished." if left else ""
    return (
        cause,
        f"Your program crashed{where} with {traceback.name}.{unfinished}",
        _HINTS.get(traceback.name, _RUN_IT),
    )


def _unreadable(code: str, where: str) -> tuple[str, str]:
    if _CONFLICT.match(code):
        hint = "Choose which version to keep, and delete the lines of <<<<<<<, ======= and >>>>>>>."
        return f"A git merge conflict was left{where}.", hint
    if _TRANSCRIPT.match(code):
        hint = (
            "Keep only your program in the file: no prompts such as >>> or $, and none of what was printed."
        )
        return f"The text{where} looks like a pasted terminal session, not a program.", hint
    hint = (
        "Check the brackets, colons and indentation there and on the line before. Pseudocode must become "
        "Python."
    )
    return f"Python cannot read the code{where}.", hint


def _over_limit(limit: Limit, limits: Limits) -> Failure:
    message, hint = {
        "cpu-limit": (
            f"was still computing after {limits.cpu_seconds:g} seconds",
            "Look for a loop whose condition never becomes false.",
        ),
        "wall-limit": (
            f"was still waiting after {limits.wall_seconds:g} seconds",
            "Remove calls that sleep, or that wait for a window, a key or another process.",
        ),
        "memory-limit": (
            f"used more than {limits.memory_mb} MB of memory",
            "Look for a list or a string that keeps growing.",
        ),
        "process-limit": (
            f"started too many processes or threads (the limit is {limits.processes} at once)",
            "One process is enough for this assignment.",
        ),
        "disk-limit": (
            f"wrote more than {limits.disk_mb} MB to files",
            "Look for a loop that writes and never ends.",
        ),
        "output-limit": (
            f"printed more than {limits.output_mb} MB",
            "Look for a loop that prints and never ends. Ordinary debugging output is fine.",
        ),
    }[limit]
    return Failure(f"Your program {message}, and was stopped.", hint, limit)
