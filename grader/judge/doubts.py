"""Reasons to think that what was graded, or found missing, is not all that the student handed in."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from grader.api import Failure, Program
from grader.finder import guessed
from grader.finder.stray_work import in_words, is_part_of, looks_like_a_stub, other_versions, stray_work
from grader.model.tree import Tree
from grader.plan.plan import Plan
from grader.reasons import Reason, Words, reason
from grader.text import one_line

_LISTED = 5


def unless_elsewhere(plan: Plan, tree: Tree, not_found: Failure) -> Failure:
    """`not_found`, which gives a 0, unless the work may be somewhere that the grader cannot use.

    Here and below, `tree` is without the work for the course's other assignments.
    """
    if blocked := out_of_reach(plan, tree, anywhere=True):
        return blocked
    if strays := _strays(plan, tree):
        message = reason("judge.unusable-work", why=not_found.words, paths=in_words(strays))
        return replace(not_found, message=message, needs_review=True)
    return not_found


def out_of_reach(plan: Plan, tree: Tree, *, anywhere: bool) -> Failure | None:
    """The program may be in a file or submodule that was left out, so do not give 0."""
    expected = plan.assignment.program
    for path, why in sorted(tree.left_out.items()):
        could_hold_it = why == "submodule" or path.endswith(expected.rpartition("/")[2])
        if f"{expected}/".startswith(f"{path}/") or (anywhere and could_hold_it):
            return Failure(_left_out(path, why), cause=why, needs_review=True)
    return None


def about_the_files(tree: Tree) -> Iterator[Words]:
    if listed := sorted(tree.left_out.items())[:_LISTED]:
        yield reason("judge.files-left-out", omissions=tuple(_left_out(path, why) for path, why in listed))


def _left_out(path: str, why: str) -> Reason:
    return Reason(f"judge.left-out-{why}", {"path": one_line(path)})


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
        others = tuple(map(one_line, program.rivals))
        yield reason("judge.rivals", program=one_line(program.path), others=others)
    if is_written(program.path) and not fails_most:
        return
    strays = [path for path in _strays(plan, tree) if path not in (program.path, *program.rivals)]
    is_begun = is_written(program.path) and not looks_like_a_stub(tree.read(program.path) or b"")
    if is_begun or any(is_part_of(program, path, tree, surroundings) for path in strays):
        strays = other_versions(strays, program.path, tree) if fails_most else []
    if strays:
        yield reason("judge.work-elsewhere", program=one_line(program.path), paths=in_words(strays))


def _strays(plan: Plan, tree: Tree) -> list[str]:
    supplied = plan.assignment.supplies.file_names
    strays = stray_work(tree, plan.assignment.program, plan.surroundings)
    return [path for path in strays if posixpath.basename(path) not in supplied]
