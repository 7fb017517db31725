"""Loading the instructor's Python module, and telling its faults from a student's."""

import hashlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from types import ModuleType

from grader.assignments.folder.definition import Source
from grader.errors import GraderError, InputError
from grader.text import one_line

_loading = Lock()


def load_module(source: Source) -> ModuleType:
    """Named after its content, so that its classes unpickle in any process that has loaded it too."""
    name = f"_grader_module_{hashlib.sha256(source.content).hexdigest()[:16]}"
    with _loading:
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            try:
                with blamed_on(source, "loading it"):
                    # Checks are written with `assert`, which python -O would drop.
                    exec(compile(source.content, source.name, "exec", optimize=0), vars(module))
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]


@contextmanager
def blamed_on(source: Source, doing: str) -> Iterator[None]:
    try:
        yield
    except GraderError:
        raise
    except (Exception, SystemExit) as error:
        line = line_of(error, source)
        place = f"{source.name}, line {line}" if line else source.name
        raise InputError(
            f"{place}: {doing} raised {type(error).__name__}: {one_line(str(error), 300)}"
        ) from error


def line_of(error: BaseException, source: Source) -> int | None:
    """The module's innermost line on the way to `error`."""
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == source.name
    ]
    return lines[-1] if lines else None
