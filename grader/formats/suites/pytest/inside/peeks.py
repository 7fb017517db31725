"""Noticing when the program opens a test file, or looks at a test's variables."""

from __future__ import annotations

import os
import sys
from types import FrameType
from typing import Any

from . import REAL_BUILTINS
from .authors import Authors

__builtins__ = REAL_BUILTINS

# The doubts that this module raises.
READ_TESTS, READ_VARIABLES = "read-tests", "read-variables"

# These read source files for honest ends, such as to import one or to print a traceback.
_READERS = {"importlib", "traceback", "warnings", "logging", "doctest", "unittest", "_pytest", "hypothesis"}
_INSIDES = {"f_locals", "f_globals", "code_context"}


class Snooping:
    """Watches the program. `doubt` keeps the first thing that it was seen to do in this process."""

    def __init__(self, authors: Authors) -> None:
        self.doubt = ""
        self._authors = authors
        self._names = set(map(os.path.basename, authors.sources))
        self._is_looking = False

    def install(self) -> None:
        def heard(event: str, arguments: tuple[Any, ...]) -> None:
            if event in ("open", "sys._getframe") and not (self._is_looking or self.doubt):
                self._is_looking = True
                try:
                    look = self._opened if event == "open" else self._got_frame
                    self.doubt = look(sys._getframe().f_back, *arguments[:1])
                finally:
                    self._is_looking = False

        sys.addaudithook(heard)

    def _opened(self, frame: FrameType | None, path: Any) -> str:
        path = "" if isinstance(path, int) else os.fsdecode(path)
        if os.path.basename(path) not in self._names or os.path.abspath(path) not in self._authors.sources:
            return ""
        while frame and not self._is_instructors(frame):
            if self._authors.is_students(frame.f_code.co_filename):
                return READ_TESTS
            if _package_of(frame) in _READERS or frame.f_code.co_name == "getframeinfo":
                break
            frame = frame.f_back
        return ""

    def _got_frame(self, frame: FrameType | None, got: FrameType | None = None) -> str:
        while frame and _package_of(frame) == "inspect":
            frame = frame.f_back
        if not frame or _INSIDES.isdisjoint(frame.f_code.co_names):
            return ""
        reaches_a_test = self._is_instructors(frame.f_back) or self._is_instructors(got)
        return (
            READ_VARIABLES if reaches_a_test and self._authors.is_students(frame.f_code.co_filename) else ""
        )

    def _is_instructors(self, frame: FrameType | None) -> bool:
        return frame is not None and self._authors.is_instructors(frame.f_code.co_filename)


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
