"""Reading a Python traceback, cutting it down to the student's own frames, and explaining it."""

import re
from dataclasses import dataclass
from itertools import takewhile

from grader.interface.checks import Failure
from grader.sandbox.facts import Run
from grader.text import one_line

_HEADER = "Traceback (most recent call last):"
_FRAME = re.compile(r'  File "(?P<file>.*)", line (?P<line>\d{1,9})(?:, in .*)?')
_ERROR = re.compile(r"(?P<name>[A-Za-z_][\w.]*)(?:: .*)?")
_NOT_THEIRS = re.compile(r"[/<]|[A-Za-z]:\\")  # the sandbox has made the student's own paths relative
_ADDRESS = re.compile(r"0x[0-9a-f]{8,}")
_MOST_FRAMES = 6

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
RUN_IT = "Run the command yourself, and start from the last line of the error."


@dataclass(frozen=True)
class Frame:
    file: str
    line: int
    shown: tuple[str, ...]

    @property
    def code(self) -> str:
        return self.shown[1].strip() if len(self.shown) > 1 else ""


@dataclass(frozen=True)
class Traceback:
    name: str
    error: str  # the whole last line
    frames: tuple[Frame, ...]
    started: bool  # False if Python refused the main file before running any of it

    @property
    def text(self) -> str:
        frames = list(dict.fromkeys(self.frames))[-_MOST_FRAMES:]  # a recursion's frames, once each
        return "\n".join(
            [*[_HEADER] * self.started, *(line for frame in frames for line in frame.shown), self.error]
        )


def steady(text: str) -> str:
    """Without the memory addresses that differ from run to run."""
    return _ADDRESS.sub("0x…", text)


def read_traceback(stderr: str) -> Traceback | None:
    _, header, last = steady(stderr).rpartition(_HEADER)
    lines = last.splitlines()
    places = [(place, found) for place, line in enumerate(lines) if (found := _FRAME.fullmatch(line))]
    after = lines[places[-1][0] :] if places else [line for line in lines if line.startswith("SyntaxError")]
    error = next(filter(None, map(_ERROR.fullmatch, after)), None)
    if error is None:
        return None
    frames = [
        Frame(
            found["file"],
            int(found["line"]),
            tuple(map(one_line, [lines[place], *_code(lines[place + 1 :])])),
        )
        for place, found in places
        if not _NOT_THEIRS.match(found["file"])
    ]
    return Traceback(error["name"], one_line(error[0], 300), tuple(frames), started=bool(header))


def _code(lines: list[str]) -> list[str]:
    return list(takewhile(lambda line: line.startswith("    "), lines[:4]))


def explain_traceback(run: Run, who: str, usage: str) -> Failure | None:
    traceback = read_traceback(run.stderr.decode(errors="replace"))
    if traceback is None:
        return None
    cause, message, hint = _explain(traceback, who, usage, left=next(iter(run.files), None))
    variety = NEVER_STARTED if cause == "syntax-error" and not traceback.started else traceback.name
    file, line = (traceback.frames[-1].file, traceback.frames[-1].line) if traceback.frames else (None, None)
    return Failure(message, hint, cause, traceback.text, variety, file, line)


def _explain(traceback: Traceback, who: str, usage: str, left: str | None) -> tuple[str, str, str]:
    frame = traceback.frames[-1] if traceback.frames else None
    where = f" on line {frame.line} of {frame.file}" if frame else ""
    code = frame.code if frame else ""
    cause = "syntax-error" if traceback.name in _SYNTAX_ERRORS else "crash"
    if _PYTHON_2.search(f"{code}\n{traceback.error}"):
        hint = "Use Python 3: print(...) with brackets, range for xrange, and `in` for has_key."
        return cause, f"{who} stopped{where}. This looks like Python 2.", hint
    if cause == "syntax-error":
        return cause, *_unreadable(code, where)
    if traceback.name == "ModuleNotFoundError":
        hint = "Use the standard library and your own files. If the module is yours, commit it."
        return "missing-module", f"{who} imports a module that is not there{where}.", hint
    if traceback.name == "EOFError" or "sys.stdin.readline" in code:
        return "needs-input", f"{who} waits for someone to type{where}, and no one will.", usage
    unfinished = f" It left {one_line(left)} unfinished." if left else ""
    return (
        cause,
        f"{who} crashed{where} with {traceback.name}.{unfinished}",
        _HINTS.get(traceback.name, RUN_IT),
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
