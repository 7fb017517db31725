"""Choosing the sandbox for a command, and saying so when there is none."""

import sys
from dataclasses import replace
from pathlib import Path

from grader.cli.options import tell
from grader.course.settings import FILE_NAME, Settings
from grader.errors import MachineError
from grader.formats import draw_cache
from grader.model.run import Isolation
from grader.reasons import say
from grader.sandbox.backends import CONFINING, probe, remedy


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
            f"No sandbox works here ({'; '.join(problems)}). {remedy(sys.argv[1:])}\n\n"
            "--no-sandbox grades all the same, and lets students' programs do whatever you can."
        )
    if not required:
        with settings.catalogue.in_use():
            tell(say("kit.no-sandbox-as", user=settings.run_as) if settings.run_as else say("kit.no-sandbox"))
    return isolation
