"""Which files of the folder a module reads. Students get them, so only those that it names are taken.

The names come from its source and not from watching it run, because a check may open a file only for some
outputs, and by then on a machine that has nothing but these copies.
"""

import ast
import glob
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from grader.course.settings import is_plain_path
from grader.course.toml import mistake
from grader.formats.folder.files import FolderFiles
from grader.formats.folder.keys import plain_path
from grader.model.run import MEGABYTE

MOST_DATA = 64 * MEGABYTE

_JOINING = ("Path", "join", "joinpath", "with_name")
_LONGEST_NAME = 200


def data_files(module: str, code: bytes, listed: Sequence[str], files: FolderFiles) -> dict[str, bytes]:
    """The files under the key `data`, and those that the code names. Secrets are left out."""
    root, found = files.root.resolve(), set()
    for name in listed:
        path = root / plain_path("data", name)
        if not path.is_dir():
            files.for_students("data", name, MOST_DATA)
        found |= set(_under(path)) if path.is_dir() else {path}
    if b"__file__" in code:
        found |= {path for path in _named(module, code, root) if path.resolve().is_relative_to(root)}
    names = sorted(path.relative_to(root).as_posix() for path in found)
    names = [name for name in names if not files.secret_in(name)]
    if sum((root / name).stat().st_size for name in names) > MOST_DATA:
        raise mistake("module", f"its data files are larger than the limit of {MOST_DATA // MEGABYTE} MB")
    return {name: files.read("data", name) for name in names}


def _named(module: str, code: bytes, root: Path) -> set[Path]:
    """A folder that the code names counts whole, unless the code also names something in it."""
    try:
        tree = ast.parse(code, module)
    except (SyntaxError, ValueError):
        return set()  # loading it will say what is wrong
    names, parts = _usable(map(glob.escape, _texts(tree))), _usable(_path_parts(tree, module))
    homes = {root, (root / module).parent}
    found: set[Path] = set()
    waiting, seen = list(homes), {home.resolve() for home in homes}
    while waiting:
        folder = waiting.pop()
        inside = {path for path in _matching(folder, names | parts) if path.is_file()}
        deeper = {path for path in _matching(folder, parts) if path.is_dir() and path.resolve() not in seen}
        found |= inside if inside or deeper or folder in homes else set(_under(folder))
        waiting += deeper
        seen |= {path.resolve() for path in deeper}
    return found


def _texts(node: ast.AST) -> Iterator[str]:
    """Every string in the code, except names of files that a student's program is given or writes."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif _called(node) != "Case" and not _is_about_files(node):
        for child in ast.iter_child_nodes(node):
            yield from _texts(child)
    else:
        for inner in ast.iter_child_nodes(node):
            yield from (text for call in _calls_in(inner) for text in _texts(call))


def _is_about_files(node: ast.AST) -> bool:
    """As in run.files["out.txt"], run.files.get("out.txt") and "out.txt" in run.files."""
    if not isinstance(node, ast.Subscript | ast.Call | ast.Compare):
        return False
    parts = [*ast.iter_child_nodes(node), *ast.iter_child_nodes(getattr(node, "func", ast.Pass()))]
    return any(isinstance(part, ast.Attribute) and part.attr == "files" for part in parts)


def _calls_in(node: ast.AST) -> list[ast.AST]:
    """The outermost calls, such as load("words.txt") among the arguments of a Case."""
    if isinstance(node, ast.Call):
        return [node]
    return [call for child in ast.iter_child_nodes(node) for call in _calls_in(child)]


def _path_parts(tree: ast.AST, module: str) -> Iterator[str]:
    """What the code joins to a path, as glob patterns."""
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            yield _as_pattern(node.right)
        elif isinstance(node, ast.Call) and (called := _called(node)) in _JOINING:
            yield from map(_as_pattern, node.args)
        elif isinstance(node, ast.Call) and node.args and isinstance(first := node.args[0], ast.Constant):
            stem = glob.escape(posixpath.splitext(posixpath.basename(module))[0])
            if (start := {"glob": "", "rglob": "**/", "with_suffix": stem}.get(called)) is not None:
                yield f"{start}{first.value!s}"


def _as_pattern(node: ast.expr) -> str:
    """A glob pattern. It must begin with fixed text: f"{name}.txt" would match private notes too."""
    pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
    values = [piece.value if isinstance(piece, ast.Constant) else None for piece in pieces]
    pattern = "".join(glob.escape(value) if isinstance(value, str) else "*" for value in values)
    return "" if pattern.startswith("*") else pattern


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "id", "") or getattr(function, "attr", "")


def _usable(patterns: Iterable[str]) -> set[str]:
    plain = (pattern.removeprefix("./").strip("/") for pattern in patterns)
    return {
        each for each in plain if is_plain_path(each) and len(each) <= _LONGEST_NAME and each.isprintable()
    }


def _matching(folder: Path, patterns: Iterable[str]) -> list[Path]:
    """As in a shell, a wildcard matches no name that begins with a dot."""
    return [folder / name for each in patterns for name in glob.glob(each, root_dir=folder, recursive=True)]


def _under(folder: Path) -> list[Path]:
    return [path for path in _matching(folder, ["**"]) if path.is_file() and path.suffix != ".pyc"]
