"""The assignments that can be asked for."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from grader.assignments.base import Assignment
from grader.course.settings import Settings
from grader.errors import InputError

_CLASSES = {"maze": "Maze", "labyrinth": "Labyrinth"}
BUILT_IN = tuple(_CLASSES)
DEFAULT = BUILT_IN[0]


def load_assignment(settings: Settings) -> Assignment:
    wanted = settings.assignment or DEFAULT
    package = "folder" if isinstance(wanted, Path) else wanted
    if not find_spec(f"{__package__}.{package}"):
        raise InputError(f"This kit was made for another assignment than {wanted}.")
    if isinstance(wanted, Path):
        from grader.assignments.folder.assignment import from_folder

        return from_folder(wanted, settings)
    kind: type[Assignment] = getattr(import_module(f"{__package__}.{wanted}.assignment"), _CLASSES[wanted])
    return kind(settings)
