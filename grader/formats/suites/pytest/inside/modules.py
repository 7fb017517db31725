"""Which of the files in the student's folder the tests import, and which they never do."""

from __future__ import annotations

import ast
import contextlib
import os
import shutil
import sys
from collections.abc import Collection, Iterator
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

TOOLS = {"pytest", "_pytest", "pluggy", "unittest", "hypothesis", "conftest"}
# Python has these before it runs any program, so a student's file of the same name is never imported.
BUILT_IN = {*sys.builtin_module_names, "abc", "codecs", "encodings", "io", "os", "site", "stat"}


class StudentsLoader(SourceFileLoader):
    """Undoes a choice of Hypothesis's settings, which would decide how many examples the tests try."""

    def exec_module(self, module: ModuleType) -> None:
        settings = getattr(sys.modules.get("hypothesis"), "settings", None)
        before = settings and settings()
        super().exec_module(module)
        if settings and repr(settings()) != repr(before):
            settings.register_profile("instructor", before)
            settings.load_profile("instructor")


class NamedFiles:
    """Finds these modules ahead of all others, even if the standard library has one of the same name."""

    def __init__(self, files: dict[str, Path], loader: type[SourceFileLoader]) -> None:
        self.files, self.loader = files, loader

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.files:
            return None
        file = os.path.abspath(self.files[name])
        return spec_from_file_location(name, file, loader=self.loader(name, file))


def students_modules(module: str, program: Path, instructors: set[str]) -> dict[str, Path]:
    """The program, and the modules beside it that it imports, however indirectly."""
    found, waiting = {module: program}, [program]
    while waiting:
        for name in set(imports_of(waiting.pop())) - {*found, *instructors, *TOOLS, *BUILT_IN}:
            for file in (Path(name, "__init__.py"), Path(f"{name}.py")):
                if file.is_file() and name not in found:
                    found[name] = file
                    waiting.append(file)
    return found


def module_for(test_file: Path, program: Path) -> Path:
    """Where each exercise has a folder with its tests and its own main.py, the tests mean that one."""
    namesake = test_file.with_name(program.name)
    is_an_exercise = test_file.parent not in program.parents and "test" not in str(test_file.parent).lower()
    return namesake if is_an_exercise and namesake.is_file() else program


def import_roots(test_file: Path, program: Path) -> list[str]:
    """With each folder down to the program's, since `pip install -e .` or `pythonpath` may have named any."""
    return [str(folder.absolute()) for folder in (Path(), test_file.parent, *reversed(program.parents))]


def imports_of(file: Path) -> Iterator[str]:
    with contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError):  # importing it will say why
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


def remove_students_setup(test_file: Path, given: Collection[Path], repository: Path) -> None:
    """Delete the student's files that pytest would load before the tests. The sandbox has only a copy."""
    for folder in {folder for file in given for folder in file.parents}:
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
    for folder in test_file.parents:
        # Beside the program, __init__.py is part of the student's work.
        for name in ("conftest.py", "__init__.py") if folder.parts else ("conftest.py",):
            if folder / name not in given and (folder / name).is_file():
                (folder / name).unlink()
    for folder in () if repository.samefile(".") else list(test_file.parents)[:-1]:
        (repository / folder / "__init__.py").unlink(missing_ok=True)  # pytest 8 looks for the package there
