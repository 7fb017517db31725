"""Making a fork of the launcher look like a fresh `python script.py ...`."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _thread
import atexit
import builtins
import gc
import os
import select
import sys
from _frozen_importlib_external import SourceFileLoader
from types import CodeType, FunctionType, ModuleType

from .kernel import set_inspectable

_LARGEST_SCRIPT = 2**18
# Imported ahead if the script names them, with what they in turn import on first use. None keeps state that
# differs between two starts, apart from `random`, which seeds itself again after a fork.
_WORTH_LOADING = {
    *("argparse", "bisect", "collections", "contextlib", "copy", "dataclasses", "enum", "functools"),
    *("hashlib", "heapq", "itertools", "json", "math", "operator", "pathlib", "pprint", "re", "shutil"),
    *("string", "tempfile", "typing"),
}
_LOADED_ON_USE = {"argparse": ("locale", "shutil")}
_FRAMES_BELOW_SCRIPT = 4  # boot.py, main, Script.run, Script._execute
_FIRST_FREE_DESCRIPTOR, _DESCRIPTORS_WATCHED = 3, 64

_boot = sys.modules["__main__"]  # kept alive: its frame is at the bottom of every stack
_get_limit, _set_limit = sys.getrecursionlimit, sys.setrecursionlimit


class Script:
    def __init__(self, path: str, code: CodeType) -> None:
        self._code = code
        self._path = path
        self._descriptors = select.poll()
        for descriptor in range(_FIRST_FREE_DESCRIPTOR, _FIRST_FREE_DESCRIPTOR + _DESCRIPTORS_WATCHED):
            self._descriptors.register(descriptor, 0)
        self._folder = os.path.dirname(os.path.realpath(path))

    def aim(self, argv: list[bytes]) -> None:
        # Done before the fork, since each page that the child touches has to be copied.
        sys.orig_argv = [os.fsdecode(word) for word in argv]
        sys.argv = sys.orig_argv[1:]
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main).update(
            __file__=self._path,
            __loader__=SourceFileLoader("__main__", self._path),
            __builtins__=builtins,
            __annotations__={},
            __cached__=None,
        )

    def run(self) -> None:
        """Run the script. If this returns or raises, the interpreter ends in its usual way."""
        set_inspectable(True)
        _signal.signal(_signal.SIGINT, _signal.default_int_handler)
        sys.path.insert(0, self._folder)
        modules = len(sys.modules)
        self._execute()
        left_open = len(self._descriptors.poll(0)) < _DESCRIPTORS_WATCHED  # closed ones report an error
        if not (left_open or len(sys.modules) != modules or _thread._count() or atexit._ncallbacks()):
            _end_quickly()

    def _execute(self) -> None:
        try:
            FunctionType(self._code, vars(sys.modules["__main__"]))()
        except SystemExit as leaving:
            if leaving.code is not None and (type(leaving.code) is not int or leaving.code):
                raise


def prepare(path: str) -> Script | None:
    """None where only a fresh interpreter will do."""
    try:
        with open(path, "rb") as file:
            source = file.read(_LARGEST_SCRIPT + 1)
        if len(source) > _LARGEST_SCRIPT:
            return None
        code = compile(source, path, "exec", dont_inherit=True)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    for name in ["random", *(name for name in code.co_names if name in _WORTH_LOADING)]:
        for module in (name, *_LOADED_ON_USE.get(name, ())):
            __import__(module)
    folder = os.path.dirname(os.path.realpath(path))
    if any(name.partition(".")[0] in sys.modules for name in os.listdir(folder)):
        return None  # its own module of that name has to be found first
    _hide_our_frames()
    gc.collect()
    gc.freeze()
    return Script(path, code)


def _hide_our_frames() -> None:
    """Give the script the room to recurse that it would have at the bottom of the stack."""

    def setrecursionlimit(limit: int, /) -> None:
        _set_limit(limit + _FRAMES_BELOW_SCRIPT if 0 < limit < 2**30 else limit)

    setrecursionlimit(sys.getrecursionlimit())
    sys.setrecursionlimit = setrecursionlimit
    sys.getrecursionlimit = lambda: _get_limit() - _FRAMES_BELOW_SCRIPT


def _end_quickly() -> None:
    """Finalise the script's objects, but not the interpreter's, which costs more than most scripts do."""
    del sys.modules["__main__"]
    gc.collect()
    try:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            stream.flush()  # type: ignore[union-attr]
    except (AttributeError, ValueError, OSError):
        return
    os._exit(0)
