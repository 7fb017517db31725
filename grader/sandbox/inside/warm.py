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
_FRAMES_BELOW_SCRIPT = 4  # boot.py, main, Script.run, Script._execute
_FIRST_FREE_DESCRIPTOR, _DESCRIPTORS_WATCHED = 3, 64

# None keeps state that differs between two starts. Nor does `random`, which seeds itself again after a fork.
_WORTH_LOADING = {
    *("argparse", "bisect", "collections", "contextlib", "copy", "dataclasses", "enum", "functools"),
    *("hashlib", "heapq", "itertools", "json", "math", "operator", "pathlib", "pprint", "re", "shutil"),
    *("ast", "string", "tempfile", "typing"),
}
_ENOUGH_TO_SPECIALISE = 10

_boot = sys.modules["__main__"]  # kept alive: its frame is at the bottom of every stack
_get_limit, _set_limit = sys.getrecursionlimit, sys.setrecursionlimit


class Script:
    def __init__(self, path: str, code: CodeType) -> None:
        self._code = code
        self._path = path
        self._modules = len(sys.modules)
        self._descriptors = select.poll()
        for descriptor in range(_FIRST_FREE_DESCRIPTOR, _FIRST_FREE_DESCRIPTOR + _DESCRIPTORS_WATCHED):
            self._descriptors.register(descriptor, 0)
        self._folder = os.path.dirname(os.path.realpath(path))

    def become_main(self) -> None:
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main).update(
            __file__=self._path,
            __loader__=SourceFileLoader("__main__", self._path),
            __builtins__=builtins,
            __cached__=None,
        )
        if "__annotations__" in vars(_boot):  # until Python 3.14, where it would hide the real ones
            main.__annotations__ = {}

    def run(self) -> None:
        """Run the script. If this raises, the interpreter ends in its usual way."""
        set_inspectable(True)
        _signal.signal(_signal.SIGINT, _signal.default_int_handler)
        sys.path.insert(0, self._folder)
        status = self._execute()
        if self._can_end_quickly():
            self._end_quickly(status)
        sys.exit(status)

    def _execute(self) -> int:
        try:
            FunctionType(self._code, vars(sys.modules["__main__"]))()
        except SystemExit as leaving:
            if leaving.code is not None and (type(leaving.code) is not int or leaving.code):
                raise
        except Exception as error:
            theirs = error.__traceback__ and error.__traceback__.tb_next
            sys.excepthook(type(error), error.with_traceback(theirs), theirs)
            return 1
        return 0

    def _new_modules(self) -> list[str]:
        return [] if len(sys.modules) == self._modules else list(sys.modules)[self._modules :]

    def _can_end_quickly(self) -> bool:
        """Whether Python's normal shutdown can be skipped, because it has nothing left to do."""
        left_open = len(self._descriptors.poll(0)) < _DESCRIPTORS_WATCHED  # closed ones report an error
        if left_open or _thread._count() or atexit._ncallbacks():
            return False
        files = [getattr(sys.modules[name], "__file__", None) or "" for name in self._new_modules()]
        return all(file.startswith(self._folder) for file in files)

    def _end_quickly(self, status: int) -> None:
        """Finalise the script's objects, but not the interpreter's, which costs more than most scripts do."""
        for name in ("__main__", *self._new_modules()):
            sys.modules.pop(name, None)
        gc.collect()
        try:
            for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
                stream.flush()  # type: ignore[union-attr]
        except (AttributeError, ValueError, OSError):
            return
        os._exit(status)


class Scripts:
    """Those that are ready. One is read again in a new edition of the workspace, in case it has changed."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, bytes], tuple[int, bytes | None, Script | None]] = {}
        self._main: Script | None = None

    def aimed(self, folder: str, argv: list[bytes], edition: int) -> Script | None:
        """Set up before the fork, since each page that the child touches has to be copied."""
        script = self._find(folder, argv[1], edition)
        if script:
            sys.orig_argv = [word.decode(errors="surrogateescape") for word in argv]
            sys.argv = sys.orig_argv[1:]
            if script is not self._main:
                script.become_main()
        self._main = script
        return script

    def _find(self, folder: str, name: bytes, edition: int) -> Script | None:
        seen, source, script = self._known.get((folder, name), (None, None, None))
        if seen != edition:
            path = os.path.join(folder, os.fsdecode(name))
            if (now := _read(path)) != source:
                script = _prepare(path, now)
            self._known[folder, name] = edition, now, script
        return script


def _read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read(_LARGEST_SCRIPT + 1)
    except OSError:
        return None


def _prepare(path: str, source: bytes | None) -> Script | None:
    """The script, ready to run in a fork. None if it needs a fresh interpreter."""
    if source is None or len(source) > _LARGEST_SCRIPT:
        return None
    stderr, sys.stderr = sys.stderr, None  # nobody reads ours, so the compiler's warnings would fill it
    try:
        code = compile(source, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    finally:
        sys.stderr = stderr
    _load_ahead(code.co_names)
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


def _load_ahead(names: tuple[str, ...]) -> None:
    """Load common standard modules in the launcher, so that each fork need not load them again."""
    for name in _WORTH_LOADING.intersection(names):
        __import__(name)
    # Python rewrites bytecode as it first runs. Doing that here saves each fork from copying those pages.
    for _ in range(_ENOUGH_TO_SPECIALISE):
        _exercise_common()
        if "argparse" in names:
            _exercise_argparse()


def _exercise_common() -> None:
    import random

    generator, items = random.Random("seed"), [0, 1, 2, 3]
    generator.shuffle(generator.sample(items, len(items)))
    generator.choice(items)
    with open(os.devnull, "w") as file:
        file.write("text")


def _exercise_argparse() -> None:
    import argparse

    parser = argparse.ArgumentParser()
    words = [parser.add_argument(name).dest for name in "abcde"]
    parser.parse_args(words)
