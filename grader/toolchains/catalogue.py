"""Which language a program is in."""

from grader.errors import InputError
from grader.interface.assignment import Program
from grader.toolchains.language import Language
from grader.toolchains.make import Make
from grader.toolchains.python import Python
from grader.tree import Tree

LANGUAGES: dict[str, type[Language]] = {"python": Python, "make": Make}


def language_of(program: Program, tree: Tree) -> Language:
    toolchain = program.toolchain
    if toolchain.language not in LANGUAGES:
        raise InputError(f"There is no language {toolchain.language!r}. There are {', '.join(LANGUAGES)}.")
    if toolchain.run:
        return (Make if toolchain.run[0] == "make" else Language)(program, tree)
    return LANGUAGES[toolchain.language](program, tree)
