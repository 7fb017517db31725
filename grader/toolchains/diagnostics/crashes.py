"""What all languages share when they explain an error: the student's own lines, and common hints."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.model.checks import Failure
from grader.model.run import Run
from grader.model.tree import Tree
from grader.reasons import Reason, Words, reason
from grader.text import one_line
from grader.toolchains.diagnostics.tracebacks import steady

RUN_IT = reason("crash.run-it")
LOOK_THERE = reason("crash.look-there")
ENDLESS_RECURSION = reason("crash.endless-recursion")
OUT_OF_RANGE = reason("crash.out-of-range")
DIVIDED_BY_ZERO = reason("crash.divided-by-zero")
NOT_A_NUMBER = reason("crash.not-a-number")
NO_SUCH_FILE = reason("crash.no-such-file")
MAYBE_NO_RETURN = reason("crash.maybe-no-return")

_LONGEST_LINE = 1000
_MOST_PLACES = 4


@dataclass(frozen=True)
class Place:
    file: str  # from the repository's root
    line: int
    code: str


@dataclass(frozen=True)
class Sources:
    """A student's files, seen from the folder in which the program starts."""

    tree: Tree
    folder: str

    def ending_in(self, endings: tuple[str, ...], under: str | None = None) -> list[str]:
        """The files in the program's folder, or in `under`, at any depth and the nearest first."""
        inside = posixpath.join(self.folder if under is None else under, "")
        paths = (path for path in self.tree.files if path.startswith(inside) and path.endswith(endings))
        return sorted(paths, key=lambda path: (path.count("/"), path))

    def code(self, path: str) -> str:
        """A file's text without its comments, which must be written as in C."""
        return without_comments((self.tree.read(path) or b"").decode(errors="replace"))

    def place(self, name: str, line: int) -> Place | None:
        """None for a library's file. Tools name a file from the starting folder or from the root."""
        for path in map(posixpath.normpath, (posixpath.join(self.folder, name), name)):
            if (content := self.tree.read(path)) is not None:
                code = b"".join(content.split(b"\n", line)[line - 1 : line])
                return Place(path, line, one_line(code.decode(errors="replace").strip()))
        return None

    def places(self, pattern: re.Pattern[str], lines: Iterable[str]) -> list[Place]:
        """The student's own places that `lines` name, each once. `pattern` has groups `file` and `line`."""
        named = dict.fromkeys(
            (each["file"], int(each["line"])) for each in map(pattern.search, lines) if each
        )
        return [place for name, line in named if (place := self.place(name, line))]


_STRING_OR_COMMENT = re.compile(
    r"""(?P<string>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL
)


def without_comments(code: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda found: found["string"] or " ", code)


def error_lines(run: Run) -> list[str]:
    return [line[:_LONGEST_LINE] for line in steady(run.stderr.decode(errors="replace")).splitlines()]


def where(places: Sequence[Place]) -> Reason | None:
    return reason("crash.where", line=places[0].line, file=one_line(places[0].file)) if places else None


def crash(
    message: Reason,
    variety: str,
    said: Iterable[str],
    places: Sequence[Place],
    *,
    hint: Words = "",
    cause: str = "crash",
) -> Failure:
    """`said` is the error in the language's own words. `places` are the calls, the innermost first."""
    file, line = (places[0].file, places[0].line) if places else (None, None)
    return Failure(message, hint, cause, error_report(said, places), variety, file, line)


def error_report(said: Iterable[str], places: Sequence[Place]) -> Words:
    """The error in its own words, and under it each call with its line of code."""
    shown: list[Words] = [one_line(line, 300) for line in said]
    if not places:
        return "\n".join(map(str, shown))
    for number, place in enumerate(places[:_MOST_PLACES]):
        code = "crash.called-from" if number else "crash.on-line"
        shown += [reason(code, line=place.line, file=one_line(place.file)), f"    {place.code}"]
    return reason("crash.report", lines=tuple(shown))


def quoted_in(detail: Words) -> str:
    """The tool's error and the student's code in a failure's detail, without our own words between them."""
    if isinstance(detail, str):
        return detail
    lines = detail.values.get("lines")
    return "\n".join(line for line in lines if isinstance(line, str)) if isinstance(lines, tuple) else ""
