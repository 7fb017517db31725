"""What a Rust program's Cargo.toml says about building it."""

import posixpath
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from grader.toolchains.diagnostics.crashes import Sources

_CRATE_USED = re.compile(r"\b(?:use|extern\s+crate)\s+(?:::)?(?!(?:std|core|alloc|crate|self|super)\b)(\w+)")


@dataclass(frozen=True)
class Library:
    name: str
    path: str


@dataclass(frozen=True)
class Package:
    sources: Sources

    def setting(self, key: str) -> str:
        """From the package, or from the workspace that it takes the value from. Empty if neither has it."""
        tables = (("package",), ("workspace", "package"))
        values = (_text(manifest, *table, key) for manifest in self._manifests.values() for table in tables)
        return next(filter(None, values), "")

    def library(self, program: str) -> Library | None:
        """The package's own library, if the program uses it."""
        root, manifest = next(iter(self._manifests.items()), ("", {}))
        usual = posixpath.join(root, "src" if manifest else self.sources.folder, "lib.rs")
        given = _text(manifest, "lib", "path")
        path = posixpath.normpath(posixpath.join(root, given)) if given else usual
        if path == program or self.sources.tree.read(path) is None:
            return None
        code = "\n".join(self.sources.code(each) for each in self.sources.ending_in((".rs",)) if each != path)
        name = (_text(manifest, "lib", "name") or _text(manifest, "package", "name")).replace("-", "_")
        if not manifest:  # an upload may have left it out
            used = _CRATE_USED.findall(self.sources.code(program))
            name = next((each for each in used if not re.search(rf"\b(?:mod|enum)\s+{each}\b", code)), "")
        is_used = name.isidentifier() and re.search(rf"\b{name}\s*::|\b(?:use|crate)\s+{name}\b", code)
        return Library(name, path) if is_used else None

    @cached_property
    def _manifests(self) -> dict[str, dict[str, Any]]:
        """By folder, from the program's upwards."""
        start, found = PurePosixPath(self.sources.folder), {}
        for folder in ("/".join(each.parts) for each in (start, *start.parents)):
            if content := self.sources.tree.read(posixpath.join(folder, "Cargo.toml")):
                with suppress(tomllib.TOMLDecodeError, RecursionError):
                    found[folder] = tomllib.loads(content.decode("utf-8-sig", errors="replace"))
        return found


def _text(table: object, *keys: str) -> str:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, str) else ""
