"""Reading a Python traceback, and cutting it down to the student's own frames."""

import re
from dataclasses import dataclass
from itertools import takewhile

from grader.model.run import CUT_MARK
from grader.text import one_line

_HEADER = "Traceback (most recent call last):"
_FRAME = re.compile(r'  File "(?P<file>.*)", line (?P<line>\d{1,9})(?:, in .*)?')
# The middle of a long traceback is not kept, which leaves half a frame on each side of the cut.
_TORN = re.compile(rf"\n  File .*(?:\n(?!  File ).*){{,4}}{re.escape(CUT_MARK.decode())}.*")
_ERROR = re.compile(r"(?P<name>[A-Za-z_][\w.]*)(?:: .*)?")
_NOT_THEIRS = re.compile(r"[/<]|[A-Za-z]:\\")  # the sandbox has made the student's own paths relative
_ADDRESS = re.compile(r"0x[0-9a-f]{8,}")
_MOST_FRAMES = 6

NEVER_STARTED = "never-started"  # the variety of a failure that no input can change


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
    """The text without the memory addresses that differ from run to run."""
    return _ADDRESS.sub("0x…", text)


def read_traceback(stderr: str) -> Traceback | None:
    _, header, last = steady(stderr).rpartition(_HEADER)
    lines = _TORN.sub("\n", last).splitlines()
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
