"""What part a test file plays in a Cargo package, going by the instructor's files alone."""

import posixpath
import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal

from grader.errors import InputError
from grader.formats.suites.rust.crates import MANIFEST
from grader.formats.suites.suite import Suite
from grader.model.assignment import Program
from grader.model.tree import Tree
from grader.toolchains.diagnostics.crashes import Sources
from grader.toolchains.languages.cargo import Package

# "crate": a program of its own, as in tests/. "module": a whole module of the student's crate, such as
# src/tests.rs. "inside": the tests of a file that the student edits.
Role = Literal["crate", "module", "inside"]

TESTS_ENDING = ".grader-tests.rs"

_NAMED_FOR_TESTS = re.compile(r"(?:.*_)?tests?|tests?_.*")


def role_of(path: str, program: str) -> Role:
    if path == program:
        return "inside"
    if not path.startswith("src/"):
        return "crate"
    return "module" if _NAMED_FOR_TESTS.fullmatch("".join(_modules(path)[-1:])) else "inside"


@dataclass(frozen=True)
class CrateLayout:
    suite: Suite

    @property
    def role(self) -> Role:
        return role_of(self.suite.path, self.suite.program)

    @property
    def modules(self) -> tuple[str, ...]:
        """The way from its crate's root to the test file."""
        return () if self.role == "crate" else _modules(self.suite.path)

    @property
    def prefix(self) -> str:
        """What the test program's names have before ours."""
        return "".join(f"{each}::" for each in self.modules)

    @property
    def target(self) -> str:
        """What Cargo calls a test program of its own."""
        return PurePosixPath(self.suite.path.removesuffix("/main.rs")).stem

    @property
    def is_cargos(self) -> bool:
        return self.suite.program.startswith("src/") and self.suite.path.startswith(("src/", "tests/"))

    @cached_property
    def package(self) -> Package:
        try:
            tomllib.loads(self.suite.files.get(MANIFEST, b"").decode("utf-8-sig"))
        except ValueError as error:
            raise InputError(f"{MANIFEST} cannot be read: {error}.") from None
        return Package(Sources(Tree(self.suite.files), ""))

    def files_for(self, program: Program) -> dict[str, bytes]:
        """The instructor's, by their names for this student. Tests for a student's file go beside it."""
        files = dict(self.suite.files)
        if self.role != "crate":
            name = self.name_for(program, self.suite.path)
            files[beside(name) if self.role == "inside" else name] = files.pop(self.suite.path)
        return files

    def name_for(self, program: Program, expected: str) -> str:
        """Where this student has the file that belongs at that path. The program may be misplaced."""
        own = self.suite.program
        way = posixpath.relpath(f"/{expected}", f"/{posixpath.dirname(own)}")
        found = posixpath.normpath(posixpath.join(posixpath.dirname(program.name), way))
        return program.name if expected == own else expected if found.startswith("..") else found


def beside(path: str) -> str:
    """Where the instructor's tests for a student's file are put."""
    return path.removesuffix(".rs") + TESTS_ENDING


def _modules(path: str) -> tuple[str, ...]:
    folder, *parts = PurePosixPath(path).with_suffix("").parts
    if folder != "src" or parts in (["lib"], ["main"]) or parts[:1] == ["bin"]:
        return ()
    return tuple(parts[:-1] if parts[-1:] == ["mod"] else parts)
