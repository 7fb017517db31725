"""What a Rust program's Cargo.toml says about building it."""

import posixpath
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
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

    @property
    def library_name(self) -> str:
        return (_text(self._own, "lib", "name") or _text(self._own, "package", "name")).replace("-", "_")

    @property
    def library_path(self) -> str:
        """From the folder of Cargo.toml."""
        return posixpath.normpath(_text(self._own, "lib", "path") or "src/lib.rs")

    def table(self, *keys: str) -> dict[str, Any]:
        """Of the package's own manifest. Empty if it has none."""
        return reduce(_table, keys, self._own)

    @property
    def default_features(self) -> list[str]:
        features, found = self.table("features"), ["default"]
        for name in found:
            turned_on = features.get(name)
            found += [
                each
                for each in features
                if isinstance(turned_on, list) and each in turned_on and each not in found
            ]
        return found[1:]

    def library(self, program: str) -> Library | None:
        """The package's own library, if the program uses it."""
        root, manifest = next(iter(self._manifests.items()), ("", {}))
        usual = posixpath.join(posixpath.dirname(program), "lib.rs")
        path = posixpath.normpath(posixpath.join(root, self.library_path)) if manifest else usual
        if path == program or self.sources.tree.read(path) is None:
            return None
        code = "\n".join(self.sources.code(each) for each in self.sources.ending_in((".rs",)) if each != path)
        name = self.library_name
        if not manifest:  # an upload may have left it out
            name = crate_used(self.sources.code(program), code)
        is_used = name.isidentifier() and re.search(rf"\b{name}\s*::|\b(?:use|crate)\s+{name}\b", code)
        return Library(name, path) if is_used else None

    @property
    def _own(self) -> dict[str, Any]:
        return next(iter(self._manifests.values()), {})

    @cached_property
    def _manifests(self) -> dict[str, dict[str, Any]]:
        """By folder, from the program's upwards."""
        start, found = PurePosixPath(self.sources.folder), {}
        for folder in ("/".join(each.parts) for each in (start, *start.parents)):
            if content := self.sources.tree.read(posixpath.join(folder, "Cargo.toml")):
                with suppress(tomllib.TOMLDecodeError, RecursionError):
                    found[folder] = tomllib.loads(content.decode("utf-8-sig", errors="replace"))
        return found


def crate_used(user: str, all_code: str) -> str:
    """The first crate that the code `user` imports, or empty. It is no module or enum of `all_code`."""
    used = _CRATE_USED.findall(user)
    return next((each for each in used if not re.search(rf"\b(?:mod|enum)\s+{each}\b", all_code)), "")


def _table(manifest: dict[str, Any], key: str) -> dict[str, Any]:
    return table if isinstance(table := manifest.get(key), dict) else {}


def _text(table: object, *keys: str) -> str:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, str) else ""
