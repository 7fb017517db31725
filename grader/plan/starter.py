"""What a repository holds besides the work: the starter code, and the course's other assignments."""

import json
import posixpath

from grader.course.settings import Settings
from grader.errors import InputError
from grader.finder.surroundings import Surroundings, text_digest
from grader.formats.catalogue import kit_folder
from grader.formats.territories import territory_of
from grader.model.tree import Tree
from grader.repos.working_tree import WorkingTree

STARTER_FILE = "starter.json"  # a kit holds this in place of the starter's code


def starter_digests(settings: Settings) -> dict[str, str]:
    """The names of the starter's files, by the digests of their contents."""
    kept = kit_folder(settings) / STARTER_FILE
    if settings.starter is None:
        return json.loads(kept.read_bytes()) if kept.exists() else {}
    files = starter_tree(settings).files
    return {text_digest(content): posixpath.basename(path) for path, content in sorted(files.items())}


def starter_tree(settings: Settings) -> Tree:
    starter = settings.starter
    if starter is None:
        return Tree({})
    if not starter.exists():
        raise InputError(f"starter: there is no folder {starter}.")
    return (
        WorkingTree(starter, None).read() if starter.is_dir() else Tree({starter.name: starter.read_bytes()})
    )


def surroundings_of(settings: Settings) -> Surroundings:
    if settings.course is None:
        return Surroundings(starter_digests(settings))
    others = tuple(territory_of(name, assignment) for name, assignment in settings.course.others)
    return Surroundings(starter_digests(settings), territory_of(settings.name, settings.assignment), others)
