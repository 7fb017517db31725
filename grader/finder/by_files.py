"""Finding a program that has no fixed place: a Makefile or a Python script, anywhere in the repository."""

import posixpath
import re

from grader.model.assignment import Program, Toolchain
from grader.model.tree import Tree
from grader.toolchains.language import C_HEADERS, C_SOURCES
from grader.toolchains.languages.make import MAKEFILES

_MAKE = Toolchain("make")
_C_FILES = C_SOURCES + C_HEADERS
_RUN_TARGET = re.compile(rb"^run\s*:", re.MULTILINE)
_NOT_A_PROGRAM = ("test_", "conftest.", "__init__.", "setup.")
_SCRIPTS_CONSIDERED = 20
_NO_MAKEFILE = "There are C or C++ sources but no Makefile, so they were not tried."


def find_project(
    tree: Tree, chosen: str | None, *, reads: str, writes: str = "", named: str = "main"
) -> Program | None:
    """The likeliest program, told from a term's other work by the files that it `reads` and `writes`.

    `chosen` is a file that the user pointed at, and `named` a pattern for a script's likely name.
    """
    data_folder, data_file = posixpath.split(reads)
    if chosen and chosen.endswith(".py"):
        return _script(tree, chosen, data_folder)
    paths = sorted(tree.files, key=lambda path: (path.count("/"), path))
    makefiles = [Program(path, _MAKE) for path in paths if _is_makefile(tree, path)]
    if chosen and (above := [each for each in makefiles if _is_under(chosen, each.folder)]):
        return above[-1]
    likeliest = _likeliest_scripts(tree, paths, posixpath.basename(writes), named)[:_SCRIPTS_CONSIDERED]
    scripts = [_script(tree, path, data_folder) for path in likeliest]
    loose = [Program(path, _MAKE, doubt=_NO_MAKEFILE) for path in paths if path.endswith(_C_FILES)][:1]
    candidates = [*makefiles, *scripts, *loose]
    return min(candidates, key=lambda each: not _mentions(tree, each, data_file), default=None)


def _is_makefile(tree: Tree, path: str) -> bool:
    """Not one that only makes a report."""
    folder, name = posixpath.split(path)
    return name in MAKEFILES and bool(
        _RUN_TARGET.search(tree.files[path]) or _sources(tree, folder, _C_FILES)
    )


def _likeliest_scripts(tree: Tree, paths: list[str], output: str, named: str) -> list[str]:
    scripts = [path for path in paths if path.endswith(".py")]
    imports = re.findall(rb"(?m)^[ \t]*(?:from|import) .*", b"\n".join(tree.files[path] for path in scripts))
    imported = set(re.findall(r"\w+", b" ".join(imports).decode("latin-1"))) - {"main"}

    def unlikeliness(path: str) -> tuple[object, ...]:
        name, source = posixpath.basename(path), tree.files[path]
        is_library = name.removesuffix(".py") in imported and b"__main__" not in source
        return is_library, name != "main.py", output.encode() not in source, not re.search(named, name, re.I)

    programs = [path for path in scripts if not posixpath.basename(path).startswith(_NOT_A_PROGRAM)]
    return sorted(programs, key=unlikeliness)


def _script(tree: Tree, path: str, data_folder: str) -> Program:
    """`src/main.py` is started from the folder that holds the data, which need not be its own."""
    parts = posixpath.dirname(path).split("/")
    enclosing = ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]
    with_data = (each for each in enclosing if _sources(tree, posixpath.join(each, data_folder), ("",)))
    return Program(path, home=next(with_data, enclosing[1] if parts[-1] == "src" else enclosing[0]))


def _mentions(tree: Tree, program: Program, name: str) -> bool:
    endings = (".py",) if program.toolchain.is_script else (*_C_FILES, ".py")
    return any(name.encode() in source for source in _sources(tree, posixpath.dirname(program.path), endings))


def _sources(tree: Tree, folder: str, endings: tuple[str, ...]) -> list[bytes]:
    return [text for path, text in tree.files.items() if _is_under(path, folder) and path.endswith(endings)]


def _is_under(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")
