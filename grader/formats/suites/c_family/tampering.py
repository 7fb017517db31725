"""Guards against work that would pass a test without being right. They read the source, before the build."""

import posixpath
import re
from collections.abc import Collection, Iterable

from grader.formats.suites.c_family.library import HEADER, Library

_KEYWORDS = "if|else|do|while|for|switch|return|try|catch|throw"  # assertions are made of these
_SPLICE = re.compile(r"\\[ \t\r]*\n")
_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([^">\n]+)[">]')
_ALWAYS_EQUAL = re.compile(r"\boperator\s*==\s*\(([^()]{0,300})\)[\w\s]{0,40}\{\s*return\s+(?:true|1)\s*;")
# A parameter that is no class of the student's. A stub that compares two of those is only unfinished.
_ANY_ANSWER = re.compile(
    r"(?:^|,)\s*(?:const\s+)?(?:auto|bool|char|int|long|unsigned|float|double|size_t|std|string|vector|[A-Z])\b"
)


def changed_macros(work: Iterable[str], library: Library) -> list[str]:
    """The framework's macros that the student's files define or remove. They may mean no harm by it."""
    changing = re.compile(rf"(?:#|%:)\s*(?:define|undef)\s+({library.macros}|{_KEYWORDS})\b")
    return sorted({name for code in work for name in changing.findall(_SPLICE.sub("", code))})


def shielded(path: str, test: bytes, macros: Collection[str], given: Collection[str]) -> dict[str, bytes]:
    """The test file, with these macros put back after each #include, and the headers that do so.

    No line is added to it, so that messages name the right ones.
    """
    saving, restoring = (
        "".join(f'#pragma {verb}_macro("{name}")\n' for name in macros).encode() for verb in ("push", "pop")
    )
    trusted, files = {HEADER, *map(posixpath.basename, given)}, dict[str, bytes]()

    def shield(include: re.Match[bytes]) -> bytes:
        if posixpath.basename(include[1].decode(errors="replace")) in trusted:
            return include[0]
        name = f".grader-include-{len(files)}.h"
        files[posixpath.join(posixpath.dirname(path), name)] = saving + include[0] + b"\n" + restoring
        return f'#include "{name}"'.encode()

    changed = _INCLUDE.sub(shield, test)
    return {**files, path: changed}


def doubt(work: Iterable[str], library: Library, test_path: str) -> str:
    """Why a person should look at this work's passes, as `fakes.py` names it. Empty if there is no reason."""
    code = _SPLICE.sub("", "\n".join(work))
    if re.search(rf'["/]{re.escape(posixpath.basename(test_path))}\\?"', code):
        return "read-tests"
    if re.search(rf"\b(?:{library.controls}|grader_(?:run_test|tests_main|start))\b", code):
        return "read-variables"
    if any(_ANY_ANSWER.search(parameters) for parameters in _ALWAYS_EQUAL.findall(code)):
        return "all-alike"
    return ""
