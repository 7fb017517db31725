"""The code that is compared: each student's, and the starter's. Nothing here runs it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import pygments

from grader.api import Assignment, Program
from grader.classroom.choosing import CommitChooser
from grader.classroom.similarity import Code, CodeFile
from grader.classroom.teams import Team
from grader.classroom.threads import SPARE_THREADS, for_each
from grader.errors import InputError
from grader.judge.fingerprint import fingerprint_of
from grader.judge.identity import own_code
from grader.judge.lexing import LARGEST_SOURCE, language_of_file, read_file, read_program
from grader.repos.address import redact
from grader.repos.errors import RepositoryError
from grader.results import FORMAT, StudentResult, read_json, to_json
from grader.storage import digest, write_atomically
from grader.toolchains.finding import find_program
from grader.tree import Tree

T = TypeVar("T")
_NO_PROGRAM = f"No program was found, or it is larger than {LARGEST_SOURCE:,} bytes."


@dataclass(frozen=True)
class Lexed:
    fingerprint: str | None
    code: tuple[CodeFile, ...]  # empty if there is no program


def lexed(tree: Tree, assignment: Assignment) -> Lexed:
    program = find_program(assignment, tree)
    files = read_program(tree, program) if isinstance(program, Program) else []
    return Lexed(fingerprint_of(files), tuple(map(CodeFile.of, files)))


def starter_code(starter: Tree, assignment: Assignment) -> Code:
    """All of its source files, whether or not its program uses them yet."""
    sources = [
        CodeFile.of(read_file(path, content, language))
        for path, content in starter.files.items()
        if (language := language_of_file(path)) and len(content) <= LARGEST_SOURCE
    ]
    return sources or lexed(starter, assignment).code


@dataclass(frozen=True)
class _Entry:
    format: int
    value: Any


@dataclass(frozen=True)
class CodeCache:
    """The code behind each result, and what is worked out from it. A later run need not lex or compare it."""

    folder: Path

    def keep(self, result: StudentResult, tree: Callable[[], Tree], assignment: Assignment) -> StudentResult:
        """Gives the result with its fingerprint."""
        if not result.program:
            return result
        kept = self.remembered(_key(result), Lexed, lambda: lexed(tree(), assignment))
        return replace(result, fingerprint=kept.fingerprint)

    def programs(self, results: Iterable[StudentResult]) -> Iterator[tuple[str, Code]]:
        for result in results:
            if kept := self._read(_key(result), Lexed):
                yield result.id, kept.code

    def remembered(self, key: object, kind: type[T], work_out: Callable[[], T]) -> T:
        """`key` holds all that the value depends on, as plain values."""
        if (value := self._read(key, kind)) is None:
            value = work_out()
            write_atomically(self._path(key), to_json(_Entry(FORMAT, value)))
        return value

    def _read(self, key: object, kind: type[T]) -> T | None:
        with suppress(InputError, msgspec.ValidationError):  # it can be worked out again
            return msgspec.convert(read_json(self._path(key), _Entry, FORMAT).value, kind)
        return None

    def _path(self, key: object) -> Path:
        return self.folder / f"{digest(own_code(), pygments.__version__, key)}.code"


def _key(result: StudentResult) -> object:
    return result.content_id, result.program


def class_code(
    assignment: Assignment,
    teams: Sequence[Team],
    chooser: CommitChooser,
    results: Iterable[StudentResult],
    cache: CodeCache,
) -> tuple[dict[str, Code], dict[str, str]]:
    """By id, the code that was graded, or else the first that may count. Also why anyone has none."""
    graded = {(each.id, each.repo): each for each in results if each.content_id}
    programs: dict[str, Code] = {}
    missing: dict[str, str] = {}

    def code_of(team: Team) -> Code | str:
        result = graded.get((team.members[0].id, redact(team.repo)))
        for _, code in cache.programs([result] if result else []):
            return code
        try:
            with chooser.open(team) as work:
                if result and result.commit:
                    commit = work.source.resolve(result.commit)
                elif work.candidates:
                    commit = work.candidates[0].commit
                else:
                    return "Every commit was made after the deadline."
                return lexed(work.source.tree(commit), assignment).code
        except RepositoryError as error:
            return error.message

    def note(found: tuple[Team, Code | str]) -> None:
        team, code = found
        for member in team.members:
            if code and not isinstance(code, str):
                programs[member.id] = code
            else:
                missing[member.id] = str(code or _NO_PROGRAM)

    for_each(teams, lambda team: (team, code_of(team)), note, SPARE_THREADS)
    return dict(sorted(programs.items())), dict(sorted(missing.items()))
