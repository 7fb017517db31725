"""Loading the instructor's Python module, and telling its faults from a student's."""

import atexit
import hashlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Lock
from types import ModuleType

from grader.errors import GraderError, InputError
from grader.formats.folder.definition import FILE_NAME, ModuleFile
from grader.formats.outside_reads import MODULE_PREFIX
from grader.sandbox.scratch import remove_abandoned, scratch_folder
from grader.text import one_line

_loading = Lock()
_copies = ExitStack()  # a check may open its data at any time, so the copies last as long as the process
atexit.register(_copies.close)


def load_module(source: ModuleFile) -> ModuleType:
    """It is named after its content, so that its classes unpickle in any process that has loaded it."""
    name = _name_of(source)
    with _loading:
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            try:
                if b"__file__" in source.content:
                    module.__file__ = str(_copied(source))
                with blamed_on(source, "loading it"):
                    # Checks are written with `assert`, which python -O would drop.
                    exec(compile(source.content, source.name, "exec", optimize=0), vars(module))
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]


def _name_of(source: ModuleFile) -> str:
    digest = hashlib.sha256(source.content)
    for name, content in sorted(source.data.items()):
        digest.update(hashlib.sha256(name.encode()).digest() + hashlib.sha256(content).digest())
    return f"{MODULE_PREFIX}{digest.hexdigest()[:16]}"


def data_identity(source: ModuleFile | None) -> list[str]:
    """Changes with the module's data files. Empty if there are none."""
    return [_name_of(source)] if source and source.data else []


def _copied(source: ModuleFile) -> Path:
    """Copy the module and its data to a scratch folder, so that it sees the same on every machine."""
    remove_abandoned()  # workers are killed, and leave their copies
    folder = _copies.enter_context(scratch_folder()) / "assignment"
    for name, content in {**source.data, source.name: source.content}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder / source.name


@contextmanager
def blamed_on(source: ModuleFile, doing: str) -> Iterator[None]:
    try:
        yield
    except GraderError:
        raise
    except (Exception, SystemExit) as error:
        line = line_of(error, source)
        place = f"{source.name}, line {line}" if line else source.name
        cause = _missing_data(error, source) or one_line(str(error), 300)
        raise InputError(f"{place}: {doing} raised {type(error).__name__}: {cause}") from error


def _missing_data(error: BaseException, source: ModuleFile) -> str | None:
    copy = getattr(sys.modules.get(_name_of(source)), "__file__", None)
    if not (copy and isinstance(error, FileNotFoundError)):
        return None
    name = str(error.filename).removeprefix(copy.removesuffix(source.name))
    return (
        f"the module has no file {one_line(name)}. If it is in the folder and students may see it, "
        f"list it under `data` in {FILE_NAME}, and open it by way of __file__."
    )


def line_of(error: BaseException, source: ModuleFile) -> int | None:
    """The module's innermost line on the way to `error`."""
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == source.name
    ]
    return lines[-1] if lines else None
