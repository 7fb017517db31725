"""What javac's errors in a test file say that the work lacks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.api import Reason, reason
from grader.text import one_line
from grader.toolchains.diagnostics.build_log import BuildLog

_ERROR = re.compile(r"(?P<file>.+\.java):\d+: error: (?P<said>.*)")
_FACT = re.compile(r"\s+(symbol|location|required|found): +(.*)")
_OTHER_PARAMETERS = re.compile(r"(?:method|constructor) (\S+) in \w+ (\S+) cannot be applied")
_NO_OVERLOAD = re.compile(r"no suitable (?:method|constructor) found for (?!assert)(.+)")
_NOT_PUBLIC = re.compile(r"(.+) (?:has (?:private|protected) access|is not public) in ([^\s;]+)")
_NOT_STATIC = re.compile(r"non-static method (.+) cannot be referenced")
_NO_PACKAGE = re.compile(r"package (\S+) does not exist")
_IMPORTED = re.compile(r"\s*import\s+(?:static\s+)?([\w.]+)")


@dataclass(frozen=True)
class JavacError:
    file: str
    said: str
    lines: tuple[str, ...]  # the error's own, then the code, a caret and any facts

    @property
    def imported(self) -> str:
        """What the line imports, if it is an import."""
        found = _IMPORTED.match("".join(self.lines[1:2]))
        return found[1] if found else ""

    @property
    def unknown_assertion(self) -> str:
        """The name of a method that javac did not find, if it looks like one of a library's assertions."""
        found = re.match(r"method (\w+)", self._facts.get("symbol", ""))
        is_chained = re.match(r"class [\w.]*Assert(?:ions)?\b|class CAP#", self._facts.get("location", ""))
        is_alone = (
            found and found[1].startswith("assert") and " of type " not in self._facts.get("location", "")
        )
        return found[1] if found and (is_chained or is_alone) else ""

    @property
    def _facts(self) -> dict[str, str]:
        return {found[1]: one_line(found[2]) for found in map(_FACT.match, self.lines[3:]) if found}

    def lack(self, tests: str) -> Reason | None:
        """`tests` is the test class, which javac gives as the location of a name that stands alone."""
        facts = self._facts
        if symbol := facts.get("symbol"):
            return _unknown(symbol, facts.get("location", ""), tests)
        if (found := _OTHER_PARAMETERS.match(self.said)) and {"found", "required"} <= facts.keys():
            given, taken = (facts[each].replace("no arguments", "") for each in ("found", "required"))
            return reason("junit.other-parameters", name=found[1], given=given, taken=taken)
        for pattern, code in ((_NO_OVERLOAD, "compiled.no-such-call"), (_NOT_STATIC, "junit.not-static")):
            if found := pattern.match(self.said):
                return reason(code, name=one_line(found[1].replace("(no arguments)", "()")))
        if found := _NOT_PUBLIC.match(self.said):
            return reason("compiled.not-public", name=one_line(f"{found[2]}.{found[1]}"))
        found = _NO_PACKAGE.match(self.said)
        return _unknown(f"class {found[1]}", "", tests) if found else None


def javac_errors(log: BuildLog) -> Iterator[JavacError]:
    starts = [(number, found) for number, found in enumerate(map(_ERROR.match, log.lines)) if found]
    for (start, found), (end, _) in zip(starts, [*starts[1:], (len(log.lines), None)], strict=False):
        yield JavacError(found["file"], found["said"], log.lines[start:end])


def _unknown(symbol: str, location: str, tests: str) -> Reason:
    kind, _, name = symbol.partition(" ")
    owner = re.sub(r"^(?:variable \S+ of type|class|interface) ", "", location)
    if owner and owner.partition(".")[0] != tests and not owner.startswith("package "):
        return reason("compiled.no-member", name=name, owner=owner)
    if kind == "method":
        return reason("compiled.no-such-call", name=name)
    return reason(
        "junit.no-class" if name.rpartition(".")[2][:1].isupper() else "junit.no-package", name=name
    )
