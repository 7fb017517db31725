"""Running lines of calls, and printing a record of each. `records.py` reads them.

The arguments are the program, the repository's root, the graded names with this one first, and options.
Standard input has the lines, with an empty line between one case and the next.
"""

from __future__ import annotations

import ast
import io
import os
import sys
from collections.abc import Iterator
from importlib import import_module
from types import FrameType

from .loading import LoadedProgram, set_timer
from .notation import LONGEST_VALUE, TooLargeError, Writer
from .ties import first_tie

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from typing import Any

# The options.
AS_REFERENCE = "reference"  # lines on which the program fails by accident are left out
WITH_ARGUMENTS = "arguments"  # record them, before and after the call
MAY_VARY = "may-vary"  # the reference need not give the same result twice
ROUNDS = "rounds"  # the reference does, so a drawn line is left out if it lands on a tie
LISTED = "listed-"  # with the place of a case on which the reference may take any number of steps

# Steps, unlike seconds, leave out the same calls on any machine, and leave a slower method plenty of time.
MOST_STEPS = 30_000

# Among several cases, one that takes longer ends the run. It is then tried alone, with all of its time.
_SECONDS_AMONG_OTHERS = 0.05
_MOST_WRITTEN = 2**19  # after which no further case is begun
_MOST_FRAMES = 6
_BUILT_IN = {"set": set, "frozenset": frozenset, "float": float, "range": range, "len": len, "list": list}
_BUILT_IN.update(str=str, bool=bool, iter=iter, next=next)
_FROM_LIBRARY = {"deque": "collections", "Decimal": "decimal", "Fraction": "fractions"}


class _Printed(io.StringIO):
    """Standard output. It is always the one object, since a program may hold on to it."""

    def taken(self) -> str:
        """The beginning of what was printed since the last time."""
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return text

    def close(self) -> None:
        """A program that closes its output must not end the calls."""

    def write(self, text: str) -> int:
        return super().write(text) if self.tell() <= LONGEST_VALUE else len(text)


_printed = _Printed()


def _is_in_program(frame: FrameType, root: str) -> bool:
    return frame.f_globals is not globals() and frame.f_code.co_filename.startswith(root)


