"""Students' code and the starter's as tokens, ready to be compared. Nothing here runs it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from grader.api import Assignment, Program
from grader.classroom.commits import CountedWork
from grader.classroom.kept_work import KeptWork
from grader.classroom.store import Shelf, Store
from grader.classroom.teams import Team
from grader.classroom.threads import SPARE_THREADS, for_each
from grader.finder import find_program
from grader.model.results import StudentResult
from grader.model.tree import Tree
from grader.plan.identity import code_identity, library_versions
from grader.repos.errors import RepositoryError
from grader.similarity.fingerprint import fingerprint_of
from grader.similarity.pairs import Code, CodeFile
from grader.similarity.tokens import (
    LARGEST_SOURCE,
    RawSource,
    content_digest,
    language_of_file,
    read_file,
    read_sources,
    sources_of,
)
from grader.text.notebooks import as_read

T = TypeVar("T")

# The code that finds a program's sources, lexes them and compares them.
_LEXING_CODE = ("finder", "toolchains", "similarity", "text", "classroom/code.py", "classroom/copies.py")


@dataclass(frozen=True)
class Lexed:
    fingerprint: str | None
    code: tuple[CodeFile, ...]  # empty if there is no program
    unread: Mapping[str, str]  # by path, a digest of each file that is too large or too slow to read


def lexed(tree: Tree, assignment: Assignment) -> Lexed:
    return _lexed(_sources(tree, assignment))


def _sources(tree: Tree, assignment: Assignment, *, ignore_folders: bool = True) -> list[RawSource]:
    """By default the work is known to hold a program, which in an upload may have any name."""
    program = find_program(assignment, tree, ignore_folders=ignore_folders)
    return sources_of(tree, program) if isinstance(program, Program) else []


def _lexed(sources: Sequence[RawSource]) -> Lexed:
    files = read_sources(sources)
    read = {file.path for file in files}
    unread = {source.path: source.digest for source in sources if source.path not in read}
    return Lexed(fingerprint_of(files), tuple(map(CodeFile.of, files)), unread)


def starter_code(starter: Tree, assignment: Assignment) -> Code:
    """All of its source files, whether or not its program uses them yet."""
    contents = {path: as_read(path, content) for path, content in starter.files.items()}
    files = (
        read_file(path, content, language)
        for path, content in contents.items()
        if (language := language_of_file(path)) and len(content) <= LARGEST_SOURCE
    )
    return [CodeFile.of(file) for file in files if file] or lexed(starter, assignment).code


def unread_files(programs: Mapping[str, Lexed], starter: Tree) -> dict[str, list[str]]:
    """By id, the files that were not compared, apart from the starter's and a library that most have."""
    given = set(map(content_digest, starter.files.values()))
    holders = Counter(digest for each in programs.values() for digest in set(each.unread.values()))
    libraries = {digest for digest, count in holders.items() if count > max(2, len(programs) / 2)}

    def own(program: Lexed) -> list[str]:
        excused = given | libraries if program.code else given  # with nothing else, it is the program
        return [path for path, digest in program.unread.items() if digest not in excused]

    unread = {id: own(program) for id, program in programs.items()}
    return {id: paths for id, paths in unread.items() if paths}


@dataclass(frozen=True)
class KeptCode:
    """Each graded program's tokens, and comparisons of them, so that a later run need not make them again."""

    store: Store
    # This run's programs stay in memory, since the store may drop their files at any time.
    _in_hand: dict[object, Lexed | list[RawSource]] = field(default_factory=dict)

    def keep(
        self, content_id: str, program: str | None, tree: Callable[[], Tree], assignment: Assignment
    ) -> str | None:
        """Gives the fingerprint if it is already known. Lexing is slow, so it is left for `program_of`."""
        if not program:
            return None
        kept = self._load((content_id, program))
        self._in_hand[content_id, program] = kept or _sources(tree(), assignment)
        return kept.fingerprint if kept else None

    def program_of(self, result: StudentResult, assignment: Assignment) -> Lexed | None:
        """None if neither its tokens nor its files are kept."""
        key = result.content_id, result.program
        held = self._in_hand.get(key)
        if isinstance(held, list):
            self._in_hand[key] = found = self.remembered(key, Lexed, lambda: _lexed(held))
            return found
        return held or self._load(key) or self._from_kept_work(result, assignment)

    def lexed_already(self, result: StudentResult) -> Lexed | None:
        return self._load((result.content_id, result.program))

    def remembered(self, key: object, schema: type[T], make: Callable[[], T]) -> T:
        """`key` holds all that the value depends on, apart from the code that lexes and compares."""
        return self.store.remembered(Shelf.CODE, _with_lexers(key), schema, make)

    def _load(self, key: object) -> Lexed | None:
        return self.store.load(Shelf.CODE, _with_lexers(key), Lexed)

    def _from_kept_work(self, result: StudentResult, assignment: Assignment) -> Lexed | None:
        """The tokens are missing after a run that was cut short, and after a change to the lexing."""
        files = KeptWork(self.store).files(str(result.content_id)) if result.program else None
        if files is None or any(language_of_file(path) and not file.is_whole for path, file in files.items()):
            return None
        found = lexed(Tree({path: file.content for path, file in files.items()}), assignment)
        return found if found.code or found.unread else None


def _with_lexers(key: object) -> object:
    return code_identity(_LEXING_CODE), library_versions(("chardet", "pygments")), key


def class_code(
    assignment: Assignment, work: CountedWork, kept: KeptCode, *, ignore_folders: bool
) -> tuple[dict[str, Lexed], dict[str, str]]:
    """By id, the code of the commit that counts, and why those who have none are left out."""
    programs: dict[str, Lexed] = {}
    missing: dict[str, str] = {}

    def code_of(team: Team) -> Lexed | list[RawSource] | str:
        if (result := work.result_of(team)) and (known := kept.lexed_already(result)):
            return known
        try:
            return _sources(work.tree_of(team), assignment, ignore_folders=ignore_folders)
        except RepositoryError as error:
            return str(error)

    def note(found: tuple[Team, Lexed | list[RawSource] | str]) -> None:
        team, code = found
        if isinstance(code, list):  # lexed in this thread, where Ctrl-C stops it at once
            code = _lexed(code)
        for member in team.members:
            if isinstance(code, Lexed) and (code.code or code.unread):
                programs[member.id] = code
            else:
                missing[member.id] = code if isinstance(code, str) else "No program was found."

    for_each(work.teams, lambda team: (team, code_of(team)), note, SPARE_THREADS)
    return dict(sorted(programs.items())), dict(sorted(missing.items()))
