"""The Python that runs students' programs."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grader.errors import InputError

OLDEST = (3, 9)
_DESCRIBE = """
import importlib.util, json, site, sys
print(json.dumps([sys.executable, sys.version, sys.version_info[:2], [sys.prefix, sys.base_prefix],
                  site.getsitepackages(), bool(importlib.util.find_spec("pip"))]))
"""


@dataclass(frozen=True)
class Interpreter:
    executable: Path
    version: str
    prefixes: tuple[Path, ...]
    packages: tuple[Path, ...]  # none: the standard library alone
    has_pip: bool = False

    def install(self, folder: Path) -> Path:
        """The executable to run. Without packages, it is that of an empty virtual environment in `folder`."""
        if self.packages:
            return self.executable
        if sys.platform == "win32":
            import venv

            venv.create(folder)
            return folder / "Scripts" / "python.exe"
        python = folder / "bin" / "python3"
        python.parent.mkdir(parents=True)
        python.symlink_to(self.executable)
        python.with_name("python").symlink_to(self.executable)
        (folder / "pyvenv.cfg").write_text(
            f"home = {self.executable.parent}\ninclude-system-site-packages = false\n", encoding="utf-8"
        )
        return python

    @property
    def release(self) -> str:
        """Such as 3.9."""
        return ".".join(self.version.split(".")[:2])

    @property
    def prefers_forkserver(self) -> bool:
        """For `multiprocessing`, as Python does from 3.14 on."""
        return tuple(map(int, self.release.split("."))) >= (3, 14)

    def identity(self) -> str:
        """Changes when the interpreter does, or a package is added, removed or upgraded."""
        installed = sorted(name for folder in self.packages if folder.is_dir() for name in os.listdir(folder))
        return " ".join([self.version.split()[0], *(name for name in installed if name.endswith("-info"))])


@cache
def find_interpreter(python: Path | None) -> Interpreter:
    if python is None:
        executable = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
        return Interpreter(executable, sys.version, (Path(sys.base_prefix),), ())
    try:
        answer = subprocess.run([python, "-I", "-c", _DESCRIBE], capture_output=True, check=True, timeout=60)
        executable, version, number, prefixes, packages, has_pip = json.loads(answer.stdout.splitlines()[-1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        raise InputError(f"--python: {python} is not a Python 3 interpreter that can be run.") from None
    if tuple(number) < OLDEST:
        raise InputError(f"--python: {python} is older than Python {OLDEST[0]}.{OLDEST[1]}.")
    return Interpreter(
        Path(executable), version, tuple(map(Path, prefixes)), tuple(map(Path, packages)), has_pip
    )
