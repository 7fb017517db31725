"""A package's files: which of them count, how large they may be, and reading them as text or YAML."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from grader.api import Tree
from grader.errors import InputError
from grader.model.run import MEGABYTE
from grader.text.encodings import decode

T = TypeVar("T")

LARGEST_FILE, LARGEST_PACKAGE, LARGEST_YAML = 64 * MEGABYTE, 256 * MEGABYTE, MEGABYTE

_CONSTANT = re.compile(rb"\{\{([A-Za-z_][\w.]*)\}\}")
_NOTHING = ("", "~", "null")  # how YAML writes a key with no value


class PackageFiles:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._constants: dict[bytes, bytes] = {}
        self._bytes_read = 0

    def define(self, constants: Mapping[str, str | Mapping[str, str]]) -> None:
        """From now on `{{name}}` and `{{name.variant}}` are replaced in programs and in YAML."""
        for name, given in constants.items():
            for variant, value in ({"value": given} if isinstance(given, str) else given).items():
                spellings = [f"{name}.{variant}", *([name] if variant == "value" else [])]
                self._constants |= dict.fromkeys(map(str.encode, spellings), value.encode())

    def entries(self, folder: Path) -> list[Path]:
        """In the order in which cases are used. There are none in a folder that is not there."""
        if not folder.is_dir():
            return []
        inner = [each for each in folder.parents if each.is_relative_to(self.root)]
        if self._resolved(folder) in map(Path.resolve, inner):
            raise InputError(f"{folder} is a link to a folder that it lies in.")
        try:
            found = [path for path in folder.iterdir() if not path.name.startswith((".", "-", "__pycache__"))]
        except OSError as error:
            raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
        return sorted(found, key=lambda path: path.name.removesuffix(".in"))

    def read(self, path: Path, most: int = LARGEST_FILE) -> bytes:
        if not self._resolved(path).is_file():
            raise InputError(f"{path} is missing, or is not a file.")
        size = path.stat().st_size
        self._bytes_read += size
        if size > most:
            raise InputError(f"{path} is larger than the limit of {most // MEGABYTE} MB.")
        if self._bytes_read > LARGEST_PACKAGE:
            raise InputError(f"{self.root} is larger than the limit of {LARGEST_PACKAGE // MEGABYTE} MB.")
        try:
            return path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None

    def text(self, path: Path, most: int = LARGEST_FILE) -> str:
        """With the line feeds that the format requires, even if it was saved or checked out on Windows."""
        return decode(self.read(path, most), path, instead_of_guess="utf-8").content.replace("\r\n", "\n")

    def contents(self, path: Path) -> dict[str, bytes]:
        """The files in a folder, by their paths from there. Given a file, just that file."""
        top = path if path.is_dir() else path.parent
        return {file.relative_to(top).as_posix(): self.read(file) for file in self._walk(path)}

    def program(self, path: Path) -> Tree:
        return Tree({name: self._filled(content) for name, content in self.contents(path).items()})

    def keys(self, path: Path, schema: type[T]) -> T:
        """A file that is not there gives no keys."""
        text = self._filled(self.text(path, LARGEST_YAML).encode()).decode() if path.exists() else ""
        try:
            # This loader leaves every value as text, so that 1e-6 and 010 reach a validator as written.
            loaded = yaml.load(text, yaml.BaseLoader)
            return self.converted(_given(loaded or {}), schema, path)
        except yaml.MarkedYAMLError as error:
            line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            raise InputError(f"{path}{line}: this is not valid YAML: {error.problem}.") from None
        except (yaml.YAMLError, RecursionError):
            raise InputError(f"{path} is not valid YAML.") from None

    def converted(self, loaded: object, schema: type[T], path: Path) -> T:
        try:
            return msgspec.convert(loaded, schema, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"{path}: {str(error).replace('`$.', '`')}.") from None

    def _walk(self, path: Path) -> Iterator[Path]:
        if path.is_dir():
            for entry in self.entries(path):
                yield from self._walk(entry)
        else:
            yield path

    def _resolved(self, path: Path) -> Path:
        try:
            resolved = path.resolve()
        except RuntimeError:
            raise InputError(f"{path} is a link that leads back to itself.") from None
        if not resolved.is_relative_to(self.root.resolve()):
            raise InputError(f"{path} is a link that leads out of the package.")
        return resolved

    def _filled(self, content: bytes) -> bytes:
        return _CONSTANT.sub(lambda found: self._constants.get(found[1], found[0]), content)


def _given(value: Any, depth: int = 2) -> Any:
    """Without the keys that have no value, such as `limits:` above nothing but comments."""
    if not (depth and isinstance(value, dict)):
        return value
    return {key: _given(each, depth - 1) for key, each in value.items() if each not in _NOTHING}
