"""A submission's files as a plain value, so that grading needs no disk and no git."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

Omission = Literal["too-large", "outside-link", "submodule", "unsafe-path", "unreadable"]

STARTABLE = (b"#!", b"\x7fELF")


@dataclass(frozen=True)
class Tree:
    """Paths are relative, use `/`, and never hold `..` or `.git`. No path lies under a file or a link."""

    files: Mapping[str, bytes]
    executable: frozenset[str] = frozenset()
    # A symbolic link, and the file or folder of this tree that it finally leads to.
    links: Mapping[str, str] = field(default_factory=dict)
    left_out: Mapping[str, Omission] = field(default_factory=dict)

    def read(self, path: str) -> bytes | None:
        return self.files.get(self.resolve(path))

    def resolve(self, path: str) -> str:
        """Where `path` leads, through a link to it or to one of its folders."""
        resolved = ""
        for part in path.split("/"):
            resolved = f"{resolved}/{part}" if resolved else part
            resolved = self.links.get(resolved, resolved)
        return resolved

    def overlaid(self, files: Mapping[str, bytes]) -> "Tree":
        """With these files, in place of whatever is in their way. Scripts and programs can be run."""

        def stays(path: str) -> bool:
            return not any(f"{path}/".startswith(f"{new}/") or new.startswith(f"{path}/") for new in files)

        return replace(
            self,
            files={path: content for path, content in self.files.items() if stays(path)} | dict(files),
            links={path: target for path, target in self.links.items() if stays(path)},
            executable=self.executable | {path for path in files if files[path].startswith(STARTABLE)},
        )

    def digest(self) -> str:
        contents = sorted((path, hashlib.sha256(data).digest()) for path, data in self.files.items())
        rest = sorted(self.executable), sorted(self.links.items()), sorted(self.left_out.items())
        return hashlib.sha256(ascii((contents, rest)).encode()).hexdigest()
