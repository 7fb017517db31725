"""From `assignment.toml` and the files that it names to a `Definition`."""

import posixpath
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from grader.assignments.folder.comparison import LINE_ORDER, WHITESPACE, Comparison
from grader.assignments.folder.definition import FILE_NAME, Definition, ListedCase, Source
from grader.course.settings import is_plain_path
from grader.course.toml import Name, Word, Words, convert_table, mistake, read_toml, within
from grader.errors import InputError
from grader.interface.checks import BUILDS, LOCATION, REFERENCE
from grader.repos.errors import RepositoryError
from grader.repos.folder import read_folder
from grader.tree import Tree

RESERVED_IDS = (LOCATION, BUILDS, "runs", REFERENCE)

# Beyond 125, a shell's own codes begin.
_Status = Annotated[int, Meta(ge=0, le=125, description="a whole number from 0 to 125")]
# Names, or a table from the name that the program sees to the file here.
_Files = Annotated[
    tuple[Word, ...] | dict[str, str], Meta(description="a list or a table of names in quotes")
]


@dataclass(frozen=True, kw_only=True)
class _SharedKeys:
    """A case may give these, and otherwise has those at the top of the file."""

    output: str | None = None
    ignore: Words | None = None
    tolerance: float | None = None


@dataclass(frozen=True)
class _CaseKeys(_SharedKeys):
    name: Name
    points: float = 1
    hidden: bool = False
    args: Words = ()
    stdin: str | None = None
    stdin_file: str | None = None
    files: _Files = ()
    status: _Status = 0
    answer_file: str | None = None


@dataclass(frozen=True)
class _TopKeys(_SharedKeys):
    name: Name
    program: Name
    reference: str | None = None
    module: str | None = None
    build: Words = ()
    run: Words = ()
    tools: Words = ()
    case: tuple[_CaseKeys, ...] = ()


def read_definition(folder: Path) -> Definition:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds {FILE_NAME}.")
    table = read_toml(folder / FILE_NAME)
    with within(f"{folder / FILE_NAME}: "):
        return _definition(convert_table(table, _TopKeys), folder)


def _definition(top: _TopKeys, folder: Path) -> Definition:
    program = _plain("program", top.program)
    reference, module = _path("reference", top.reference), _path("module", top.module)
    files = _Folder(folder, secrets=tuple(filter(None, (FILE_NAME, reference, module))))
    cases = _cases(top, files, posixpath.basename(program))
    if not cases and not module:
        raise mistake("case", "there is nothing to check; add a [[case]] or a module")
    if not reference and any(case.answer is None for case in cases):
        raise mistake("reference", "is missing, and the cases' answers come from running it")
    if module and reference and (folder / module).resolve() == (folder / reference).resolve():
        raise mistake("module", "students get the module, so it cannot be the reference")
    return Definition(
        name=top.name,
        program=program,
        reference=files.reference(reference, program) if reference else Tree({}),
        module=Source(module, files.read("module", module)) if module else None,
        build=_command("build", top.build),
        run=_command("run", top.run),
        tools=top.tools,
        cases=cases,
    )


@dataclass(frozen=True)
class _Folder:
    root: Path
    secrets: tuple[str, ...]

    def read(self, key: str, name: str) -> bytes:
        try:
            return (self.root / _plain(key, name)).read_bytes()
        except OSError as error:
            raise mistake(key, f"cannot read {name}: {error.strerror}") from None

    def for_students(self, key: str, name: str) -> bytes:
        content = self.read(key, name)
        for secret in self.secrets:
            if (self.root / name).resolve().is_relative_to((self.root / secret).resolve()):
                raise mistake(key, f"{name} would give {secret} away to students")
        return content

    def reference(self, name: str, program: str) -> Tree:
        """A file stands for the program, and a folder for the program's folder."""
        if not (self.root / name).is_dir():
            return Tree({program: self.read("reference", name)})
        try:
            tree = read_folder(self.root / name)
        except RepositoryError as error:
            raise mistake("reference", error.message.rstrip(".")) from None
        folder, main = posixpath.split(program)
        if tree.read(main) is None:
            raise mistake("reference", f"{name} stands for the program's folder, so it must hold {main}")
        if tree.left_out:
            path, why = min(tree.left_out.items())
            raise mistake("reference", f"{name}/{path} cannot be used ({why})")
        prefix = posixpath.join(folder, "")
        return Tree(
            {prefix + path: content for path, content in sorted(tree.files.items())},
            frozenset(prefix + path for path in tree.executable),
            {prefix + path: prefix + target for path, target in tree.links.items()},
        )


def _cases(top: _TopKeys, folder: _Folder, program_name: str) -> tuple[ListedCase, ...]:
    output, comparison = _path("output", top.output), _comparison(top, Comparison())
    cases: dict[str, ListedCase] = {}
    for number, keys in enumerate(top.case, 1):
        with within(f"case {number}: "):
            case = _case(keys, folder, output, comparison)
            if not case.id:
                raise mistake("name", "must hold a letter or a digit")
            if case.id in (*RESERVED_IDS, *cases):
                raise mistake("name", f"there is already a check called {case.id}")
            for key, names in (("files", case.files), ("output", [case.output])):
                if program_name in names:
                    raise mistake(key, f"{program_name} is the student's program")
        cases[case.id] = case
    return tuple(cases.values())


def _case(keys: _CaseKeys, folder: _Folder, output: str | None, comparison: Comparison) -> ListedCase:
    answer = _path("answer_file", keys.answer_file)
    sources = keys.files if isinstance(keys.files, dict) else {name: name for name in keys.files}
    return ListedCase(
        name=keys.name,
        args=keys.args,
        stdin=_stdin(keys, folder),
        files={_plain("files", name): folder.for_students("files", file) for name, file in sources.items()},
        hidden=keys.hidden,
        points=keys.points,
        status=keys.status,
        output=_path("output", keys.output) or output,
        comparison=_comparison(keys, comparison),
        answer=folder.for_students("answer_file", answer) if answer else None,
    )


def _stdin(keys: _CaseKeys, folder: _Folder) -> str:
    name = _path("stdin_file", keys.stdin_file)
    if name is None:
        return keys.stdin or ""
    if keys.stdin is not None:
        raise mistake("stdin_file", "give either this or stdin")
    try:
        return folder.for_students("stdin_file", name).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise mistake("stdin_file", f"{name} is not UTF-8; save it as UTF-8") from None


def _comparison(keys: _SharedKeys, inherited: Comparison) -> Comparison:
    for word in keys.ignore or ():
        if word not in (WHITESPACE, LINE_ORDER):
            raise mistake("ignore", f"can hold {WHITESPACE!r} and {LINE_ORDER!r}, not {word!r}")
    return Comparison(
        inherited.ignore if keys.ignore is None else keys.ignore,
        inherited.tolerance if keys.tolerance is None else keys.tolerance,
    )


def _command(key: str, words: tuple[str, ...]) -> tuple[str, ...]:
    if words and len(words[0].split()) != 1:
        raise mistake(key, f'give each word by itself, as in ["make", "all"], not {words[0]!r}')
    return words


def _path(key: str, name: str | None) -> str | None:
    return None if name is None else _plain(key, name)


def _plain(key: str, name: str) -> str:
    plain = name.removeprefix("./").removesuffix("/")
    if not is_plain_path(plain):
        raise mistake(key, f"{name!r} must be a relative path, written with / and without '..'")
    return plain
