"""Finding a program that is named like its problem, in any folder and in any of several languages."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass

from grader.finder.ranking import Signs, joint_first, ranked
from grader.model.assignment import Program, Toolchain
from grader.model.checks import Failure
from grader.model.tree import Tree
from grader.reasons import reason
from grader.text import one_line
from grader.toolchains.catalogue import LANGUAGES, language_by_ending

PYTHON_2 = "Python 2"

_OTHER_LANGUAGES = {
    ".adb": "Ada", ".cob": "COBOL", ".cl": "Common Lisp", ".cr": "Crystal", ".cs": "C#", ".dart": "Dart",
    ".erl": "Erlang", ".ex": "Elixir", ".f90": "Fortran", ".fs": "F#", ".go": "Go", ".hs": "Haskell",
    ".jl": "Julia", ".kt": "Kotlin", ".lisp": "Common Lisp", ".lua": "Lua", ".m": "Objective-C",
    ".ml": "OCaml", ".nim": "Nim", ".pas": "Pascal", ".php": "PHP", ".pl": "Prolog or Perl", ".pm": "Perl",
    ".py2": PYTHON_2, ".rb": "Ruby", ".rkt": "Racket", ".scala": "Scala", ".sh": "Bash", ".bash": "Bash",
    ".swift": "Swift", ".ts": "TypeScript", ".vb": "Visual Basic", ".zig": "Zig",
}  # fmt: skip
_PYTHON_2_LINE = re.compile(rb"#!.*python2")
USUAL_STARTS = ("__main__.py", "main.py", "Main.java", "main.js")
_SCRIPTS = ("python", "javascript")  # any of their files can be started
MAIN = re.compile(rb"\bmain\s*\(")
_IMPORTING = re.compile(rb"^.*\b(?:import|require)\b.*", re.MULTILINE)
_NO_START = re.compile(r"test_.*|.*[_.]test\.\w+|conftest\.py|__init__\.py")
_MOST_LISTED = 5


def our_language(path: str, content: bytes) -> str | None:
    """The key in `LANGUAGES`, if the grader can run this file."""
    name = "python" if path.endswith(".py3") else language_by_ending(path)
    return None if _PYTHON_2_LINE.match(content) else name


def other_language(path: str, content: bytes) -> str | None:
    """The title of a language that the grader knows but cannot run."""
    if _PYTHON_2_LINE.match(content):
        return PYTHON_2
    return _OTHER_LANGUAGES.get(posixpath.splitext(path)[1])


@dataclass(frozen=True)
class ByName:
    """Finds the program that is named like the problem, or in a folder that is, or else the only one."""

    names: tuple[str, ...]  # the first is the one to suggest
    languages: tuple[str, ...]

    def __call__(self, tree: Tree, chosen: str | None) -> Program | Failure:
        # Hidden folders hold tools, such as the kit's own scripts.
        visible = {path: code for path, code in tree.files.items() if "/." not in f"/{path}"}
        files = {chosen: tree.read(chosen) or b""} if chosen else visible
        sources = {
            path: code
            for path, code in files.items()
            if our_language(path, code) or other_language(path, code)
        }
        likely = {path: sources[path] for path in joint_first((path, self._signs(path)) for path in sources)}
        usable = {path: code for path, code in likely.items() if our_language(path, code) in self.languages}
        if not usable:
            return self._none_usable(likely)
        path, *rivals = ranked((path, Signs(size=len(usable[path]))) for path in sorted(starts(usable)))
        if rivals and not self._signs(path).has_the_name:
            listed = tuple(map(one_line, sorted([path, *rivals])[:_MOST_LISTED]))
            message = reason("program.several", paths=listed, name=self.names[0])
            return Failure(message, cause="several-programs", needs_review=True)
        language = our_language(path, usable[path]) or ""
        return Program(_or_its_caller(path, language, sources), Toolchain(language), rivals=tuple(rivals))

    def _signs(self, path: str) -> Signs:
        if self._is_named(_stem(path)):
            return Signs(has_the_name=True)
        return Signs(is_in_the_folder=any(map(self._is_named, path.split("/")[:-1])))

    def _is_named(self, name: str) -> bool:
        """OddEcho and odd_echo are both named like oddecho."""
        own, *names = ("".join(filter(str.isalnum, each.casefold())) for each in (name, *self.names))
        return bool(own) and own in names

    def _none_usable(self, likely: Mapping[str, bytes]) -> Failure:
        allowed = tuple(LANGUAGES[name].title for name in self.languages)
        if not likely:
            return Failure(reason("program.name-it", name=self.names[0], languages=allowed))
        path, code = min(likely.items())
        title = other_language(path, code) or LANGUAGES[our_language(path, code) or ""].title
        message = reason("program.other-language", path=one_line(path), language=title, languages=allowed)
        return Failure(message, cause="other-language", needs_review=True)


def starts(sources: Mapping[str, bytes]) -> list[str]:
    """The files that a program may start from. If none looks like one, all are given."""
    proper = {
        path: code for path, code in sources.items() if not _NO_START.fullmatch(posixpath.basename(path))
    }
    imported = {
        word
        for path, code in proper.items()
        for word in re.findall(r"[\w-]+", b" ".join(_IMPORTING.findall(code)).decode(errors="replace"))
        if word != _stem(path)
    }
    found = [
        path
        for path, code in proper.items()
        if (_stem(path) not in imported if our_language(path, code) in _SCRIPTS else MAIN.search(code))
    ] or list(sources)
    are_together = len({(posixpath.dirname(path), our_language(path, sources[path])) for path in found}) == 1
    return [path for path in found if are_together and posixpath.basename(path) in USUAL_STARTS] or found


def _or_its_caller(path: str, language: str, sources: Mapping[str, bytes]) -> str:
    """Hello.java may be a mere class, which Main.java beside it uses."""
    if language in _SCRIPTS or MAIN.search(sources[path]):
        return path
    callers = [
        other
        for other, code in sources.items()
        if posixpath.dirname(other) == posixpath.dirname(path)
        if our_language(other, code) == language and MAIN.search(code)
    ]
    return callers[0] if len(callers) == 1 else path


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
