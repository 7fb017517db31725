"""Reading the source and the solution from where the instructor keeps them."""

import re
from collections.abc import Mapping
from pathlib import Path
from posixpath import basename, splitext

from grader.errors import InputError
from grader.importer.material import Material, is_code, is_for_tests, stem_of
from grader.model.tree import Tree
from grader.repos.archives import Member, is_archive, split_ending
from grader.repos.errors import RepositoryError
from grader.repos.folder import read_folder
from grader.repos.trees import MAX_FILE_BYTES, MIB
from grader.repos.uploads import Attempt, Expected, Uploads
from grader.text import listed
from grader.text.notebooks import is_notebook

_SOLUTION_FOLDERS = ("solution", "solutions")
_OF_A_SOLUTION = re.compile(r"(?i)(?:^|[_.-])(?:solutions?|soln?|solved|answers?|key|reference)(?:[_.-]|$)")


def read_material(source: Path, solution: Path | None, program: str = "") -> Material:
    """A solution that lies within the source is kept apart from it, so that no student is given it."""
    root, tree, assumed = source.resolve(), _read(source), []
    files = _files(tree)
    secret = [root / name for name in _SOLUTION_FOLDERS if not _is_where_students_work(name, files)]
    if solution is None and (solution := next(filter(Path.is_dir, secret), None)):
        assumed.append(f"{solution.name}/ holds a right answer. If it does not, give --solution.")
    if solution and root in solution.resolve().parents and (solution.is_dir() or _is_a_key(solution.name)):
        secret.append(solution.resolve())
    files = {path: files[path] for path in files if not any(map((root / path).is_relative_to, secret))}
    solved = _placed(_files(_read(solution)), files) if solution else {}
    if solution and not solved:
        raise InputError(f"{solution} holds no solution: it is empty.")
    if len(solved) == 1 and (meant := _meant_by(min(solved), files, program)):
        assumed.append(f"{min(solved)} is a right answer for {meant}.")
        solved = {meant: solved[min(solved)]}
    if not solution and (solved := {path: files[path] for path in files if _has_answers(path, files[path])}):
        assumed.append(f"The answers in {listed(solved)} are right.")
    name = root.name if source.is_dir() else split_ending(root.name)[0]
    return Material(name, files, solved, program, tuple(sorted(tree.left_out)), tuple(assumed))


def _is_a_key(name: str) -> bool:
    return bool(_OF_A_SOLUTION.search(stem_of(name)))


def _has_answers(path: str, content: bytes) -> bool:
    """As has a notebook from which nbgrader makes the students' version."""
    return is_notebook(path) and b"BEGIN SOLUTION" in content and b'"nbgrader"' in content


def _meant_by(path: str, source: Mapping[str, bytes], program: str) -> str:
    """The file that a lone solution stands for, if it has another name, such as hw1_solution.py."""
    ending = splitext(path)[1]
    if path in (*source, program):
        return ""
    if program:
        return program if program.endswith(ending) else ""
    own = [each for each in source if each.endswith(ending) and not is_for_tests(each) and _is_a_key(path)]
    namesakes = [each for each in own if stem_of(each) == _OF_A_SOLUTION.sub("", stem_of(path))]
    return (namesakes or own)[0] if len(namesakes or own) == 1 else ""


def _is_where_students_work(folder: str, files: Mapping[str, bytes]) -> bool:
    """As when a test has `from solutions import week1`, or a command starts solution/main.py."""
    users = [path for path in files if (is_code(path) and is_for_tests(path)) or path.startswith(".github/")]
    return any(re.search(rf"(?:from |import ){folder}\b|\b{folder}/".encode(), files[path]) for path in users)


def _read(path: Path) -> Tree:
    try:
        if path.is_dir():
            return read_folder(path)
        if is_archive(path.name):
            attempt = Attempt((Member(path.name, "file", path.stat().st_size, path.read_bytes),))
            return Uploads(path.name, (attempt,), Expected("")).unpack(attempt)[0]  # with an upload's limits
    except RepositoryError as error:
        raise InputError(str(error)) from None
    if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(
            f"{path} must be a folder, an archive, or a file of up to {MAX_FILE_BYTES // MIB} MB."
        )
    return Tree({path.name: path.read_bytes()})


def _files(tree: Tree) -> dict[str, bytes]:
    return {**tree.files, **{link: text for link in tree.links if (text := tree.read(link)) is not None}}


def _placed(solution: Mapping[str, bytes], source: Mapping[str, bytes]) -> dict[str, bytes]:
    """A solution may have lost its folders. Each file then goes where the source has its only namesake."""
    if any(basename(path) == "run_autograder" for path in source):  # which has no place for students' files
        return dict(solution)

    def place(path: str) -> str:
        namesakes = [each for each in source if each.endswith(f"/{path}") or path.endswith(f"/{each}")]
        is_astray = path not in source and len(namesakes) == 1 and namesakes[0] not in solution
        return namesakes[0] if is_astray else path

    return {place(path): content for path, content in solution.items()}
