"""Reading what compilers, linkers and make say."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property

from grader.model.checks import Failure
from grader.model.run import Run
from grader.reasons import joined, reason
from grader.text import one_line
from grader.text.differences import COLOUR
from grader.toolchains.diagnostics.crashes import Place, Sources
from grader.toolchains.diagnostics.linkers import LinkError, link_error

COMPILER = re.compile(r"(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-\d+)?")

_ERROR = re.compile(
    r"^[^\s:][^:]*(?::\d+){0,2}: (?:fatal )?error:|^error(?:\[E\d+\])?: "
    r"|^\S*ld(?:\.\w+)?: (?:cannot |fatal: |library .*not found)|^(?:make(?:\[\d+\])?|\S+:\d+): \*\*\*"
)
_IN_THE_CODE = re.compile(r"^[^\s:][^:]*(?::\d+){1,2}: (?:fatal )?error:|^error(?:\[E\d+\])?: (?!aborting)")
_PLACE = re.compile(
    r"^(?: *--> |>>> \w+ (?:by|at) |\S*ld(?:\.\w+)?: |In file included from | +from )?"
    r"(?P<file>[^:]+):(?P<line>\d{1,9})[:, ]"
)
_ERROR_TEXT = re.compile(r"error(?:\[E\d+\])?: (.+)")
_ECHOED_OPTIONS = "Picked up JAVA_TOOL_OPTIONS"
_TEMPORARY = re.compile(r"(?<!\S)\S*(?:/cc\w{6}|-[0-9a-f]{6})\.o")
_NOT_FOUND = re.compile(r"(?:^|[ /])([\w+-]+): (?:No such file or directory|(?:[Cc]ommand )?not found)$")
_NO_BACK_END = re.compile(r"cannot execute .(cc1\w*)")
_UNWRITABLE = re.compile(
    r"(?:can't create|cannot create(?: regular file| precompiled header)?|open output file"
    r"|opening dependency file) "
    r"'?([^\s':]+)'?:"
)
_LINES_SHOWN = 12
_LINES_READ = 5000  # from each end
_FIX_THE_FIRST = reason("build.fix-the-first")
_COMMIT = reason("build.commit-sources")
_HINTS = {
    r"undefined reference to .main'|`main` function not found": reason("build.no-main"),
    r"undefined reference": joined(reason("build.undefined-name"), _COMMIT),
    r"multiple definition": reason("build.defined-twice"),
    r"find -l|find library|library .*not found": reason("build.unknown-library"),
    r"No such file|file not found": joined(reason("build.missing-file"), _COMMIT),
    r"unresolved import|package \S+ does not exist": joined(reason("build.missing-library"), _COMMIT),
    r"version control conflict|diff marker": reason("build.conflict"),
    r"unmappable character|valid UTF-8|stray .\\37[67]": reason("build.save-as-utf-8"),
}


@dataclass(frozen=True)
class BuildLog:
    lines: tuple[str, ...]

    @classmethod
    def of(cls, run: Run) -> "BuildLog":
        # Errors come last, where they are shown if nothing is recognised. `2>&1` puts them among the rest.
        text = COLOUR.sub("", (run.stdout + b"\n" + run.stderr).decode(errors="replace"))
        lines = [line[:1000] for line in text.splitlines() if line.strip()]
        del lines[_LINES_READ:-_LINES_READ]
        kept = (line for line in lines if not line.startswith(_ECHOED_OPTIONS))
        return cls(tuple(_TEMPORARY.sub("(object file)", line) for line in kept))

    @property
    def first_error(self) -> int | None:
        return next(
            (number for number, line in enumerate(self.lines) if _ERROR.search(line) or link_error(line)),
            None,
        )

    @cached_property
    def code_errors(self) -> frozenset[str]:
        """The compiler's errors, without those of the linker or of make."""
        return frozenset(line for line in self.lines if _IN_THE_CODE.search(line) and not link_error(line))

    @cached_property
    def link_errors(self) -> list[LinkError]:
        return list(filter(None, map(link_error, self.lines)))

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

    def failure(self, tool: str, sources: Sources) -> Failure:
        first, message = self.first_error, reason("build.failed", tool=tool)
        if first is None or self.lines[first].startswith("make"):  # a summary: the cause is further up
            detail = "\n".join(map(one_line, self.lines[-_LINES_SHOWN:]))
            return Failure(message, joined(_FIX_THE_FIRST, _COMMIT), "build-error", detail)
        place, error = self._own_place(first, sources), self.lines[first]
        found = _ERROR_TEXT.search(error)
        said = str(link_error(error) or (found[1] if found else ""))
        short = one_line(said, 160).rstrip(".")
        if said and place:
            message = reason(
                "build.failed-on-line", tool=tool, line=place.line, file=one_line(place.file), error=short
            )
        elif said:
            message = reason("build.failed-with-error", tool=tool, error=short)
        hint = next((_HINTS[sign] for sign in _HINTS if re.search(sign, said or error)), _FIX_THE_FIRST)
        detail = "\n".join(map(one_line, self.lines[first:][:_LINES_SHOWN]))
        file, line = (place.file, place.line) if place else (None, None)
        return Failure(message, hint, "build-error", detail, file=file, line=line)

    def _own_place(self, error: int, sources: Sources) -> Place | None:
        """The student's line behind an error. rustc and lld name it below; g++ above, for a library's."""
        below = [
            line for line in self.lines[error + 1 : error + 2] if line.lstrip().startswith(("-->", ">>>"))
        ]
        above = [line for line in reversed(self.lines[:error]) if "required from" in line]
        included = [line for line in reversed(self.lines[:error]) if " from " in line]
        is_in_a_library = self.lines[error].startswith("/") and _PLACE.match(self.lines[error])
        lines = [self.lines[error], *below, *(above + included if is_in_a_library else ())]
        return next(iter(sources.places(_PLACE, lines)), None)

    def _all(self, pattern: re.Pattern[str]) -> list[str]:
        return [found[1] for found in map(pattern.search, self.lines) if found]