class _StepCounter:
    """Within its block, it ends the reference's call after `MOST_STEPS` of Python's tracing events."""

    def __init__(self, root: str) -> None:
        self.steps, self._root = 0, root

    def __enter__(self) -> None:
        sys.settrace(self._enter)

    def __exit__(self, *_: object) -> None:
        sys.settrace(None)

    def _enter(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._count if _is_in_program(frame, self._root) else None

    def _count(self, frame: FrameType, event: str, argument: object) -> Any:
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise TooLargeError
        return self._count


class _Names(dict):  # type: ignore[type-arg]
    """What a line can name. The program's own `list` or `set` must not spoil the arguments."""

    def __init__(self, program: LoadedProgram, target: str) -> None:
        super().__init__({name: each for name, each in _BUILT_IN.items() if name != target})
        self._program, self._target = program, target

    def __missing__(self, name: str) -> object:
        if name in self._program.names:
            return self._program.names[name]
        if name == self._target:  # a built-in of that name will not do
            raise NameError(f"name '{name}' is not defined")
        if name in _FROM_LIBRARY:
            return getattr(import_module(_FROM_LIBRARY[name]), name)
        if name == "datetime":
            return import_module(name)
        raise KeyError(name)


class Caller:
    def __init__(self, program: LoadedProgram, root: str, target: str, options: list[str]) -> None:
        self._program, self._root, self._target, self._options = program, root, target, options
        self._names = _Names(program, target)
        self._sources: dict[str, list[str]] = {}

    def records(self, lines: list[str]) -> Iterator[list[str]]:
        """Of one case. It sees no variable of an earlier one."""
        self._names = _Names(self._program, self._target)
        return map(self.record, lines)

    def answers(self, lines: list[str], is_listed: bool) -> list[list[str]]:
        """As the reference. After an accident it starts again, since the line may have done half its work."""
        left_out: dict[int, list[str]] = {}
        made: list[list[str]] = []
        while (place := len(made)) < len(lines):
            if not made:
                self._names = _Names(self._program, self._target)
            made.append(left_out.get(place) or (self.record if is_listed else self._if_quick)(lines[place]))
            if made[place][0] in ("crashed", "missing", "refused", "huge", "slow"):
                left_out[place], made = ["left-out", *made[place]], []
            elif len(made) == len(lines) and ROUNDS in self._options and not is_listed:
                kept = [place for place in range(len(lines)) if place not in left_out]
                if (
                    tie := first_tie([lines[at] for at in kept], [made[at] for at in kept], self.records)
                ) is not None:
                    left_out[kept[tie]], made = ["left-out", "tie"], []
        kept = [place for place in range(len(lines)) if place not in left_out]
        again = self.records([lines[place] for place in kept])
        is_steady = MAY_VARY in self._options or list(again) == [made[place] for place in kept]
        return made if is_steady else [["left-out", "unsteady"]] * len(lines)

    def _if_quick(self, line: str) -> list[str]:
        counter = _StepCounter(self._root)
        with counter:
            record = self.record(line)
        return ["slow"] if counter.steps > MOST_STEPS else record

    def record(self, line: str) -> list[str]:
        """How it ended, the value or error, what it printed, and the arguments after and before it."""
        sys.stdout = _printed
        _printed.taken()
        given: list[object] = []
        before = after = ""
        graded = self._program.names.get(self._target)
        writer = Writer(opaque=(self._target, graded) if isinstance(graded, type) else None)
        try:
            if WITH_ARGUMENTS in self._options:
                function, arguments, keywords = self._taken_apart(line)
                given = [*arguments, *keywords.values()]
                before = Writer(iterates=False).write(given)
                value = function(*arguments, **keywords)
            else:
                value = self._run(line)
            text = writer.write(value)
            ending, after = writer.oddity or "returned", before and Writer(iterates=False).write(given)
        except TooLargeError:
            ending, text = "huge", ""
        except BaseException as error:
            ending, text = self._about(error)
        return [ending, text, repr(_printed.taken()), after, before]

    def _run(self, line: str) -> object:
        try:
            code = compile(line, "<call>", "eval")
        except SyntaxError:
            exec(compile(line, "<call>", "exec"), self._program.names, self._names)
            return self._names.get(line.partition(" = ")[0])
        return eval(code, self._program.names, self._names)

    def _taken_apart(self, line: str) -> tuple:  # type: ignore[type-arg]
        call = getattr(ast.parse(line).body[0], "value", None)
        if not isinstance(call, ast.Call) or not line.startswith(ast.unparse(call.func) + "("):
            return lambda: self._run(line), (), {}
        function = ast.unparse(call.func)
        return self._run(function), *self._run(f"(lambda *a, **k: (a, k)){line[len(function) :]}")  # type: ignore[misc]

    def _about(self, error: BaseException) -> tuple[str, str]:
        """The ending and the text of a record. The text is a list: see `records.py`."""
        frames, said = self._frames(error), _message(error)
        name = said.split("'")[-2] if said.count("'") > 1 else ""
        if isinstance(error, NameError) and (cause := self._program.error_behind(error, name)):
            error, frames, said = cause, self._frames(cause), _message(cause)
        elif not frames and isinstance(error, (NameError, AttributeError)):
            owner = self._program.names.get(self._target) if isinstance(error, AttributeError) else None
            known = vars(owner) if isinstance(owner, type) else self._program.names
            return "missing", repr([name, *(each for each in known if callable(known[each]))][:200])
        elif not frames and isinstance(error, TypeError):
            return "refused", repr([said])
        kinds = [each.__name__ for each in type(error).__mro__]
        last = f"{kinds[0]}: {said}" if said else kinds[0]
        traceback = "\n".join(["Traceback (most recent call last):", *frames, last])
        return "raised" if self._is_meant(error) else "crashed", repr([traceback, *kinds])

    def _is_meant(self, error: BaseException) -> bool:
        """Whether a `raise` of the program's own made it. An `assert` only rules out a call."""
        entry = error.__traceback__
        while entry and entry.tb_next:
            entry = entry.tb_next
        if entry is None or isinstance(error, AssertionError):
            return False
        code = entry.tb_frame.f_code
        is_raise = code.co_code[entry.tb_lasti] == import_module("opcode").opmap["RAISE_VARARGS"]
        return is_raise and _is_in_program(entry.tb_frame, self._root)

    def _frames(self, error: BaseException) -> list[str]:
        """The last few in the program's own files, as a traceback shows them."""
        places: dict[tuple[str, int, str], None] = {}
        entry = error.__traceback__
        while entry:
            code = entry.tb_frame.f_code
            if _is_in_program(entry.tb_frame, self._root):
                place = code.co_filename, entry.tb_lineno or 1, code.co_name
                places.pop(place, None)
                places[place] = None
            entry = entry.tb_next
        return [
            f'  File "{path[len(self._root) :]}", line {number}, in {name}\n    {self._line(path, number)}'
            for path, number, name in list(places)[-_MOST_FRAMES:]
        ]

    def _line(self, path: str, number: int) -> str:
        if path not in self._sources:
            try:
                with open(path, encoding="utf-8", errors="replace") as file:
                    self._sources[path] = file.readlines()
            except OSError:  # a notebook's cell. `linecache` is too slow to import for every error
                self._sources[path] = import_module("linecache").getlines(path)
        return "".join(self._sources[path][number - 1 : number]).strip()[:200]


def _message(error: BaseException) -> str:
    try:
        return str(error)[:300].partition("\n")[0]
    except Exception:  # the program wrote its __str__
        return ""


def main() -> None:
    path, way_up, names, *options = sys.argv[1:]
    graded = names.split(",")
    root = os.path.join(os.path.abspath(way_up), "")
    cases = [case.split("\n") for case in sys.stdin.buffer.read().decode().split("\n\n")]
    report, written = os.fdopen(os.dup(1), "wb"), 0
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.argv, sys.path[0], sys.stdout = [path], os.getcwd(), _printed

    def tell(fields: list[str]) -> int:
        count = report.write("\t".join(fields).encode(errors="backslashreplace") + b"\n")
        report.flush()
        return count

    try:
        program = LoadedProgram(path, graded)
    except (SyntaxError, ValueError) as error:  # before 3.11.4, a file in UTF-16 gives the second
        unreadable = error if isinstance(error, SyntaxError) else SyntaxError(str(error))
        sys.excepthook(type(unreadable), unreadable.with_traceback(None), None)
        sys.exit(1)
    tell(["loaded", str(program.slow_line)])
    caller = Caller(program, root, graded[0], options)
    for place, lines in enumerate(cases):
        set_timer(_SECONDS_AMONG_OTHERS if cases[1:2] else 0)
        is_listed = f"{LISTED}{place}" in options
        for fields in caller.answers(lines, is_listed) if AS_REFERENCE in options else caller.records(lines):
            written += tell(fields) + LONGEST_VALUE * (fields[0] == "huge")
        if written > _MOST_WRITTEN:
            break
    os._exit(0)  # without waiting for the program's threads
