"""Whose code a file, a function or a class is."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any

from . import REAL_BUILTINS

__builtins__ = REAL_BUILTINS


class Authors:
    def __init__(self, repository: Path, ours: Path, instructors: Iterable[Path]) -> None:
        self.sources = {os.path.abspath(file): file.read_bytes() for file in instructors}
        self._repository, self._ours = f"{repository}{os.sep}", f"{ours}{os.sep}"
        self._start = os.getcwd()

    def is_instructors(self, file: str) -> bool:
        """An example from a docstring, and a notebook's test cell, are compiled under names of their own."""
        return file in self.sources or file.startswith(("<doctest ", "<test "))

    def is_students(self, file: str) -> bool:
        if file.endswith(".py") and not os.path.isabs(file):  # as when a test runs the program with runpy
            file = os.path.normpath(os.path.join(self._start, file))
        return file.startswith(self._repository) and not (file in self.sources or file.startswith(self._ours))


def file_of(value: Any) -> str:
    """Where a function, a module or a class was written. For any other object, where its class was."""
    kind = type(value)
    if kind is FunctionType:
        file: str = value.__code__.co_filename
        return str(value.__globals__.get("__file__")) if file.startswith("<") else file
    if kind in (staticmethod, classmethod, MethodType):
        return file_of(value.__func__)
    if kind in (partial, property):
        return file_of(value.func if kind is partial else value.fget)
    if kind is not ModuleType:
        value = sys.modules.get((value if issubclass(kind, type) else kind).__module__)
    return str(getattr(value, "__dict__", {}).get("__file__"))
