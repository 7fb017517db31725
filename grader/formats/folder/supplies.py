"""Which of an assignment's files the build must have: the top-level `files`, and the code that cases list."""

import posixpath
import re
from collections.abc import Mapping, Sequence

from grader.formats.folder.definition import Definition, ListedCase
from grader.model.supplies import Supplies
from grader.toolchains.catalogue import has_build
from grader.toolchains.language import C_HEADERS, C_SOURCES
from grader.toolchains.languages.make import MAKEFILES

_CODE = (
    *C_SOURCES, *C_HEADERS, ".hh", ".hxx", ".tpp", ".java", ".rs", ".o", ".a", ".jar", ".mk",
    "CMakeLists.txt", "Cargo.toml",
)  # fmt: skip
_PATH = re.compile(r"[\w./+-]+")
_INCLUDED = re.compile(rb"\binclude(?:_str!|_bytes!|!)?[ \t(\"<]+([\w./+-]+)")


def supplies_of(definition: Definition) -> Supplies:
    visible = [case for case in definition.cases if not case.hidden]
    code = _code_names(definition)
    # One build serves every visible case, so hidden code is in it only if there is none.
    are_hidden = not (visible or definition.module or definition.tests)
    from_cases = _first_versions(definition.cases if are_hidden else visible, code - definition.files.keys())
    of_tests = frozenset(name for suite in definition.tests for name in suite.files)
    return Supplies(definition.files, from_cases, frozenset(code), are_hidden and bool(from_cases), of_tests)


def _first_versions(cases: Sequence[ListedCase], names: set[str]) -> dict[str, bytes]:
    return {
        name: content for case in reversed(cases) for name, content in _files(case).items() if name in names
    }


def _code_names(definition: Definition) -> set[str]:
    """Which of the cases' files are code. A file named in a case's arguments or input is data instead."""
    names = {name for case in definition.cases for name in case.files}
    makefiles = {name for name in names if posixpath.basename(name) in MAKEFILES}
    is_built = has_build(definition.toolchain, definition.program)
    read = {
        name
        for case in definition.cases
        for name in case.files
        if any(name in text for text in (*case.command, *case.args, case.stdin))
    }
    if not is_built:
        return makefiles - read if "make" in _PATH.findall(" ".join(definition.toolchain.run)) else set()
    named = set(map(posixpath.normpath, _PATH.findall(" ".join(definition.toolchain.build))))
    code = (names & named) | ({name for name in names if name.endswith(_CODE)} | makefiles) - read
    texts = [
        *definition.files.values(),
        *(content for case in definition.cases for name, content in _files(case).items() if name in code),
    ]
    included = {posixpath.basename(path.decode()) for text in texts for path in _INCLUDED.findall(text)}
    return code | {name for name in names if posixpath.basename(name) in included}


def _files(case: ListedCase) -> Mapping[str, bytes]:
    return {name: each.encode() if isinstance(each, str) else each for name, each in case.files.items()}
