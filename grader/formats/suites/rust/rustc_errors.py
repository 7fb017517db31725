"""What rustc's errors in a test file say that the work lacks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.api import Reason, reason
from grader.text import one_line

_ERROR = re.compile(r"error(?:\[(?P<code>E\d+)\])?: (?P<said>.*)")
_ARROW = re.compile(r" *--> (.+?):\d+:\d+")
_QUOTED = re.compile(r"`([^`]+)`")
_UNKNOWN_NAME = ("E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0463", "E0531")
_NO_MEMBER = re.compile(r"no [^`]*`(?P<name>\w+)` (?:found for|on type) [^`]*`(?:&|mut )*(?P<owner>[^`]+)`")
_DEFINED = re.compile(r"\bfn (\w+)")


@dataclass(frozen=True)
class RustcError:
    start: int  # the number of its first line in the log
    code: str
    said: str
    file: str
    lines: Sequence[str]

    @property
    def _unknown_names(self) -> list[str]:
        is_about_one = self.code in _UNKNOWN_NAME or self.said.startswith("cannot find")
        names = _QUOTED.findall(self.said) if is_about_one else []
        return names if self.code == "E0432" else names[:1]

    @property
    def lacks(self) -> list[Reason]:
        if found := _NO_MEMBER.match(self.said):
            return [reason("compiled.no-member", name=found["name"], owner=one_line(found["owner"]))]
        if self.code in ("E0603", "E0616", "E0624") and (found := _QUOTED.search(self.said)):
            return [reason("compiled.not-public", name=one_line(found[1]))]
        if self.code in ("E0061", "E0308") and (defined := _DEFINED.findall("\n".join(self._after_a_note))):
            return [reason("compiled.other-parameters", name=defined[0])]
        return [reason("rust.undefined", name=one_line(name)) for name in self._unknown_names]

    @property
    def _after_a_note(self) -> Sequence[str]:
        notes = [at for at, line in enumerate(self.lines) if re.match(r"note: .* defined here", line)]
        return self.lines[notes[0] :] if notes else ()


def rustc_errors(lines: Sequence[str]) -> Iterator[RustcError]:
    """Those that have a place."""
    starts = [number for number, line in enumerate(lines) if _ERROR.match(line)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        found, place = _ERROR.match(lines[start]), _ARROW.match("".join(lines[start + 1 : start + 2]))
        if found and place:
            yield RustcError(start, found["code"] or "", found["said"], place[1], lines[start:end])
