"""From `assignment.toml` and the files that it names to a `Definition`."""

import posixpath
from dataclasses import dataclass
from pathlib import Path

from grader.assignments.base import BUILDS, LOCATION, REFERENCE, RUNS
from grader.assignments.folder.comparison import LINE_ORDER, WHITESPACE, Comparison
from grader.assignments.folder.definition import FILE_NAME, Definition, ListedCase, Source
from grader.course.settings import is_plain_path
from grader.course.toml import Table, read_toml
from grader.errors import InputError
from grader.repos.errors import RepositoryError
from grader.repos.folder import read_folder
from grader.tree import Tree

RESERVED_IDS = (LOCATION, BUILDS, RUNS, REFERENCE)

_INHERITED = ("output", "ignore", "tolerance")
_KEYS = ("format", "name", "program", "reference", "module", "build", "run", "tools", "case", *_INHERITED)
_CASE_KEYS = ("name", "points", "hidden", "args", "stdin", "stdin_file", "files", "status", "answer_file")
_HIGHEST_STATUS = 125  # beyond it, a shell's own codes begin


def read_definition(folder: Path) -> Definition:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds {FILE_NAME}.")
    top = read_toml(folder / FILE_NAME)
    top.allow_only(_KEYS)
    name, program = top.required("name"), _plain(top, "program", top.required("program"))
    reference, module = _path(top, "reference"), _path(top, "module")
    files = _Folder(folder, secrets=tuple(filter(None, (FILE_NAME, reference, module))))
    cases = _cases(top, files, posixpath.basename(program))
    if not cases and not module:
        raise top.error("case", "there is nothing to check; add a [[case]] or a module")
    if not reference and any(case.answer is None for case in cases):
        raise top.error("reference", "is missing, and the cases' answers come from running it")
    if module and reference and (folder / module).resolve() == (folder / reference).resolve():
        raise top.error("module", "students get the module, so it cannot be the reference")
    return Definition(
        name=name,
        program=program,
        reference=files.reference(top, reference, program) if reference else Tree({}),
        module=Source(module, files.read(top, "module", module)) if module else None,
        build=_command(top, "build"),
        run=_command(top, "run"),
        tools=top.words("tools") or (),
        cases=cases,
    )


@dataclass(frozen=True)
class _Folder:
    root: Path
    secrets: tuple[str, ...]

    def read(self, table: Table, key: str, name: str) -> bytes:
        try:
            return (self.root / _plain(table, key, name)).read_bytes()
        except OSError as error:
            raise table.error(key, f"cannot read {name}: {error.strerror}") from None

    def for_students(self, table: Table, key: str, name: str) -> bytes:
        content = self.read(table, key, name)
        for secret in self.secrets:
            if (self.root / name).resolve().is_relative_to((self.root / secret).resolve()):
                raise table.error(key, f"{name} would give {secret} away to students")
        return content

    def reference(self, top: Table, name: str, program: str) -> Tree:
        """A file stands for the program, and a folder for the program's folder."""
        if not (self.root / name).is_dir():
            return Tree({program: self.read(top, "reference", name)})
        try:
            tree = read_folder(self.root / name)
        except RepositoryError as error:
            raise top.error("reference", error.message.rstrip(".")) from None
        folder, main = posixpath.split(program)
        if tree.read(main) is None:
            raise top.error("reference", f"{name} stands for the program's folder, so it must hold {main}")
        if tree.left_out:
            path, why = min(tree.left_out.items())
            raise top.error("reference", f"{name}/{path} cannot be used ({why})")
        prefix = posixpath.join(folder, "")
        return Tree(
            {prefix + path: content for path, content in sorted(tree.files.items())},
            frozenset(prefix + path for path in tree.executable),
            {prefix + path: prefix + target for path, target in tree.links.items()},
        )


def _cases(top: Table, folder: _Folder, program_name: str) -> tuple[ListedCase, ...]:
    output, comparison = _path(top, "output"), _comparison(top, Comparison())
    cases: dict[str, ListedCase] = {}
    for table in top.tables("case"):
        case = _case(table, folder, output, comparison)
        if not case.id:
            raise table.error("name", "must hold a letter or a digit")
        if case.id in (*RESERVED_IDS, *cases):
            raise table.error("name", f"there is already a check called {case.id}")
        for key, names in (("files", case.files), ("output", [case.output])):
            if program_name in names:
                raise table.error(key, f"{program_name} is the student's program")
        cases[case.id] = case
    return tuple(cases.values())


def _case(table: Table, folder: _Folder, output: str | None, comparison: Comparison) -> ListedCase:
    table.allow_only((*_CASE_KEYS, *_INHERITED))
    name, points, answer = table.required("name"), table.number("points"), _path(table, "answer_file")
    status = table.number("status", whole=True) or 0
    if status > _HIGHEST_STATUS:
        raise table.error("status", f"must be at most {_HIGHEST_STATUS}, not {status}")
    return ListedCase(
        name=name,
        args=table.words("args") or (),
        stdin=_stdin(table, folder),
        files=_files(table, folder),
        hidden=bool(table.get("hidden", bool)),
        family=name,  # each has points of its own, so none is left out because another hung
        points=1 if points is None else points,
        status=status,
        output=_path(table, "output") or output,
        comparison=_comparison(table, comparison),
        answer=folder.for_students(table, "answer_file", answer) if answer else None,
    )


def _stdin(table: Table, folder: _Folder) -> str:
    text, name = table.get("stdin", str), _path(table, "stdin_file")
    if name is None:
        return text or ""
    if text is not None:
        raise table.error("stdin_file", "give either this or stdin")
    try:
        return folder.for_students(table, "stdin_file", name).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise table.error("stdin_file", f"{name} is not UTF-8; save it as UTF-8") from None


def _files(table: Table, folder: _Folder) -> dict[str, bytes]:
    """A list of names, or a table from the name that the program sees to the file here."""
    is_table = isinstance(table.values.get("files"), dict)
    sources = table.texts("files") if is_table else {name: name for name in table.words("files") or ()}
    return {
        _plain(table, "files", name): folder.for_students(table, "files", source)
        for name, source in sources.items()
    }


def _comparison(table: Table, inherited: Comparison) -> Comparison:
    ignore, tolerance = table.words("ignore"), table.number("tolerance")
    for word in ignore or ():
        if word not in (WHITESPACE, LINE_ORDER):
            raise table.error("ignore", f"can hold {WHITESPACE!r} and {LINE_ORDER!r}, not {word!r}")
    return Comparison(
        inherited.ignore if ignore is None else ignore,
        inherited.tolerance if tolerance is None else tolerance,
    )


def _command(table: Table, key: str) -> tuple[str, ...]:
    words = table.words(key) or ()
    if words and len(words[0].split()) != 1:
        raise table.error(key, f'give each word by itself, as in ["make", "all"], not {words[0]!r}')
    return words


def _path(table: Table, key: str) -> str | None:
    name = table.get(key, str)
    return None if name is None else _plain(table, key, name)


def _plain(table: Table, key: str, name: str) -> str:
    plain = name.removeprefix("./").removesuffix("/")
    if not is_plain_path(plain):
        raise table.error(key, f"{name!r} must be a relative path, written with / and without '..'")
    return plain
