"""The one order in which files are preferred as a student's program."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple


class Form(IntEnum):
    """How ready to run a project is."""

    LOOSE_SOURCES = 0  # C or C++ without a Makefile
    SCRIPT = 1
    MAKEFILE = 2


class Signs(NamedTuple):
    """What speaks for one file. More is likelier, and each sign outweighs all those below it.

    A search fills in the signs that it can know. The others stay equal, so they decide nothing.
    """

    mentions_the_input: bool = False  # it, or a source beside it, names the file that the program must read
    form: Form = Form.SCRIPT
    is_no_library: bool = False
    has_the_name: bool = False
    is_not_blank: bool = False
    reads_arguments: bool = False
    mentions_the_output: bool = False
    has_a_similar_name: bool = False
    is_in_the_folder: bool = False  # one that is named for the assignment
    has_the_words_in_its_name: bool = False  # the words of the right name, such as "count" and "paths"
    has_the_words_in_its_code: bool = False
    name_likeness: float = 0
    folder_likeness: float = 0
    size: int = 0  # a starter may come in each language, and the one that was worked on has grown


def ranked(candidates: Iterable[tuple[str, Signs]]) -> list[str]:
    """The paths, each once and the likeliest first. Equals keep the order in which they were given."""
    return list(dict.fromkeys(path for path, _ in sorted(candidates, key=lambda each: each[1], reverse=True)))


def joint_first(candidates: Iterable[tuple[str, Signs]]) -> list[str]:
    """All the paths that no other is likelier than."""
    signs = dict(candidates)
    best = max(signs.values(), default=None)
    return [path for path in signs if signs[path] == best]
