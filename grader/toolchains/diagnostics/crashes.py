"""What every language's account of an error shares: the student's own lines, and the wording."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.model.checks import Failure
from grader.model.run import Run
from grader.model.tree import Tree
from grader.text import one_line
from grader.toolchains.diagnostics.tracebacks import steady

LOOK_THERE = "Run the command yourself, and look at the values on that line."
ENDLESS_RECURSION = "The calls nest too deeply. Check that the recursion ends for this input."
OUT_OF_RANGE = "A position is outside its array. Print the index and the length just before that line."
DIVIDED_BY_ZERO = "A whole number was divided by zero. Check the divisor on that line."
NOT_A_NUMBER = "The text is not a number. Print it just before that line, and look for spaces or line breaks."
NO_SUCH_FILE = "Only files that you committed exist here, and paths on your own computer do not."
MAYBE_NO_RETURN = "In C++, check too that each function that is not void ends with `return`."

_LONGEST_LINE = 1000
_MOST_PLACES = 4


@dataclass(frozen=True)
class Place:
    file: str  # from the repository's root
    line: int
    code: str

    def __str__(self) -> str:
        return f"line {self.line} of {one_line(self.file)}"


@dataclass(frozen=True)
class Sources:
    """A student's files, seen from the folder in which the program starts."""

    tree: Tree
    folder: str

    def ending_in(self, endings: tuple[str, ...], under: str | None = None) -> list[str]:
        """Those in the program's folder, or in `under`, at any depth and the nearest first."""
        inside = posixpath.join(self.folder if under is None else under, "")
        paths = (path for path in self.tree.files if path.startswith(inside) and path.endswith(endings))
        return sorted(paths, key=lambda path: (path.count("/"), path))

    def code(self, path: str) -> str:
        """A file of a language like C, less its comments."""
        text = (self.tree.read(path) or b"").decode(errors="replace")
        return _STRING_OR_COMMENT.sub(lambda found: found["string"] or " ", text)

    def place(self, name: str, line: int) -> Place | None:
        """None for a library's file. Tools name a file from the starting folder or from the root."""
        for path in map(posixpath.normpath, (posixpath.join(self.folder, name), name)):
            if (content := self.tree.read(path)) is not None:
                code = b"".join(content.split(b"\n", line)[line - 1 : line])
                return Place(path, line, one_line(code.decode(errors="replace").strip()))
        return None

    def places(self, pattern: re.Pattern[str], lines: Iterable[str]) -> list[Place]:
        """The student's own, each once. The pattern has the groups `file` and `line`."""
        named = dict.fromkeys(
            (each["file"], int(each["line"])) for each in map(pattern.search, lines) if each
        )
        return [place for name, line in named if (place := self.place(name, line))]


_STRING_OR_COMMENT = re.compile(
    r"""(?P<string>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL
)


def error_lines(run: Run) -> list[str]:
    return [line[:_LONGEST_LINE] for line in steady(run.stderr.decode(errors="replace")).splitlines()]


def where(places: Sequence[Place]) -> str:
    return f" on {places[0]}" if places else ""


def crash(
    message: str, hint: str, variety: str, said: Iterable[str], places: Sequence[Place], cause: str = "crash"
) -> Failure:
    """`said` is the error in the language's own words. `places` are the calls, the innermost first."""
    shown = [one_line(line, 300) for line in said]
    for number, place in enumerate(places[:_MOST_PLACES]):
        shown += [f"  {'called from' if number else 'on'} {place}", f"    {place.code}"]
    file, line = (places[0].file, places[0].line) if places else (None, None)
    return Failure(message, hint, cause, "\n".join(shown), variety, file, line)
