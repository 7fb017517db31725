"""From the setting `assignment` to its source: a built-in assignment, or an instructor's own files."""

import json
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from grader.api import Assignment, Options
from grader.course.settings import Settings
from grader.errors import InputError
from grader.formats.source import PROBLEM_FILE, SHIPPED, Source

BUILT_IN = ("maze", "labyrinth")
READERS = ("folder", "package")  # of an instructor's own files

# Only a student kit has this folder. It holds the course's settings, answers and drawn cases.
KIT_FOLDER = Path(__file__).with_name("kit_files")
_ANSWERS = "answers.json"


@dataclass(frozen=True)
class BuiltIn:
    """A package with the function `assignment.assignment(options)`, and `solutions.answers()`."""

    package: str
    options: Options

    @property
    def samples(self) -> Path:
        return SHIPPED / "student_repos" / "samples" / self.package

    @property
    def handed_out_as(self) -> str:
        return self.package

    def assignment(self) -> Assignment:
        made: Assignment = import_module(f"{module_of(self.package)}.assignment").assignment(self.options)
        return made

    def identity(self) -> str:
        return self.package

    strategy_identity = identity

    def kit_files(self) -> dict[str, bytes]:
        answers = import_module(f"{module_of(self.package)}.solutions").answers()
        return {_ANSWERS: json.dumps(answers, sort_keys=True).encode()}


def module_of(package: str) -> str:
    return f"grader.formats.{package}" if package in READERS else f"grader.assignments.{package}"


def is_problem_package(assignment: str | Path | None) -> bool:
    if not isinstance(assignment, Path):
        return False
    return (assignment / PROBLEM_FILE).exists() and not (assignment / "assignment.toml").exists()


def kit_folder(settings: Settings) -> Path:
    """In a course's kit, each assignment has a folder of its own."""
    return KIT_FOLDER / settings.name


def package_of(settings: Settings) -> str:
    """The name of the built-in assignment, or of the reader for the instructor's files."""
    wanted = settings.assignment or BUILT_IN[0]
    return wanted if isinstance(wanted, str) else "package" if is_problem_package(wanted) else "folder"


def find_source(settings: Settings) -> Source:
    wanted, package = settings.assignment or BUILT_IN[0], package_of(settings)
    if not find_spec(module_of(package)):
        raise InputError(f"This kit was made for another assignment than {wanted}.")
    if package == "package":
        from grader.formats.package.assignment import read_package_source

        return read_package_source(Path(wanted))
    if isinstance(wanted, Path):
        from grader.formats.folder.assignment import read_folder_source

        return read_folder_source(wanted, settings.class_files)
    answers = json.loads((kit_folder(settings) / _ANSWERS).read_bytes()) if KIT_FOLDER.is_dir() else None
    return BuiltIn(package, Options(settings.match == "exact", settings.labels, answers))
