"""Telling a program's language as the format does, and finding the file that starts it."""

import posixpath
import re
from collections.abc import Mapping, Sequence

from grader.api import Failure, Program, Toolchain, Tree, reason
from grader.formats.package.problem import Choice
from grader.text import one_line
from grader.toolchains.catalogue import LANGUAGES, language_by_ending

# The format's names for our languages, as in `languages` and `include/`.
CODES = {name: "python3" if name == "python" else name for name in LANGUAGES}
WITH_NUMPY = "python3numpy"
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
_USUAL_STARTS = ("__main__.py", "main.py", "Main.java", "main.js")
_SCRIPTS = ("python", "javascript")  # any of their files can be started
_NATIVE = ("c", "cpp", "rust")
_STACK_MB = 2**20  # the format bounds the stack by the memory limit alone
_MAIN = re.compile(rb"\bmain\s*\(")
_IMPORTING = re.compile(rb"^.*\b(?:import|require)\b.*", re.MULTILINE)
_NO_START = re.compile(r"test_.*|.*[_.]test\.\w+|conftest\.py|__init__\.py")
_MOST_LISTED = 5


def our_language(path: str, content: bytes) -> str | None:
    name = "python" if path.endswith(".py3") else language_by_ending(path)
    return None if _PYTHON_2_LINE.match(content) else name


def other_language(path: str, content: bytes) -> str | None:
    if _PYTHON_2_LINE.match(content):
        return PYTHON_2
    return _OTHER_LANGUAGES.get(posixpath.splitext(path)[1])


def find(choice: Choice, tree: Tree, chosen: str | None) -> Program | Failure:
    """The program that is named like the problem, or else the only one."""
    # Hidden folders hold tools, such as the kit's own scripts.
    visible = {path: code for path, code in tree.files.items() if "/." not in f"/{path}"}
    files = {chosen: tree.read(chosen) or b""} if chosen else visible
    sources = {
        path: code for path, code in files.items() if our_language(path, code) or other_language(path, code)
    }
    named = {path: code for path, code in sources.items() if _is_named(_stem(path), choice)}
    in_its_folder = {
        path: code
        for path, code in sources.items()
        if any(_is_named(part, choice) for part in path.split("/")[:-1])
    }
    likely = named or in_its_folder or sources
    titles = tuple(LANGUAGES[name].title for name in choice.languages)
    if not likely:
        return Failure(reason("package.no-program", name=choice.names[0], languages=titles))
    usable = {path: code for path, code in likely.items() if our_language(path, code) in choice.languages}
    if not usable:
        path, code = min(likely.items())
        title = other_language(path, code) or LANGUAGES[our_language(path, code) or ""].title
        message = reason("package.other-language", path=one_line(path), language=title, languages=titles)
        return Failure(message, cause="other-language", needs_review=True)
    # A starter may come in each language, and the one that was worked on has grown.
    path, *rivals = sorted(starts(usable), key=lambda path: (-len(usable[path]), path))
    if rivals and not named:
        paths = tuple(map(one_line, sorted([path, *rivals])[:_MOST_LISTED]))
        message = reason("package.several-programs", paths=paths, name=choice.names[0])
        return Failure(message, cause="several-programs", needs_review=True)
    language = our_language(path, usable[path]) or ""
    return _with_included(_or_its_caller(path, language, sources), language, choice, rivals)


def starts(sources: Mapping[str, bytes]) -> list[str]:
    """Those of these files that a program may start from. There is one at least, if there are files."""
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
        if (_stem(path) not in imported if our_language(path, code) in _SCRIPTS else _MAIN.search(code))
    ] or list(sources)
    are_together = len({(posixpath.dirname(path), our_language(path, sources[path])) for path in found}) == 1
    return [path for path in found if are_together and posixpath.basename(path) in _USUAL_STARTS] or found


def _or_its_caller(path: str, language: str, sources: Mapping[str, bytes]) -> str:
    """Hello.java may be a mere class, which Main.java beside it uses."""
    if language in _SCRIPTS or _MAIN.search(sources[path]):
        return path
    callers = [
        other
        for other, code in sources.items()
        if posixpath.dirname(other) == posixpath.dirname(path)
        if our_language(other, code) == language and _MAIN.search(code)
    ]
    return callers[0] if len(callers) == 1 else path


def _with_included(path: str, language: str, choice: Choice, rivals: Sequence[str]) -> Program:
    """An included driver is started in place of the student's own file."""
    included = choice.included.get(language, {})
    drivers = (
        name
        for name, code in included.items()
        if our_language(name, code) == language
        if name in _USUAL_STARTS or (language in _NATIVE and _MAIN.search(code))
    )
    folder, own = posixpath.split(path)
    return Program(
        posixpath.join(folder, next(drivers, own)),
        Toolchain(language),
        rivals=tuple(rivals),
        laid_over={posixpath.join(folder, name): content for name, content in included.items()},
        stack_mb=_STACK_MB,
    )


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _is_named(name: str, choice: Choice) -> bool:
    """OddEcho and odd_echo are both named like oddecho."""
    own, *names = ("".join(filter(str.isalnum, each.casefold())) for each in (name, *choice.names))
    return bool(own) and own in names
