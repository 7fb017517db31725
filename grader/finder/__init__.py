"""Finding a program that has a fixed place, also when it is somewhere else."""

import posixpath
import re
from dataclasses import replace
from difflib import SequenceMatcher

from grader.finder.names import is_numbered, numbered_apart, telling_words
from grader.model.assignment import Assignment, Program, Toolchain
from grader.model.checks import Failure
from grader.model.tree import Tree
from grader.text import counted, one_line
from grader.toolchains.catalogue import allowed_languages, language_by_ending, settled, spellings
from grader.toolchains.overlay import with_files

_SIMILAR = 0.8


def find_program(
    assignment: Assignment, tree: Tree, chosen: str | None = None, *, ignore_folders: bool = False
) -> Program | Failure:
    """`chosen` is a file that the user pointed at. A failure says where the program should be."""
    found = (
        assignment.find(tree, chosen) if assignment.find else _find(assignment, tree, chosen, ignore_folders)
    )
    if isinstance(found, Failure):
        return found
    expected = found.path if assignment.find else assignment.program
    found = with_files(found, tree, assignment.supplies.for_build)
    return replace(found, toolchain=settled(found.toolchain, expected, found.path))


def _find(assignment: Assignment, tree: Tree, chosen: str | None, ignore_folders: bool) -> Program | Failure:
    toolchain, places = assignment.toolchain, right_places(assignment.program, assignment.toolchain)
    present = [path for path in places if chosen in (None, path) and tree.read(path) is not None]
    if present:
        # A starter may come in each language, and the one that was worked on has grown.
        longest, *rivals = sorted(present, key=lambda path: -len(tree.read(path) or b""))
        folder, name = posixpath.split(longest)
        return Program(posixpath.join(tree.resolve(folder), name), toolchain, rivals=tuple(rivals))
    ranks = (
        (rank, path)
        for expected in dict.fromkeys([*places, *_in_allowed_languages(assignment.program, toolchain)])
        for path, content in tree.files.items()
        if (rank := _rank(path, content, expected))
    )
    candidates = [chosen] if chosen else list(dict.fromkeys(path for _, path in sorted(ranks)))
    if not candidates:
        usual = {language_by_ending(path): path for path in reversed(places)}
        return Failure(f"It belongs at {' or '.join(reversed(usual.values()))}.")
    found, *others = candidates
    if ignore_folders and posixpath.basename(found) in map(posixpath.basename, places):
        return Program(found, toolchain)
    expected = next(
        (path for path in places if language_by_ending(path) == language_by_ending(found)), places[0]
    )
    misplaced = _misplaced(tree, found, expected, others, ignore_folders)
    is_renamed = posixpath.basename(found).lower() != posixpath.basename(expected).lower()
    doubt = guessed(found, expected) if is_renamed or numbered_apart(found, expected) else ""
    return Program(found, toolchain, misplaced=misplaced, doubt=doubt)


def guessed(found: str, meant: str) -> str:
    return f"Graded {one_line(found)}, which may not be meant as {meant}."


def right_places(program: str, toolchain: Toolchain) -> list[str]:
    """With a choice of languages, or with no ending, the program may have any allowed ending."""
    if len(allowed_languages(toolchain, program)) > 1:
        return _in_allowed_languages(program, toolchain)
    is_open = toolchain.language and not posixpath.splitext(program)[1]
    return [*_in_allowed_languages(program, toolchain), program] if is_open else [program]


def _in_allowed_languages(program: str, toolchain: Toolchain) -> list[str]:
    if not toolchain.language and not language_by_ending(program):
        return []
    return [
        path for language in allowed_languages(toolchain, program) for path in spellings(program, language)
    ]


def _rank(path: str, content: bytes, expected: str) -> tuple[object, ...] | None:
    """Lower is likelier. None for a file that is no attempt at this assignment."""
    folder, name = posixpath.split(path.lower())
    right_folder, right_name = posixpath.split(expected.lower())
    stem, suffix = posixpath.splitext(right_name)
    if name != right_name:
        is_source = bool(suffix) and name.endswith((suffix, f"{suffix}.txt"))
        is_bare = name in (stem, right_folder) and re.search(rb"\b(import|include)\b", content)
        if not (is_source or is_bare) or name.startswith(("test", "conftest", "__init__", "setup.")):
            return None
    own_stem, words = (
        name.partition(".")[0],
        telling_words(posixpath.splitext(posixpath.basename(expected))[0]),
    )
    is_named_so = name == right_name and bool(words or is_numbered(stem))
    if numbered_apart(own_stem, stem) or (numbered_apart(path, expected) and not is_named_so):
        return None  # another week's work
    similarity = SequenceMatcher(None, own_stem, stem).ratio()
    own_words = telling_words(posixpath.basename(path).partition(".")[0])
    is_its_folder = bool(telling_words(right_folder) or is_numbered(right_folder))
    signs = (
        name == right_name,
        similarity >= _SIMILAR,
        is_its_folder and right_folder in (folder, name),
        bool(words and own_words) and (all(word in name for word in words) or own_words <= words),
        bool(words) and words <= telling_words(content.decode("latin-1")),
    )
    if not any(signs):
        return None
    nearness = SequenceMatcher(None, folder, right_folder).ratio()
    starts_itself = b"argv" in content or b"argparse" in content
    return (
        not signs[0],
        not content.strip(),
        not starts_itself,
        [not sign for sign in signs],
        -similarity,
        -nearness,
    )


def _misplaced(tree: Tree, found: str, expected: str, others: list[str], ignore_folders: bool) -> Failure:
    folder, name = posixpath.split(expected)
    if ignore_folders:
        return Failure(
            f"Your program is called {one_line(found)}, not {name}.", f"Rename it to {name}.", "wrong-name"
        )
    message = f"Your program is at {one_line(found)}, but it belongs at {expected}."
    if others:
        listed = ", ".join(map(one_line, others[:3])) + (", …" if len(others) > 3 else "")
        message += (
            f" It was taken as the likeliest of {counted(len(others) + 1, 'candidate')} (also: {listed})."
        )
    if folder in tree.files:
        hint = (
            f"{folder} is a file, and must be a folder. Rename that file, make the folder, and put {name} "
            "in it."
        )
        return Failure(message, hint, "file-named-like-folder", file=found)
    cause = "wrong-name" if posixpath.dirname(found) == folder else "wrong-folder"
    hint = f"Move it to {expected}, spelt exactly so, then commit and push."
    return Failure(message, hint, cause, file=found)
