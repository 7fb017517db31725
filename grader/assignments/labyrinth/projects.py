"""Finding the program: a Makefile or a Python script, anywhere in the repository."""

import posixpath
import re
from dataclasses import dataclass

from grader.assignments.labyrinth.make import MAKE_RUN, MAKEFILES, run_options
from grader.assignments.location import Program
from grader.tree import Tree

_C_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp")
_RUN_TARGET = re.compile(rb"^run\s*:", re.MULTILINE)
_LIKELY_NAME = re.compile(r"main|lab[iy]rint", re.IGNORECASE)
_NOT_A_PROGRAM = ("test_", "conftest.", "__init__.", "setup.")
_SCRIPTS_CONSIDERED = 20
_NUMBER_A_LINE = re.compile(rb"\bint\(\s*(?:input|(?:sys\.)?stdin\.readline)\((?!.*split)")


@dataclass(frozen=True)
class MakeProject(Program):
    argv: tuple[str, ...] = MAKE_RUN
    options: tuple[str, ...] = ()  # ours alone: a student's own `make run` needs none


@dataclass(frozen=True)
class Script(Program):
    """`src/main.py` is started from the folder that holds `dataset`, which need not be its own."""

    home: str = ""
    asks_twice: bool = False  # for the row, then for the column: `int(input())` cannot take both from a line

    @property
    def folder(self) -> str:
        return self.home

    @property
    def name(self) -> str:
        name = self.path.removeprefix(f"{self.home}/")
        return f"./{name}" if name.startswith("-") else name


def find_project(tree: Tree, chosen: str | None) -> Program | None:
    """`chosen` is a file that the user pointed at."""
    if chosen and chosen.endswith(".py"):
        return _script(tree, chosen)
    makefiles = [
        MakeProject(path, options=run_options(tree.files[path]))
        for path in _by_depth(tree)
        if _is_makefile(tree, path)
    ]
    if chosen and (above := [each for each in makefiles if _is_under(chosen, each.folder)]):
        return above[-1]
    scripts = [_script(tree, path) for path in _likeliest_scripts(tree)[:_SCRIPTS_CONSIDERED]]
    # Sources with no Makefile are work all the same, and make will say what is missing.
    loose = [MakeProject(path) for path in _by_depth(tree) if path.endswith(_C_SOURCES)][:1]
    # A repository may hold a whole term's work.
    return min([*makefiles, *scripts, *loose], key=lambda each: not _reads_boards(tree, each), default=None)


def _is_makefile(tree: Tree, path: str) -> bool:
    """Not one that only makes a report."""
    folder, name = posixpath.split(path)
    return name in MAKEFILES and bool(
        _RUN_TARGET.search(tree.files[path]) or _sources(tree, folder, _C_SOURCES)
    )


def _likeliest_scripts(tree: Tree) -> list[str]:
    scripts = [path for path in _by_depth(tree) if path.endswith(".py")]
    imports = re.findall(rb"(?m)^[ \t]*(?:from|import) .*", b"\n".join(tree.files[path] for path in scripts))
    imported = set(re.findall(r"\w+", b" ".join(imports).decode("latin-1"))) - {"main"}

    def unlikeliness(path: str) -> tuple[object, ...]:
        name, source = posixpath.basename(path), tree.files[path]
        is_library = name.removesuffix(".py") in imported and b"__main__" not in source
        return is_library, name != "main.py", b"output.data" not in source, not _LIKELY_NAME.search(name)

    programs = [path for path in scripts if not posixpath.basename(path).startswith(_NOT_A_PROGRAM)]
    return sorted(programs, key=unlikeliness)


def _script(tree: Tree, path: str) -> Script:
    folder = posixpath.dirname(path)
    parts = folder.split("/")
    enclosing = ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]
    with_dataset = (each for each in enclosing if _sources(tree, posixpath.join(each, "dataset"), ("",)))
    home = next(with_dataset, enclosing[1] if parts[-1] == "src" else folder)
    used = [tree.read(path) or b""]
    used += [
        source
        for other, source in _sources(tree, folder, (".py",)).items()
        if re.search(rb"(?m)^\s*(?:from|import) .*\b%s\b" % re.escape(_module(other)), used[0])
    ]
    return Script(path, home=home, asks_twice=any(map(_NUMBER_A_LINE.search, used)))


def _module(path: str) -> bytes:
    return posixpath.basename(path).removesuffix(".py").encode(errors="replace")


def _reads_boards(tree: Tree, program: Program) -> bool:
    suffixes = (".py",) if isinstance(program, Script) else (*_C_SOURCES, ".py")
    sources = _sources(tree, posixpath.dirname(program.path), suffixes)
    return any(b"input.data" in source for source in sources.values())


def _sources(tree: Tree, folder: str, suffixes: tuple[str, ...]) -> dict[str, bytes]:
    return {
        path: text for path, text in tree.files.items() if _is_under(path, folder) and path.endswith(suffixes)
    }


def _is_under(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def _by_depth(tree: Tree) -> list[str]:
    return sorted(tree.files, key=lambda path: (path.count("/"), path))
