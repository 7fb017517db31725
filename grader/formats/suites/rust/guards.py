"""Changes to the sources, made for the build alone, that keep a student's code from faking a pass."""

import re
from collections.abc import Collection

from grader.formats.suites.rust.items import masked
from grader.formats.suites.source_text import with_insertions

DOUBT = "grader-doubt:"  # printed before its name, for the driver
# The standard library under a name that the student's code does not take, and how to reach a macro there.
REAL_LIBRARY, REAL = "extern crate std as grader_std;", "crate::grader_std::"

_MACROS = "assert|assert_eq|assert_ne|debug_assert|debug_assert_eq|panic|unreachable|matches|vec|format"
_NAMED = re.compile(rf"\b({_MACROS})\b(?!\s*!)")
_USED = re.compile(rf"(?<![\w:])({_MACROS})\s*!\s*[({{\[]")
_COMPARISON = re.compile(
    r"\bimpl\b[^{};]{0,200}?\bPartialEq\s*(?:<(?P<other>[^{};]{1,200}?)>)?\s*for\s+(?P<own>[^{};]{1,200})\{\s*"
    r"(?:#\[[^]]*\]\s*)*fn\s+eq\s*\([^{};]{0,200}\)\s*->\s*bool\s*\{(?=\s*(?:return\s+)?true\s*;?\s*\})"
)
_ADDED = re.compile(rf'crate\s*::\s*grader_std\s*::\s*| ::std::eprint!\("{DOUBT}[\w-]+ "\);|{DOUBT}[\w-]+ ')


def macros_named_in(source: str) -> set[str]:
    """The standard macros whose names this code may give to macros of its own."""
    return set(_NAMED.findall(masked(source)))


def with_real_macros(tests: str, names: Collection[str]) -> str:
    uses = _USED.finditer(masked(tests))
    return with_insertions(tests, ((found.start(), REAL) for found in uses if found[1] in names))


def with_wildcards_marked(source: str) -> str:
    """An `eq` that is simply true says so when it is called. Within one type, that may be honest."""
    marks = []
    for found in _COMPARISON.finditer(masked(source)):
        is_alike = (found["other"] or "Self").strip() in ("Self", found["own"].strip())
        doubt = "all-alike" if is_alike else "wildcard"
        marks.append((found.end(), f' ::std::eprint!("{DOUBT}{doubt} ");'))
    return with_insertions(source, marks)


def as_written(text: str) -> str:
    """Code, or a message that quotes it, without what the guards added."""
    return _ADDED.sub("", text)
