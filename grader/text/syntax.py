"""Source code in pieces, each with its kind, as Pygments reads it.

One of Pygments' patterns can take hours on an unlucky text, and a match cannot be stopped from another
thread. So the lexers run in a process of their own, `syntax_process.py`, under a limit of CPU time.
"""

import atexit
import marshal
import re
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import pygments
from pygments.token import string_to_tokentype

from grader.errors import MachineError
from grader.text import syntax_process

# Ordinary code takes under a tenth of this.
_LEAST_SECONDS, _SECONDS_A_CHARACTER = 1, 25e-6
_PADDING = re.compile(r"([^\S\n]{100})[^\S\n]+")

_idle: list["_Lexers"] = []


class TooSlowError(Exception):
    """The text could not be read in time."""


def without_padding(text: str) -> str:
    """With each run of blanks cut to 100, so that they cannot make a program too slow to read."""
    return _PADDING.sub(r"\1", text)


def pieces(text: str, language: str) -> list[tuple[Any, str]]:
    """Pygments' type of token and the text, for each piece. Many threads may call at once."""
    try:
        lexers = _idle.pop()
    except IndexError:
        lexers = _Lexers()
    try:
        found = lexers.ask(text, language, _LEAST_SECONDS + _SECONDS_A_CHARACTER * len(text))
    except BaseException:
        lexers.close()
        raise
    _idle.append(lexers)
    return [(_token_type(name), piece) for name, piece in found]


_token_type = cache(string_to_tokentype)


class _Lexers:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-IS", syntax_process.__file__, Path(pygments.__file__).parents[1]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the caller
        )

    def ask(self, text: str, language: str, seconds: float) -> list[tuple[str, str]]:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        with suppress(BrokenPipeError, EOFError):
            marshal.dump((text, language, seconds), requests)
            requests.flush()
            found: list[tuple[str, str]] = marshal.loads(marshal.load(replies))
            return found
        if sys.platform != "win32" and self._process.wait() == -signal.SIGPROF:
            raise TooSlowError
        raise MachineError("The process that reads source code was killed. Is the machine short of memory?")

    def close(self) -> None:
        self._process.kill()
        with suppress(BrokenPipeError):
            self._process.__exit__(None, None, None)


@atexit.register
def _close_idle() -> None:
    while _idle:
        _idle.pop().close()
