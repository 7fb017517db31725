"""A student's program for a problem: the format's names for languages, and the files that it includes."""

import posixpath
from dataclasses import replace

from grader.api import Failure, Program, Tree
from grader.finder.by_name import MAIN, USUAL_STARTS, ByName, our_language
from grader.formats.package.problem import Choice
from grader.toolchains.catalogue import LANGUAGES

# The format's names for our languages, as in `languages` and `include/`.
CODES = {name: "python3" if name == "python" else name for name in LANGUAGES}
WITH_NUMPY = "python3numpy"

_NATIVE = ("c", "cpp", "rust")
_STACK_MB = 2**20  # the format bounds the stack by the memory limit alone


def find(choice: Choice, tree: Tree, chosen: str | None) -> Program | Failure:
    found = ByName(choice.names, choice.languages)(tree, chosen)
    return found if isinstance(found, Failure) else _with_included(found, choice)


def _with_included(program: Program, choice: Choice) -> Program:
    """An included driver is started in place of the student's own file."""
    language = str(program.toolchain.language)
    included = choice.included.get(language, {})
    drivers = (
        name
        for name, code in included.items()
        if our_language(name, code) == language
        if name in USUAL_STARTS or (language in _NATIVE and MAIN.search(code))
    )
    folder, own = posixpath.split(program.path)
    return replace(
        program,
        path=posixpath.join(folder, next(drivers, own)),
        laid_over={posixpath.join(folder, name): content for name, content in included.items()},
        stack_mb=_STACK_MB,
    )
