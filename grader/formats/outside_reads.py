"""Noticing that an instructor's module reads something that is not part of its assignment's folder.

A helper on PYTHONPATH or a file at an absolute path can change unseen, so cases drawn from it are not kept.
"""

import inspect
import os
import site
import sys
import sysconfig
from types import FrameType

import grader

MODULE_PREFIX = "_grader_module_"  # of the name under which an instructor's module is loaded

_OTHER_WAYS_OUT = ("subprocess.Popen", "os.system", "sqlite3.connect", "socket.connect")
_READS = ("open", "os.listdir", "os.scandir")


class Watch:
    """It lasts as long as the process, since Python cannot remove an audit hook."""

    def __init__(self) -> None:
        self.has_seen_any = False
        libraries = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))
        ours = (*grader.__path__, os.path.join(grader.__path__[0], os.pardir, "reference"))
        self._installed = tuple(os.path.join(os.path.abspath(each), "") for each in (*libraries, *ours))
        sys.addaudithook(self._note)

    def _note(self, event: str, arguments: tuple[object, ...]) -> None:
        if event not in (*_READS, *_OTHER_WAYS_OUT) or not (module := _module_frame()):
            return
        if event in _OTHER_WAYS_OUT or self._is_outside(event, arguments[0], module):
            self.has_seen_any = True

    def _is_outside(self, event: str, name: object, module: FrameType) -> bool:
        if not isinstance(name, str | bytes | os.PathLike):
            return False
        path, own_name = os.path.abspath(os.fsdecode(name)), module.f_code.co_filename
        copies = module.f_globals.get("__file__", "").removesuffix(own_name)
        if f"{path}{os.sep}".startswith((*self._installed, *filter(None, [copies]))):
            return False
        if event != "open":
            return path not in map(os.path.abspath, sys.path)  # every import lists those
        # Hypothesis looks for the module's own source, to describe its functions.
        return os.path.isfile(path) and os.path.basename(path) != os.path.basename(own_name)


def _module_frame() -> FrameType | None:
    frame = inspect.currentframe()
    while frame and not str(frame.f_globals.get("__name__")).startswith(MODULE_PREFIX):
        frame = frame.f_back
    return frame
