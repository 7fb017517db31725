"""The grader's own files, and which of them a module needs."""

import ast
import os
from collections.abc import Callable, Iterable, Iterator
from importlib.util import resolve_name
from pathlib import Path

from grader.formats.source import SHIPPED
from grader.repos.trees import is_clutter

_DATA_FOLDERS = ("en", "locales", "inside")  # sentences, and code that is copied into the sandbox


def files_under(folder: Path) -> Iterator[Path]:
    """Without clutter such as caches and `.git`."""
    for path in sorted(folder.iterdir()):
        if path.is_file():
            yield path
        elif path.is_dir() and path.name != ".git" and not is_clutter(path.name, set(os.listdir(path))):
            yield from files_under(path)


def package_files(package: str) -> dict[str, bytes]:
    return _contents(files_under(SHIPPED.joinpath(*package.split("."))))


def files_needed(modules: Iterable[str], is_allowed: Callable[[str], bool]) -> dict[str, bytes]:
    """The sources of `modules`, and of all allowed modules that they import, however indirectly."""
    found: dict[str, Path] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found and is_allowed(module) and (source := _source(module)):
            found[module] = source
            waiting += [module.rpartition(".")[0], *imports_of(module)]
    return _contents(found.values())


def data_of(sources: Iterable[str]) -> dict[str, bytes]:
    """What these modules read and do not import: TOML beside them, and the `_DATA_FOLDERS`."""
    found: list[Path] = []
    for package in sorted({(SHIPPED / path).parent for path in sources}):
        found += package.glob("*.toml")
        for folder in filter(Path.is_dir, (package / name for name in _DATA_FOLDERS)):
            found += files_under(folder)
    return _contents(found)


def imports_of(module: str) -> Iterator[str]:
    """Every name that may be a module, also from imports inside functions."""
    if source := _source(module):
        package = ".".join(source.parent.relative_to(SHIPPED).parts)
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from (base, *(f"{base}.{alias.name}" for alias in node.names))


def _contents(paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.relative_to(SHIPPED).as_posix(): path.read_bytes() for path in paths}


def _source(module: str) -> Path | None:
    stem = SHIPPED.joinpath(*module.split("."))
    # Where file names ignore case, the class `Work` would otherwise pass for the module `work`.
    candidates = (stem / "__init__.py", stem.with_suffix(".py")) if module.islower() else ()
    return next(filter(Path.is_file, candidates), None)
