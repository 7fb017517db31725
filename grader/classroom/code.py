"""The code that is compared: each student's, and the starter's. Nothing here runs it."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pygments

from grader import __version__
from grader.api import Assignment, Program
from grader.classroom.choosing import CommitChooser
from grader.classroom.similarity import Code, CodeFile
from grader.classroom.teams import Team
from grader.classroom.threads import SPARE_THREADS, for_each
from grader.course.settings import Settings
from grader.errors import InputError
from grader.judge.beginning import starter_tree
from grader.judge.lexing import LARGEST_SOURCE, language_of_file, read_file, read_program
from grader.repos.errors import RepositoryError
from grader.results import FORMAT, StudentResult, read_json, to_json
from grader.storage import write_atomically
from grader.toolchains.finding import find_program
from grader.tree import Tree


def code_in(tree: Tree, assignment: Assignment) -> Code:
    """Empty if there is no program."""
    program = find_program(assignment, tree)
    return [CodeFile.of(file) for file in read_program(tree, program)] if isinstance(program, Program) else []


def starter_code(settings: Settings, assignment: Assignment) -> Code:
    """All of its source files, whether or not its program uses them yet."""
    tree = starter_tree(settings)
    sources = [
        CodeFile.of(read_file(path, content, language))
        for path, content in tree.files.items()
        if (language := language_of_file(path)) and len(content) <= LARGEST_SOURCE
    ]
    return sources or code_in(tree, assignment)


def fetch_code(
    assignment: Assignment, teams: Sequence[Team], chooser: CommitChooser
) -> tuple[dict[str, Code], dict[str, str]]:
    """By id, the code of the last commit that may count, and why anyone has none."""
    programs: dict[str, Code] = {}
    missing: dict[str, str] = {}

    def fetch(team: Team) -> tuple[list[str], Code, str]:
        ids = [member.id for member in team.members]
        try:
            with chooser.open(team) as work:
                if not work.candidates:
                    return ids, [], "Every commit was made after the deadline."
                tree = work.source.tree(work.candidates[-1].commit)
        except RepositoryError as error:
            return ids, [], error.message
        return ids, code_in(tree, assignment), f"There is no program of at most {LARGEST_SOURCE:,} bytes."

    def note(fetched: tuple[list[str], Code, str]) -> None:
        ids, code, why_none = fetched
        if code:
            programs.update(dict.fromkeys(ids, code))
        else:
            missing.update(dict.fromkeys(ids, why_none))

    for_each(teams, fetch, note, SPARE_THREADS)
    return dict(sorted(programs.items())), dict(sorted(missing.items()))


@dataclass(frozen=True)
class _Entry:
    format: int
    files: tuple[CodeFile, ...]


@dataclass(frozen=True)
class CodeCache:
    """The code behind each result, so that a later run can compare it without fetching or lexing it."""

    folder: Path

    def has(self, result: StudentResult) -> bool:
        return self._path(result).exists()

    def put(self, result: StudentResult, code: Code) -> None:
        write_atomically(self._path(result), to_json(_Entry(FORMAT, tuple(code))))

    def programs(self, results: Iterable[StudentResult]) -> Iterator[tuple[str, Code]]:
        for result in results:
            try:
                yield result.id, read_json(self._path(result), _Entry, FORMAT).files
            except InputError:
                with suppress(OSError):
                    self._path(result).unlink()  # if it is damaged, the next run makes it again

    def _path(self, result: StudentResult) -> Path:
        key = ascii((__version__, pygments.__version__, result.content_id, result.program))
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()}.code"
