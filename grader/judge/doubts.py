"""Reasons to think that what was graded, or found missing, is not all that the student handed in."""

import os
import posixpath
from collections.abc import Iterator
from dataclasses import replace

from grader.api import Failure, Program
from grader.finder import guessed
from grader.finder.names import stem
from grader.finder.stray_work import in_words, looks_like_a_stub, other_versions, stray_work
from grader.finder.surroundings import Surroundings
from grader.model.tree import Omission, Tree
from grader.plan.plan import Plan
from grader.reasons import Words
from grader.text import one_line
from grader.toolchains.catalogue import language_by_ending
from grader.toolchains.languages.make import MAKEFILES

_LEFT_OUT: dict[Omission, str] = {
    "too-large": "is larger than the limit for one file",
    "outside-link": "is a link that leads out of the repository",
    "submodule": "is a submodule, and submodules are not fetched",
    "unsafe-path": "has a name that cannot be used safely",
    "unreadable": "cannot be read",
}
_LISTED = 5


def unless_elsewhere(plan: Plan, tree: Tree, not_found: Failure) -> Failure:
    """It needs review unless a 0 is certain. `tree`, here and below, is without other assignments' work."""
    if blocked := out_of_reach(plan, tree, anywhere=True):
        return blocked
    if strays := _strays(plan, tree):
        message = (
            f"{not_found.text} The work may be in {in_words(strays)}, which the grader cannot use as it is."
        )
        return replace(not_found, message=message, needs_review=True)
    return not_found


def out_of_reach(plan: Plan, tree: Tree, *, anywhere: bool) -> Failure | None:
    """The program may be in a file or submodule that was left out, so do not give 0."""
    expected = plan.assignment.program
    for path, why in sorted(tree.left_out.items()):
        could_hold_it = why == "submodule" or path.endswith(expected.rpartition("/")[2])
        if f"{expected}/".startswith(f"{path}/") or (anywhere and could_hold_it):
            return Failure(f"{one_line(path)} {_LEFT_OUT[why]}.", cause=why, needs_review=True)
    return None


def about_the_files(tree: Tree) -> Iterator[str]:
    if tree.left_out:
        omissions = " ".join(
            f"{one_line(path)} {_LEFT_OUT[why]}." for path, why in sorted(tree.left_out.items())[:_LISTED]
        )
        yield f"Some files were left out, which may be why a check failed. {omissions}"


def about_the_choice(plan: Plan, tree: Tree, program: Program, *, fails_most: bool) -> Iterator[Words]:
    """Why `program` may not be the file to grade. An untouched starter leaves no such doubt."""
    assignment, surroundings = plan.assignment, plan.surroundings

    def is_written(path: str) -> bool:
        content = tree.read(path)
        return content is None or surroundings.is_written(content)

    if is_written(program.path):
        if program.doubt:
            yield program.doubt
        elif assignment.find and surroundings.could_be_other_work(tree):
            yield guessed(program.path, assignment.name)
    if program.rivals and any(map(is_written, program.rivals)):
        others = ", ".join(map(one_line, program.rivals))
        yield f"{one_line(program.path)} was graded, as the longest. There is also {others}. Hand in one."
    if is_written(program.path) and not fails_most:
        return
    strays = [path for path in _strays(plan, tree) if path not in (program.path, *program.rivals)]
    is_begun = is_written(program.path) and not looks_like_a_stub(tree.read(program.path) or b"")
    if is_begun or any(_is_part_of(program, path, tree, surroundings) for path in strays):
        strays = other_versions(strays, program.path, tree) if fails_most else []
    if strays:
        yield f"{one_line(program.path)} was graded, but the work may be in {in_words(strays)}."


def _is_part_of(program: Program, path: str, tree: Tree, surroundings: Surroundings) -> bool:
    """A starter's program may be meant to stay as it is, with the work in the files that it uses."""
    if not language_by_ending(path):
        return False
    is_used = program.path.endswith(MAKEFILES) or os.fsencode(stem(path)) in (tree.read(program.path) or b"")
    return is_used or posixpath.basename(path) in surroundings.starter.values()


def _strays(plan: Plan, tree: Tree) -> list[str]:
    supplied = set(map(posixpath.basename, plan.assignment.supplies.for_build))
    strays = stray_work(tree, plan.assignment.program, plan.surroundings)
    return [path for path in strays if posixpath.basename(path) not in supplied]
