"""Saying what the work lacks, when the tests do not compile or link with it."""

import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from grader.api import Failure, Reason, reason
from grader.formats.suites.compiled import MOST_NAMES, unmet
from grader.text import one_line
from grader.toolchains.diagnostics.build_log import BuildLog

# What gcc says, with plain quotes, and the code of our sentence. The groups are its values.
_ERRORS = {
    r"'(?P<name>[^']+)' (?:is not a member of|in namespace) 'std'": "not-included",
    r"'(?P<name>[^']+)' (?:was not declared|has not been declared|undeclared|does not name a)": "undeclared",
    r"unknown type name '(?P<name>[^']+)'": "undeclared",
    r"'(?P<name>[^']+)' (?:is not a member of|in namespace) '(?P<owner>[^']+)'": "no-member",
    r"'(?:const )?(?:class |struct )?(?P<owner>[^']+)'(?: \{.*\})? has no member named '(?P<name>[^']+)'": (
        "no-member"
    ),
    r"no matching function for call to '(?P<name>.+)'": "no-such-call",
    r"too (?:many|few) arguments to function '(?P<name>[^']+)'": "other-parameters",
    r"no match for '(?P<name>operator[^']+)' \(operand types? (?:are|is) (?P<types>.+)\)": "no-operator",
    r"'(?P<name>.+)' is (?:private|protected) within": "not-public",
    r"(?P<name>[^:]+): No such file": "no-file",
}
_ALIAS = re.compile(r" \{aka '[^']*'\}")
_OTHER_TYPE = re.compile(r"invalid initializer|incompatible types when assigning")
_SYSTEMS_HEADER = re.compile(r"#\s*include\s*<([^>]+)>")
_NO_LIBRARY = re.compile(r"cannot find (-l[\w+.-]+)")


@dataclass(frozen=True)
class _Error:
    said: str
    code: str  # the line that gcc quotes under it

    @property
    def lack(self) -> Reason | None:
        for pattern, code in _ERRORS.items():
            if found := re.match(pattern, self.said):
                values = {name: _as_written(value) for name, value in found.groupdict().items()}
                return reason(f"compiled.{code}", **values)
        # C takes a function that nothing declares to return an int, and complains only of that.
        if _OTHER_TYPE.match(self.said) and (called := re.search(r"=\s*(\w+)\s*\(", self.code)):
            return reason("compiled.other-result", name=called[1])
        return None

    @property
    def may_be_an_echo(self) -> bool:
        """Once a type is unknown, so are the tests' own variables of that type."""
        found = re.match(r"'([\w:]+)' (?:was not declared|has not been declared|undeclared)", self.said)
        return bool(found and not re.search(rf"(?<![\w>] )(?<![.>])\b{found[1]}\s*\(", self.code))


def misfit(failure: Failure, log: BuildLog, *, is_in_the_work: bool) -> Failure:
    """`failure` is the build's. An error in the student's own code stays as it is."""
    errors = _errors(log)
    if not errors and (names := [each.symbol for each in log.link_errors if not each.is_duplicate]):
        listed = tuple(map(_as_written, dict.fromkeys(names)))[:MOST_NAMES]
        return unmet(failure, [reason("compiled.undefined", names=listed)], "")
    if is_in_the_work or not errors:
        return failure
    first, *later = errors
    lacking = [first.lack, *(each.lack for each in later if first.lack and not each.may_be_an_echo)]
    return unmet(failure, filter(None, lacking), _as_written(first.said))


def lacks_a_name(log: BuildLog) -> bool:
    return any(first.lack for first in _errors(log)[:1])


def absent_library(log: BuildLog, program: str) -> str:
    """For an error in the tests: the system's header or library that they need. Empty for any other error."""
    if errors := _errors(log):
        found = _SYSTEMS_HEADER.search(errors[0].code) if "No such file" in errors[0].said else None
    else:
        found = _NO_LIBRARY.search("\n".join(log.lines))
    return found[1] if found and PurePosixPath(found[1]).stem != PurePosixPath(program).stem else ""


def _errors(log: BuildLog) -> list[_Error]:
    return [
        _Error(_ALIAS.sub("", re.sub("[‘’]", "'", line.partition("error: ")[2])), quoted)
        for line, quoted in pairwise([*log.lines, ""])
        if line in log.code_errors
    ]


def _as_written(text: str) -> str:
    """With the standard string under the name by which students know it."""
    string = r"std::(?:__cxx11::)?basic_string<char(?:, std::char_traits<char>, std::allocator<char> )?>"
    return one_line(re.sub(string, "std::string", text).replace("[abi:cxx11]", ""))
