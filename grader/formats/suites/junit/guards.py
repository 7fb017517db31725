"""Changes to the sources, made for the build alone, that keep a student's code from faking a pass."""

import re
from collections.abc import Collection

from grader.formats.suites.junit.outline import masked
from grader.formats.suites.source_text import with_insertions

GUARD = " grader.junit.Guard.comparing(this);"  # see inside/Guard.java

_EQUALS = re.compile(
    r"\bboolean\s+equals\s*\(\s*(?:(?:final|@\w+)\s+)*(?:java\.lang\.)?Object\s+\w+\s*\)\s*\{"
)
_FIRST_STATEMENT = re.compile(r"\s*(?:package[^;]*;)?")
_TOOLS = {
    "org.junit": ("Test", "Assert", "Assume"),
    "org.junit.jupiter.api": ("Test", "Assertions", "Assumptions"),
    "junit.framework": ("TestCase", "Assert"),
    "org.hamcrest": ("MatcherAssert", "Matchers", "CoreMatchers"),
    "org.assertj.core.api": ("Assertions",),
    "java.util": ("Arrays", "Objects"),
    "java.lang": ("Math", "String", "System"),
}


def with_equals_watched(source: str) -> str:
    return with_insertions(source, ((found.end(), GUARD) for found in _EQUALS.finditer(masked(source))))


def with_real_tools(tests: str, students_classes: Collection[str]) -> str:
    """A class of the student's outranks one that the tests import by `*`, but not one imported by name."""
    code = masked(tests)
    imports = [
        f" import {package}.{name};"
        for package, names in _TOOLS.items()
        if package == "java.lang" or re.search(rf"\bimport\s+{re.escape(package)}\.\*", code)
        for name in names
        if name in students_classes
        and not re.search(rf"\bimport\s+[\w.]+\.{name}\s*;|\bclass\s+{name}\b", code)
    ]
    start = _FIRST_STATEMENT.match(code)
    assert start
    return with_insertions(tests, [(start.end(), "".join(imports))])
