"""The code that is compared: each student's, and the starter's. Nothing here runs it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import pygments

from grader.api import Assignment, Program
from grader.classroom.cache import mark_used
from grader.classroom.commits import CommitChooser
from grader.classroom.kept_work import KeptWork
from grader.classroom.teams import Team
from grader.classroom.threads import SPARE_THREADS, for_each
from grader.errors import InputError
from grader.finder import find_program
from grader.model.results import FORMAT, StudentResult
from grader.model.tree import Tree
from grader.plan.identity import own_code
from grader.repos.address import redact
from grader.repos.errors import RepositoryError
from grader.similarity.fingerprint import fingerprint_of
from grader.similarity.pairs import Code, CodeFile
from grader.similarity.tokens import (
    LARGEST_SOURCE,
    Source,
    content_digest,
    language_of_file,
    read_file,
    read_sources,
    sources_of,
)
from grader.storage import digest, read_json, to_json, write_atomically

T = TypeVar("T")


@dataclass(frozen=True)
class Lexed:
    fingerprint: str | None
    code: tuple[CodeFile, ...]  # empty if there is no program
    unread: Mapping[str, str]  # by path, a digest of each file that is too large or too slow to read


def lexed(tree: Tree, assignment: Assignment) -> Lexed:
    return _lexed(_sources(tree, assignment))


def _sources(tree: Tree, assignment: Assignment) -> list[Source]:
    program = find_program(assignment, tree)
    return sources_of(tree, program) if isinstance(program, Program) else []


def _lexed(sources: Sequence[Source]) -> Lexed:
    files = read_sources(sources)
    read = {file.path for file in files}
    unread = {source.path: source.digest for source in sources if source.path not in read}
    return Lexed(fingerprint_of(files), tuple(map(CodeFile.of, files)), unread)


def starter_code(starter: Tree, assignment: Assignment) -> Code:
    """All of its source files, whether or not its program uses them yet."""
    files = (
        read_file(path, content, language)
        for path, content in starter.files.items()
        if (language := language_of_file(path)) and len(content) <= LARGEST_SOURCE
    )
    return [CodeFile.of(file) for file in files if file] or lexed(starter, assignment).code


def unread_files(programs: Mapping[str, Lexed], starter: Tree) -> dict[str, list[str]]:
    """By id, the files that escape comparison. The starter's, and a library that most have, are no one's."""
    given = set(map(content_digest, starter.files.values()))
    holders = Counter(digest for each in programs.values() for digest in set(each.unread.values()))
    libraries = {digest for digest, count in holders.items() if count > max(2, len(programs) / 2)}

    def own(program: Lexed) -> list[str]:
        excused = given | libraries if program.code else given  # a whole program is no library
        return [path for path, digest in program.unread.items() if digest not in excused]

    unread = {id: own(program) for id, program in programs.items()}
    return {id: paths for id, paths in unread.items() if paths}


@dataclass(frozen=True)
class _Entry:
    format: int
    value: Any


@dataclass(frozen=True)
class CodeCache:
    """The code behind each result, and what is worked out from it. A later run need not lex or compare it."""

    folder: Path
    write: Callable[[Path, bytes], None] = write_atomically
    # This run's programs. They are held here, since the cache's limit may drop their files at any time.
    _in_hand: dict[object, Lexed | list[Source]] = field(default_factory=dict)

    def keep(
        self, content_id: str, program: str | None, tree: Callable[[], Tree], assignment: Assignment
    ) -> str | None:
        """Gives the fingerprint, if that is known. Lexing waits until the marks are saved."""
        if not program:
            return None
        kept = self._read((content_id, program), Lexed)
        self._in_hand[content_id, program] = kept or _sources(tree(), assignment)
        return kept.fingerprint if kept else None

    def program_of(self, result: StudentResult, assignment: Assignment) -> Lexed | None:
        """None if nothing of it is kept."""
        key = _key(result)
        held = self._in_hand.get(key)
        if isinstance(held, list):
            self._in_hand[key] = found = self.remembered(key, Lexed, lambda: _lexed(held))
            return found
        return held or self.lexed_already(result) or self._from_kept_work(result, assignment)

    def _from_kept_work(self, result: StudentResult, assignment: Assignment) -> Lexed | None:
        """After a run that was cut short, or one by another version of the grader."""
        files = KeptWork(self.folder).files(str(result.content_id)) if result.program else None
        if files is None or any(language_of_file(path) and not file.is_whole for path, file in files.items()):
            return None
        found = lexed(Tree({path: file.content for path, file in files.items()}), assignment)
        return found if found.code or found.unread else None

    def lexed_already(self, result: StudentResult) -> Lexed | None:
        return self._read(_key(result), Lexed)

    def remembered(self, key: object, kind: type[T], work_out: Callable[[], T]) -> T:
        """`key` holds all that the value depends on, as plain values."""
        if (value := self._read(key, kind)) is None:
            value = work_out()
            self.write(self._path(key), to_json(_Entry(FORMAT, value)).encode())
        return value

    def _read(self, key: object, kind: type[T]) -> T | None:
        with suppress(InputError, msgspec.ValidationError):  # it can be worked out again
            value = msgspec.convert(read_json(self._path(key), _Entry, FORMAT).value, kind)
            mark_used(self._path(key))
            return value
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
) -> tuple[dict[str, Lexed], dict[str, str]]:
    """By id, the code that was graded, or else the first that may count. Also why anyone has none."""
    graded = {(each.id, each.repo): each for each in results if each.content_id}
    programs: dict[str, Lexed] = {}
    missing: dict[str, str] = {}

    def code_of(team: Team) -> Lexed | list[Source] | str:
        result = graded.get((team.members[0].id, redact(team.repo)))
        if result and (kept := cache.lexed_already(result)):
            return kept
        try:
            with chooser.open(team) as work:
                if result and result.commit:
                    commit = work.source.resolve(result.commit)
                elif work.candidates:
                    commit = work.candidates[0].commit
                else:
                    return "Every commit was made after the deadline."
                return _sources(work.source.tree(commit), assignment)
        except RepositoryError as error:
            return error.message

    def note(found: tuple[Team, Lexed | list[Source] | str]) -> None:
        team, code = found
        if isinstance(code, list):  # lexed in this thread, where Ctrl-C stops it at once
            code = _lexed(code)
        for member in team.members:
            if isinstance(code, Lexed) and (code.code or code.unread):
                programs[member.id] = code
            else:
                missing[member.id] = code if isinstance(code, str) else "No program was found."

    for_each(teams, lambda team: (team, code_of(team)), note, SPARE_THREADS)
    return dict(sorted(programs.items())), dict(sorted(missing.items()))
