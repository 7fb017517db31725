"""Reading what compilers, linkers and make say."""

import posixpath
import re
from dataclasses import dataclass

from grader.interface.checks import Failure
from grader.sandbox.facts import Run
from grader.text import one_line

COMPILER = re.compile(r"(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-\d+)?")

_ERROR = re.compile(
    r"^[^\s:][^:]*(?::\d+){0,2}: (?:fatal )?error:"
    r"|^\S.*(?:undefined reference to|multiple definition of) [`'‘]"
    r"|^\S*ld: cannot |^(?:make(?:\[\d+\])?|\S+:\d+): \*\*\*"
)
_PLACE = re.compile(r"(?P<file>[^:]+):(?P<line>\d{1,9}):")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_TEMPORARY = re.compile(r"\S*/cc\w{6}\.o")
_NOT_FOUND = re.compile(r"(?:^|[ /])([\w+-]+): (?:No such file or directory|(?:[Cc]ommand )?not found)$")
_NO_BACK_END = re.compile(r"cannot execute .(cc1\w*)")
_UNWRITABLE = re.compile(
    r"(?:can't create|cannot create(?: regular file)?|open output file|opening dependency file) "
    r"'?([^\s':]+)'?:"
)
_LINES_SHOWN = 12


@dataclass(frozen=True)
class BuildLog:
    lines: tuple[str, ...]

    @classmethod
    def of(cls, run: Run) -> "BuildLog":
        # Errors come last, where they are shown if nothing is recognised. `2>&1` puts them among the rest.
        text = _COLOUR.sub("", (run.stdout + b"\n" + run.stderr).decode(errors="replace"))
        lines = (line[:1000] for line in text.splitlines() if line.strip())
        return cls(tuple(_TEMPORARY.sub("(object file)", line) for line in lines))

    @property
    def first_error(self) -> int | None:
        return next((number for number, line in enumerate(self.lines) if _ERROR.search(line)), None)

    @property
    def ignores_errors(self) -> bool:
        return any(line.endswith("(ignored)") for line in self.lines)

    @property
    def compilers_not_found(self) -> list[str]:
        missing = [name for name in self._all(_NOT_FOUND) if COMPILER.fullmatch(name) or name == "cmake"]
        return missing + ["g++" for name in self._all(_NO_BACK_END) if name == "cc1plus"]

    @property
    def unwritable_folders(self) -> set[str]:
        return {posixpath.dirname(path) for path in self._all(_UNWRITABLE)}

    def failure(self, tool: str, folder: str) -> Failure:
        first = self.first_error
        is_a_summary = first is None or self.lines[first].startswith("make")  # the cause is further up
        shown = self.lines[-_LINES_SHOWN:] if is_a_summary else self.lines[first:][:_LINES_SHOWN]
        place = None if is_a_summary else _PLACE.match(shown[0])
        return Failure(
            f"{tool} did not build your program.",
            "Fix the first error, since the others often follow from it. Check that every source file is "
            "committed.",
            "build-error",
            "\n".join(map(one_line, shown)),
            file=posixpath.normpath(posixpath.join(folder, place["file"])) if place else None,
            line=int(place["line"]) if place else None,
        )

    def _all(self, pattern: re.Pattern[str]) -> list[str]:
        return [found[1] for found in map(pattern.search, self.lines) if found]
