"""Choosing the sandbox for a command, and saying so when there is none."""

from dataclasses import replace
from pathlib import Path

from grader.cli.options import tell
from grader.course.settings import FILE_NAME, Settings
from grader.errors import MachineError
from grader.formats import draw_cache
from grader.model.run import Isolation
from grader.sandbox.backends import CONFINING, REMEDY, probe


def unconfined(settings: Settings, *private: Path) -> Isolation:
    ours = [
        *settings.class_files,
        settings.assignment,
        Path(FILE_NAME),
        draw_cache.private_folder(),
        *(settings.course.folders if settings.course else ()),
    ]
    hidden = tuple(path.absolute() for path in (*ours, *private) if isinstance(path, Path))
    return Isolation("none", settings.python, hidden, settings.readable, settings.run_as)


def choose_isolation(settings: Settings, *private: Path, required: bool) -> Isolation:
    isolation = unconfined(settings, *private)
    problems = []
    for backend in CONFINING:
        if settings.sandbox in ("auto", backend):
            confined = replace(isolation, backend=backend)
            if not (problem := probe(confined).problem):
                return confined
            problems.append(f"{backend}: {problem}")
    if problems and (required or settings.sandbox != "auto"):
        raise MachineError(
            f"No sandbox works here ({'; '.join(problems)}). {REMEDY} "
            "--no-sandbox grades all the same, and lets students' programs do whatever you can."
        )
    if not required:
        rights = f"as {settings.run_as}" if settings.run_as else "with your own rights"
        tell(f"No sandbox: the program runs {rights}.")
    return isolation
