"""What a repository holds besides the work: the starter code, and the course's other assignments."""

import json
import posixpath
from collections.abc import Iterable

from grader.course.settings import Settings
from grader.errors import InputError
from grader.finder.surroundings import Surroundings, text_digest
from grader.formats.catalogue import kit_folder
from grader.formats.territories import territory_of
from grader.model.assignment import Assignment
from grader.model.tree import Tree
from grader.repos.working_tree import WorkingTree
from grader.toolchains.catalogue import language_by_ending

STARTER_FILE = "starter.json"  # a kit holds this in place of the starter's code


def starter_digests(settings: Settings, assignment: Assignment) -> dict[str, str]:
    """The names of the starter's files, by the digests of their contents."""
    kept = kit_folder(settings) / STARTER_FILE
    files = starter_tree(settings, assignment).files
    if not files and kept.exists():
        return dict(json.loads(kept.read_bytes()))
    return {text_digest(content): posixpath.basename(path) for path, content in sorted(files.items())}


def starter_tree(settings: Settings, assignment: Assignment) -> Tree:
    starter = settings.starter
    if starter is None:
        return assignment.starter()
    if not starter.exists():
        raise InputError(f"starter: there is no folder {starter}.")
    return (
        WorkingTree(starter, None).read() if starter.is_dir() else Tree({starter.name: starter.read_bytes()})
    )


def surroundings_of(settings: Settings, assignment: Assignment) -> Surroundings:
    starter = starter_digests(settings, assignment)
    has_tests = any(case.harness for case in assignment.cases)  # which may each be for another file
    companions = _companions(assignment, starter.values()) if has_tests else ()
    if settings.course is None:
        return Surroundings(starter, companions=companions)
    others = tuple(territory_of(name, other) for name, other in settings.course.others)
    return Surroundings(starter, territory_of(settings.name, settings.assignment), others, companions)


def _companions(assignment: Assignment, in_the_starter: Iterable[str]) -> tuple[str, ...]:
    """A starter that lacks the program says nothing: its one source may be what students must rename."""
    program = posixpath.basename(assignment.program)
    versions = {*in_the_starter}, set(map(posixpath.basename, assignment.reference().files))
    names = {name for each in versions if program in each for name in each if language_by_ending(name)}
    return tuple(sorted(names - {program} - assignment.supplies.file_names))
