"""The files that an instructor brings, and which of them are the instructor's and not the student's."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Self

from grader.finder.by_name import other_language
from grader.text.encodings import decode
from grader.toolchains.catalogue import language_by_ending
from grader.toolchains.language import C_HEADERS

_FOR_TESTS = {"test", "tests", "tester", "testing", "testdata", "spec", "autograder", "fixtures", "mocks"}
# Only as a whole name: spell_check.py and check_prime.py are tasks.
_CHECKER = re.compile(r"(?i)(?:run[_-]?)?(?:check(?:er|s)?|(?:auto)?grade|grader|verify)(?:[_-]?\w?\d+)?")
_FOR_SECRETS = {"hidden", "private", "secret"}
_WORD_OF_A_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SCRIPTS = (".sh", ".bash")
_WORK_AS_TEXT = (".md", ".pdf", ".sql", ".html", ".css")

TO_DO = re.compile(rb"(?i)\btodo\b|your code|\bunimplemented!|NotImplemented|BEGIN SOLUTION")


@dataclass(frozen=True)
class Material:
    name: str
    source: Mapping[str, bytes]
    solution: Mapping[str, bytes]  # laid out like a student's work; empty if there is none
    program: str = ""  # if the instructor named it
    unread: tuple[str, ...] = ()  # files that are too large, or are links that lead elsewhere
    assumed: tuple[str, ...] = ()  # sentences about where the files were found
    has_starter: bool = True  # students begin with the source's files
    home: str = ""  # the folder of a student's repository that all these paths are from

    def within(self, folder: str) -> Self:
        def inside(files: Mapping[str, bytes]) -> dict[str, bytes]:
            prefix = posixpath.join(folder, "")
            return {path.removeprefix(prefix): files[path] for path in files if path.startswith(prefix)}

        program = self.program.removeprefix(f"{folder}/")
        return replace(
            self, source=inside(self.source), solution=inside(self.solution), program=program, home=folder
        )

    def text(self, path: str) -> str:
        return decode(self.source[path], path).content.replace("\r\n", "\n")

    @cached_property
    def visible(self) -> dict[str, bytes]:
        """The source's files, other than those in folders such as .github."""
        return {path: self.source[path] for path in sorted(self.source) if not is_in_a_hidden_folder(path)}

    @cached_property
    def work(self) -> dict[str, bytes]:
        """What a student would hand in: the starter, with the solution laid over it."""
        files = {**(self.source if self.has_starter else {}), **self.solution}
        return {path: files[path] for path in sorted(files) if not is_in_a_hidden_folder(path)}

    def is_solved(self, path: str) -> bool:
        """Whether the solution adds or changes this file."""
        return path in self.solution and self.solution[path].split() != self.source.get(path, b"").split()

    @property
    def is_its_own_solution(self) -> bool:
        """Whether the source is solved already, and so is no starter."""
        return bool(self.solution) and not any(map(self.is_solved, self.solution))

    def is_instructors(self, path: str) -> bool:
        """Whether a student's copy must be replaced. In doubt, code is the student's, and data is not."""
        if path not in self.source or path == self.program or self.source[path].startswith(b"\x7fELF"):
            return False
        if is_in_a_test_folder(path):
            return True
        if self.is_solved(path) or self._is_a_task(path) or _is_main_source(path):
            return False
        is_like_the_program = _ending(path) == _ending(self.program) not in ("", ".txt")
        is_a_tool = path.endswith(_SCRIPTS) and not TO_DO.search(self.source[path])
        is_work = is_like_the_program or (is_code(path) and not is_a_tool) or path.endswith(_WORK_AS_TEXT)
        return is_for_tests(path) or not (is_work and self.has_starter)

    def _is_a_task(self, path: str) -> bool:
        """grade.py is the student's if it is yet to be written, and the tests use it."""
        if not (self.has_starter and _CHECKER.fullmatch(stem_of(path)) and TO_DO.search(self.source[path])):
            return False
        tests = (self.source[each] for each in self.visible if is_plainly_for_tests(each))
        return any(is_named(path, words_of(each)) for each in tests)

    def needed_by(self, *texts: str | bytes) -> list[str]:
        """The instructor's files that these texts name, and those that they name in turn."""
        words = " ".join(text for text in texts if isinstance(text, str))
        tucked_away = [path for path in self.source if path in words]  # such as .github/classroom/test.sh
        paths = (path for path in (*self.visible, *tucked_away) if self.is_instructors(path))
        return named_in({path: self.source[path] for path in paths}, texts)


def named_in(files: Mapping[str, bytes], texts: Iterable[str | bytes]) -> list[str]:
    """Those of the files that the texts name, however indirectly."""
    found: set[str] = set()
    waiting = list(texts)
    while waiting:
        text = waiting.pop()
        words, patterns = words_of(text), _patterns_in(text)
        named = [
            path
            for path in files.keys() - found
            if is_named(path, words) or any(fnmatchcase(path, each) for each in patterns)
        ]
        found.update(named)
        waiting += [files[path] for path in named]
    return sorted(found)


def _patterns_in(text: str | bytes) -> set[str]:
    """As in `gcc *.c`. With tests/*.in or tests/$n.in, any file of that folder may be read."""
    text = text if isinstance(text, str) else text.decode(errors="replace")
    folders = re.findall(r"(?<![\w/-])([\w-]+)/[\w-]*[*$]", text)
    return {*re.findall(r"(?<!\S)\*\.\w+(?![^\s);])", text), *(f"{each}/*" for each in folders)}


def words_of(text: str | bytes) -> set[str]:
    """All that could be a file's name, a module's, or a folder's in a path."""
    text = text if isinstance(text, str) else text.decode(errors="replace")
    return {word for pattern in (r"[\w.+-]*\w", r"[\w-]+", r"\w+") for word in re.findall(pattern, text)}


def is_named(path: str, words: set[str]) -> bool:
    return posixpath.basename(path) in words or (is_code(path) and stem_of(path) in words)


def is_code(path: str) -> bool:
    language = language_by_ending(path) or other_language(path, b"")
    return bool(language) or path.endswith((*C_HEADERS, ".ipynb"))


def is_for_tests(path: str) -> bool:
    return is_plainly_for_tests(path) or bool(_CHECKER.fullmatch(stem_of(path)))


def is_plainly_for_tests(path: str) -> bool:
    return is_in_a_test_folder(path) or _says_tests(stem_of(path))


def is_in_a_test_folder(path: str) -> bool:
    return any(map(_says_tests, path.split("/")[:-1]))


def is_secret(path: str) -> bool:
    """As are tests/hidden/1.in and test_private.py."""
    return not _FOR_SECRETS.isdisjoint(word.lower() for word in _WORD_OF_A_NAME.findall(path))


def is_in_a_hidden_folder(path: str) -> bool:
    return "/." in f"/{posixpath.dirname(path)}"


def stem_of(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _is_main_source(path: str) -> bool:
    """Maven and Gradle keep tests elsewhere."""
    return "/src/main/java/" in f"/{path}"


def _ending(path: str) -> str:
    return posixpath.splitext(path)[1]


def _says_tests(name: str) -> bool:
    return not _FOR_TESTS.isdisjoint(word.lower() for word in _WORD_OF_A_NAME.findall(name))
