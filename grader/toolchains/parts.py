"""What every student's build needs and no student has a hand in, such as a test framework's own code."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from grader.sandbox.packages import cache_folder
from grader.storage import digest
from grader.toolchains.installations import Version


@dataclass(frozen=True)
class Part:
    """Built once on each machine, in the sandbox, and kept. Programs can read it, so it holds no secret."""

    title: str
    language: str  # whose compiler the commands use
    version: Version  # of that compiler
    files: Mapping[str, bytes]
    commands: tuple[tuple[str, ...], ...]  # each sees the files, but not what the others made
    watched: tuple[str, ...] = ()  # the system's files that it is made from
    advice: str = ""  # for the instructor, if it does not build
    fetch: tuple[str, ...] = ()  # a command that adds to the files from a registry, outside the sandbox

    @cached_property
    def name(self) -> str:
        """It changes with all that the part is made from, so a kept one is never out of date."""
        files = {name: sha256(content).hexdigest() for name, content in self.files.items()}
        stamps = [(path, os.stat(path).st_ctime_ns) for path in self.watched if os.path.exists(path)]
        return f"part-{digest(self.version, files, self.commands, self.fetch, stamps)[:16]}/built"

    @cached_property
    def folder(self) -> Path:
        """Holds its files, and what the commands made."""
        return cache_folder() / self.name
