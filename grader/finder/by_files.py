"""Finding a program that has no fixed place: a Makefile or a Python script, anywhere in the repository."""

import posixpath
import re
from dataclasses import dataclass

from grader.finder.ranking import Form, Signs, ranked
from grader.model.assignment import Program, Toolchain
from grader.model.tree import Tree
from grader.reasons import reason
from grader.toolchains.language import C_HEADERS, C_SOURCES
from grader.toolchains.languages.make import MAKEFILES

_MAKE = Toolchain("make")
_C_FILES = C_SOURCES + C_HEADERS
_RUN_TARGET = re.compile(rb"^run\s*:", re.MULTILINE)
_IMPORT = re.compile(rb"(?m)^[ \t]*(?:from|import) .*")
_NOT_A_PROGRAM = ("test_", "conftest.", "__init__.", "setup.")
_SCRIPTS_CONSIDERED = 20
_NO_MAKEFILE = reason("program.no-makefile")


@dataclass(frozen=True)
class ByFiles:
    reads: str
    writes: str = ""
    named: str = "main"  # a pattern for a script's likely name

    def __call__(self, tree: Tree, chosen: str | None) -> Program | None:
        data_folder, data_file = posixpath.split(self.reads)
        if chosen and chosen.endswith(".py"):
            return _script(tree, chosen, data_folder)
        paths = sorted(tree.files, key=lambda path: (path.count("/"), path))
        makefiles = [path for path in paths if _is_makefile(tree, path)]
        if chosen and (above := [path for path in makefiles if _is_under(chosen, posixpath.dirname(path))]):
            return Program(above[-1], _MAKE)
        scripts = self._scripts(tree, paths)
        loose = [path for path in paths if path.endswith(_C_FILES)][:1]
        candidates = {
            **dict.fromkeys(makefiles, Signs(form=Form.MAKEFILE)),
            # Looking for the input's name reads whole folders, so it is done for the likeliest scripts only.
            **{path: scripts[path] for path in ranked(scripts.items())[:_SCRIPTS_CONSIDERED]},
            **dict.fromkeys(loose, Signs(form=Form.LOOSE_SOURCES)),
        }
        if not candidates:
            return None
        found, *_ = ranked(
            (path, signs._replace(mentions_the_input=_mentions(tree, path, data_file)))
            for path, signs in candidates.items()
        )
        if found in scripts:
            return _script(tree, found, data_folder)
        return Program(found, _MAKE, doubt=_NO_MAKEFILE if found in loose else "")

    def _scripts(self, tree: Tree, paths: list[str]) -> dict[str, Signs]:
        scripts = {path: tree.files[path] for path in paths if path.endswith(".py")}
        imports = _IMPORT.findall(b"\n".join(scripts.values()))
        imported = set(re.findall(r"\w+", b" ".join(imports).decode("latin-1"))) - {"main"}
        return {
            path: Signs(
                is_no_library=name.removesuffix(".py") not in imported or b"__main__" in source,
                has_the_name=name == "main.py",
                mentions_the_output=posixpath.basename(self.writes).encode() in source,
                has_a_similar_name=bool(re.search(self.named, name, re.IGNORECASE)),
            )
            for path, source in scripts.items()
            if not (name := posixpath.basename(path)).startswith(_NOT_A_PROGRAM)
        }


def find_project(
    tree: Tree, chosen: str | None, *, reads: str, writes: str = "", named: str = "main"
) -> Program | None:
    """The likeliest program, told from a term's other work by the files that it `reads` and `writes`.

    `chosen` is a file that the user pointed at, and `named` a pattern for a script's likely name.
    """
    return ByFiles(reads, writes, named)(tree, chosen)


def _is_makefile(tree: Tree, path: str) -> bool:
    """A Makefile with neither a `run` target nor C sources only makes something else, such as a report."""
    folder, name = posixpath.split(path)
    return name in MAKEFILES and bool(
        _RUN_TARGET.search(tree.files[path]) or _sources(tree, folder, _C_FILES)
    )


def _script(tree: Tree, path: str, data_folder: str) -> Program:
    """`src/main.py` is started from the folder that holds the data, which need not be its own."""
    parts = posixpath.dirname(path).split("/")
    enclosing = ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]
    with_data = (each for each in enclosing if _sources(tree, posixpath.join(each, data_folder), ("",)))
    return Program(path, home=next(with_data, enclosing[1] if parts[-1] == "src" else enclosing[0]))


def _mentions(tree: Tree, path: str, name: str) -> bool:
    endings = (".py",) if path.endswith(".py") else (*_C_FILES, ".py")
    return any(name.encode() in source for source in _sources(tree, posixpath.dirname(path), endings))


def _sources(tree: Tree, folder: str, endings: tuple[str, ...]) -> list[bytes]:
    return [text for path, text in tree.files.items() if _is_under(path, folder) and path.endswith(endings)]


def _is_under(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")
