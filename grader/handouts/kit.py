"""The student kit: a wheel that checks one assignment, and holds nothing that solves it."""

import json

from grader.assignments import kit
from grader.assignments.base import SHIPPED, Assignment
from grader.assignments.catalogue import BUILT_IN
from grader.assignments.folder.assignment import Custom
from grader.assignments.folder.definition import ListedCase
from grader.course.settings import LIMITS, MARKING, Settings
from grader.handouts.settings_file import settings_file
from grader.handouts.sources import files_needed, imports_of, package_files
from grader.handouts.wheel import DISTRIBUTION, Wheel, build_wheel

NAME = f"{DISTRIBUTION}-kit"

_CUSTOM = "folder"
_ENTRANCES = ("grader.__main__", "grader.api", "grader.pytest_plugin")
_COMMANDS = ("grader.cli.check", "grader.cli.fuzz", "grader.cli.draw")
_FOR_ROSTERS_ONLY = ("jinja2", "openpyxl", "tzdata")
_PRIVATE = ("seed", "case")
_SHARED = (*(key for key in MARKING if key not in _PRIVATE), *LIMITS, "warm")
_OWN_FOLDER = "assignment"


def build_kit(assignment: Assignment, settings: Settings) -> Wheel:
    if isinstance(assignment, Custom):
        code, own = _code(_CUSTOM), _custom_files(assignment, settings)
    else:
        code, own = _code(assignment.name), _built_in_files(assignment, settings)
    folder = kit.FOLDER.resolve().relative_to(SHIPPED).as_posix()
    files = code | {f"{folder}/{name}": content for name, content in own.items()}
    return build_wheel(NAME, "Checks your program as the course does", files, _FOR_ROSTERS_ONLY)


def _built_in_files(assignment: Assignment, settings: Settings) -> dict[str, bytes]:
    return {
        kit.ANSWERS: json.dumps({assignment.name: dict(assignment.answers())}, sort_keys=True).encode(),
        kit.SETTINGS: settings_file(settings, _SHARED, assignment=assignment.name),
    }


def _custom_files(assignment: Custom, settings: Settings) -> dict[str, bytes]:
    hidden = {case.id for case in assignment.fixed_cases() if isinstance(case, ListedCase) and case.hidden}
    weights = {check: points for check, points in settings.weights.items() if check not in hidden}
    return {
        kit.ANSWERS: b"{}",  # they are in the folder
        kit.SETTINGS: settings_file(settings, _SHARED, assignment=_OWN_FOLDER, weights=weights),
        **{f"{_OWN_FOLDER}/{name}": content for name, content in assignment.kit_files().items()},
    }


def _code(package: str) -> dict[str, bytes]:
    foreign = tuple(f"grader.assignments.{other}." for other in (*BUILT_IN, _CUSTOM) if other != package)

    def is_foreign(module: str) -> bool:
        return f"{module}.".startswith(foreign)

    def is_allowed(module: str) -> bool:
        parts = module.split(".")
        return parts[0] == "grader" and "solutions" not in parts and not is_foreign(module)

    commands = [command for command in _COMMANDS if not any(map(is_foreign, imports_of(command)))]
    own = [f"grader.assignments.{package}.{module}" for module in ("assignment", "api")]
    copied_not_imported = package_files("grader.sandbox.inside")
    return files_needed([*_ENTRANCES, *commands, *own], is_allowed) | copied_not_imported
