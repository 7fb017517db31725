"""What an assignment's tests need of the machine, such as JUnit's jars. Its lack is never a student's 0."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from grader.errors import MachineError
from grader.model.assignment import Assignment
from grader.model.run import Isolation, Needs, Prerequisite
from grader.text import listed


def prerequisites_of(assignment: Assignment) -> list[Prerequisite]:
    harnesses = (case.harness for case in assignment.cases if case.harness)
    return list(dict.fromkeys(each for harness in harnesses for each in harness.prerequisites))


def with_prerequisites(isolation: Isolation, assignment: Assignment) -> Isolation:
    """Lets every sandbox read them. Raises MachineError, with what to install, if any is missing."""
    needed = prerequisites_of(assignment)
    if missing := [each for each in needed if not is_installed(each)]:
        titles = listed([each.title for each in missing])
        raise MachineError(f"Nobody was graded: this machine lacks {titles}. {how_to_install(*missing)}")
    files = dict.fromkeys(Path(file) for each in needed for file in each.files if os.path.isabs(file))
    return replace(isolation, needs=isolation.needs | Needs(tuple(files)))


def is_installed(prerequisite: Prerequisite) -> bool:
    return all(
        os.path.exists(each) if os.path.isabs(each) else shutil.which(each) for each in prerequisite.files
    )


def how_to_install(*missing: Prerequisite) -> str:
    packages = dict.fromkeys(name for each in missing for name in each.packages)
    other_ways = dict.fromkeys(each.otherwise for each in missing if each.otherwise)
    return "\n".join([f"On Debian or Ubuntu: apt install {' '.join(packages)}", *other_ways])
