"""A `[[tests]]` table as a plain value, and the run that tries its tests."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from grader.formats.pytest_files import inside
from grader.model.case import Case, Driver
from grader.model.run import MEGABYTE

_FOLDER = ".grader-tests"
EVENTS = f"{_FOLDER}/events"  # what the driver writes
_PACKAGE = "_grader_tests"  # the name of `inside` in the sandbox
_LARGEST_REPORT = 32 * MEGABYTE


@dataclass(frozen=True)
class PytestFile:
    path: str
    files: Mapping[str, bytes]  # itself and what it needs, by their paths from the program's folder
    module: str  # the name under which it imports the program
    points: float | None = None  # by default, one for each test
    hidden: bool = False
    names: tuple[str, ...] = ()  # of its tests; empty until the reference has run
    unguarded: tuple[str, ...] = ()  # tests, and replaced tools, where a right program looks like a fake
    lasting: Mapping[str, str] = field(default_factory=dict)  # for tests whose names hold their place

    def case(self, names: Sequence[str] = (), cpu_limit: float | None = None) -> "PytestCase":
        """One run of pytest, for these tests or else for all."""
        uses_hypothesis = any(b"hypothesis" in content for content in self.files.values())
        order = {
            "file": self.path,
            "files": list(self.files),
            "module": self.module,
            "names": names or self.names,
            "unguarded": self.unguarded,
            "hypothesis": uses_hypothesis,
        }
        own = {
            **_driver_files(),
            f"{_FOLDER}/order.json": json.dumps(order).encode(),
            f"{_FOLDER}/pytest.ini": b"[pytest]\n",
        }
        driver = Driver(
            script=f"{_FOLDER}/driver.py",
            files={**self.files, **own},
            libraries=("pytest", "hypothesis") if uses_hypothesis else ("pytest",),
            typed=self.command(),
            tests=tuple(names or self.names),
        )
        return PytestCase(
            name=self.path,
            hidden=self.hidden,
            cpu_limit=cpu_limit,
            kept_bytes=_LARGEST_REPORT,
            driver=driver,
        )

    def command(self, name: str = "") -> tuple[str, ...]:
        """What a student types to run the file, or one test of it."""
        return "python", "-m", "pytest", f"{self.path}::{name}" if name else self.path

    def is_run_by(self, case: Case) -> bool:
        return isinstance(case, PytestCase) and case.name == self.path


@dataclass(frozen=True)
class PytestCase(Case):
    @property
    def names(self) -> tuple[str, ...]:
        assert self.driver is not None
        return self.driver.tests

    @property
    def input(self) -> tuple[object, ...]:
        return self.name, self.names


@cache
def _driver_files() -> dict[str, bytes]:
    sources = [each for each in files(inside).iterdir() if each.name.endswith(".py")]
    return {
        f"{_FOLDER}/driver.py": f"from {_PACKAGE}.driver import main\nmain()\n".encode(),
        **dict(sorted((f"{_FOLDER}/{_PACKAGE}/{each.name}", each.read_bytes()) for each in sources)),
    }
