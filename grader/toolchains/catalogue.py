"""Which languages there are, which an assignment allows, and which one a program is in."""

import posixpath
from collections.abc import Collection
from dataclasses import replace

from grader.errors import InputError
from grader.model.assignment import Program, Toolchain
from grader.model.tree import Tree
from grader.text.notebooks import is_notebook
from grader.toolchains.language import Language
from grader.toolchains.languages.c import C
from grader.toolchains.languages.cpp import Cpp
from grader.toolchains.languages.java import Java
from grader.toolchains.languages.javascript import JavaScript
from grader.toolchains.languages.make import Make
from grader.toolchains.languages.notebook import Notebook
from grader.toolchains.languages.python import Python
from grader.toolchains.languages.rust import Rust

LANGUAGES: dict[str, type[Language]] = {
    "python": Python,
    "c": C,
    "cpp": Cpp,
    "java": Java,
    "javascript": JavaScript,
    "rust": Rust,
}
ENDINGS = {name: language.endings for name, language in LANGUAGES.items()}
COMPILERS = {name: language.compiler for name, language in LANGUAGES.items() if language.compiler}

_KINDS = LANGUAGES | {"make": Make}


def language_by_ending(path: str) -> str | None:
    return next((name for name, endings in ENDINGS.items() if path.endswith(endings)), None)


def providers(tools: Collection[str]) -> list[str]:
    """The languages whose compilers these commands belong to."""
    return [name for name, each in COMPILERS.items() if {*each.programs, *each.helpers}.intersection(tools)]


def allowed_languages(toolchain: Toolchain, program: str) -> tuple[str, ...]:
    """Those that the assignment names, or else that of `program`'s ending, or else Python."""
    given = (toolchain.language,) if isinstance(toolchain.language, str) else tuple(toolchain.language)
    names = tuple(filter(None, given)) or (language_by_ending(program) or "python",)
    for name in names:
        if name not in _KINDS:
            raise InputError(f"There is no language {name!r}. There are {', '.join(LANGUAGES)}.")
    return names


def settled(toolchain: Toolchain, program: str, path: str) -> Toolchain:
    """The toolchain narrowed to one language: that of `path`, the file that was found for `program`."""
    allowed = allowed_languages(toolchain, program)
    told = (name for each in (path, program) if (name := language_by_ending(each)) in allowed)
    return replace(toolchain, language=next(told, None) or allowed[0])


def path_in_language(toolchain: Toolchain, program: str, file: str) -> str:
    """Where `program` belongs if it is in the language of `file`, such as a reference."""
    name = language_by_ending(file)
    is_the_same = name == language_by_ending(program) or is_notebook(program)
    if name not in allowed_languages(toolchain, program) or is_the_same:
        return program
    paths = spellings(program, name)
    named_so = (path for path in paths if posixpath.basename(path) == posixpath.basename(file))
    return next(named_so, paths[0])


def spellings(program: str, language: str) -> list[str]:
    """The program's path in a language. Main.java and main.c are one name, as each language spells it."""
    folder, stem = posixpath.split(posixpath.splitext(program)[0] if language_by_ending(program) else program)
    stems = dict.fromkeys([stem, stem[:1].swapcase() + stem[1:]])
    return [posixpath.join(folder, each + ending) for ending in ENDINGS.get(language, ()) for each in stems]


def has_build(toolchain: Toolchain, program: str) -> bool:
    """Whether any student's program may have to be built."""
    return any(language.build_command() for language in stand_ins(toolchain, program))


def compiled_by(toolchain: Toolchain, program: str) -> list[str]:
    """The languages whose compilers some student's program may use."""
    tools = [tool for language in stand_ins(toolchain, program) for tool in language.tools()]
    own = (name for name in allowed_languages(toolchain, program) if name in COMPILERS)
    return list(dict.fromkeys([*own, *providers(tools)]))


def stand_ins(toolchain: Toolchain, program: str) -> list[Language]:
    """An empty program in each allowed language, to ask about tools before there is a submission."""
    return [
        language_of(Program(program, replace(toolchain, language=name)), Tree({program: b""}))
        for name in allowed_languages(toolchain, program)
    ]


def language_of(program: Program, tree: Tree) -> Language:
    toolchain = settled(program.toolchain, program.path, program.path)
    kind = _KINDS[str(toolchain.language)]
    if toolchain.run[:1] == ("make",):
        kind = Make
    elif toolchain.run and kind in (Python, Make):
        kind = Language
    elif kind is Python and is_notebook(program.path):
        return Notebook.of(replace(program, toolchain=toolchain), tree)
    return kind(replace(program, toolchain=toolchain), tree.overlaid(program.laid_over))
