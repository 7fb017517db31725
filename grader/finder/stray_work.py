"""Files that the grader does not grade, but that may be a student's work. A 0 beside them needs a person."""

import os
import posixpath
import re
from collections.abc import Sequence

from grader.finder import names
from grader.finder.surroundings import Surroundings
from grader.model.assignment import Program
from grader.model.tree import Tree
from grader.reasons import Reason, reason
from grader.text import one_line
from grader.toolchains.catalogue import language_by_ending
from grader.toolchains.language import C_HEADERS, C_SOURCES
from grader.toolchains.languages.make import MAKEFILES

_ARCHIVES = "7z bz2 gz jar rar tar tbz2 tgz txz xz zip zst"
_NOTEBOOKS = "ipynb qmd rmd"
_DOCUMENTS = "doc docx htm html odt pages pdf ppt pptx rtf"
_PICTURES = "bmp gif heic jpeg jpg png webp"
_BUILT = "class exe pyc"
_OTHER_SOURCES = (
    "adb asm bash c++ cl clj cob cr cs dart erl ex f90 fs go groovy h hpp hs jl jsx kt lisp lua m ml nim pas "
    "php pl ps1 py2 py3 pyw r rb rkt s scala scm sh sql swift ts tsx vb zig"
)
_COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe")  # on Linux and macOS, where a program has no ending

_TOOLS_FOLDER = re.compile(r"\..*|node_modules|__pycache__|__MACOSX|venv|tests?|__tests__")
# What a template is likely to hold, if the course has not said what its starter is.
_HANDED_OUT = re.compile(
    r"(?i:tests|test[_-].*|.*[_-]tests?|conftest|setup|licen[cs]e|copying|makefile|gradlew|mvnw|"
    r"gradle-wrapper|instructions|handout|statement|syllabus|enunciado)|.*[a-z]Tests?|Test[A-Z].*"
)
_TESTING = re.compile(rb"(?i)assert|expect|\bdiff\b")
_CODE_LINE = re.compile(
    rb"^[ \t]*+(?:def \w+\(|#include\b|(?:from [\w.]+ )?import [\w.]+|(?:public |static |int |void )+\w+ ?\(|"
    rb"(?:fn|function) \w+\(|(?:for|while|if) .{1,200}[:{]\r?$|return\b.{0,200};|"
    rb".{0,200}\b(?:print|printf|println|input|console\.log)\()",
    re.MULTILINE,
)
_TO_DO = re.compile(rb"(?m)\bTODO\b|NotImplemented|\btodo!|(?i:your code here)|^[ \t]*+pass\r?$")
_NO_COMMENT = re.compile(rb"(?m)^[ \t]*+(?!#|//|/?\*)\S")
_LINES_OF_AN_EXAMPLE = 2  # of code, in a README
_BYTES_READ = 100_000
_LISTED = 5


def stray_work(tree: Tree, expected: str, surroundings: Surroundings) -> list[str]:
    """What the student may have handed in for this assignment. `tree` is without other assignments' work."""
    readme = b"".join(text for path, text in tree.files.items() if _is_readme(path))[:_BYTES_READ]
    written = {path: content for path, content in tree.files.items() if surroundings.is_written(content)}
    too_large = {path: b"" for path, why in tree.left_out.items() if why == "too-large"}
    return sorted(
        (
            path
            for path, content in (written | too_large).items()
            if _could_be_work(path, content, readme) and not names.is_for_another_week(path, expected)
        ),
        key=lambda path: (_is_readme(path), path.count("/"), path),
    )


def other_versions(strays: Sequence[str], program: str, tree: Tree) -> list[str]:
    """The stray files that may hold the real program. Asked when the graded one fails most checks."""
    if program.endswith(C_HEADERS):  # the sources beside it are compiled with it
        strays = [path for path in strays if not path.endswith(C_SOURCES)]
    used = set(re.findall(rb"\w+", tree.read(program) or b"")) - {os.fsencode(names.stem(program))}
    strays = [
        path for path in strays if not (language_by_ending(path) and os.fsencode(names.stem(path)) in used)
    ]
    return [
        path
        for path in strays
        if tree.files.get(path) != tree.read(program) and not _has_ending(path, f"{_BUILT} h hpp")
        if _has_ending(path, f"{_ARCHIVES} {_NOTEBOOKS}")
        or (names.holds_name(names.stem(path), names.stem(program)) and "." in posixpath.basename(path))
    ]


def looks_like_a_stub(code: bytes) -> bool:
    """Whether it is only comments, or has a to-do. For a course that has not said what its starter is."""
    return bool(_TO_DO.search(code)) or not _NO_COMMENT.search(code)


def is_part_of(program: Program, path: str, tree: Tree, surroundings: Surroundings) -> bool:
    """Whether the program uses this file, where the work may be while a starter stays as it is."""
    if not (language_by_ending(path) or path.endswith(C_HEADERS)):
        return False
    is_used = program.path.endswith(MAKEFILES) or os.fsencode(names.stem(path)) in (
        tree.read(program.path) or b""
    )
    return is_used or posixpath.basename(path) in surroundings.starter.values()


def in_words(paths: Sequence[str]) -> Reason:
    listed = tuple(one_line(path, 80) for path in paths[:_LISTED])
    if len(paths) > _LISTED:
        return reason("common.and-more", names=listed, count=len(paths) - _LISTED)
    return reason("program.files", names=listed)


def _could_be_work(path: str, content: bytes, readme: bytes) -> bool:
    *folders, name = path.split("/")
    if name.startswith(".") or any(map(_TOOLS_FOLDER.fullmatch, folders)):
        return False
    if _HANDED_OUT.fullmatch(names.stem(path)) or ".test." in name:
        return False
    # Without assertions, "test" is a beginner's name for a program.
    if names.stem(path).lower() == "test" and _TESTING.search(content):
        return False
    if _has_ending(path, _PICTURES):  # perhaps of the code, unless it illustrates the README
        return name.encode(errors="replace") not in readme
    if language_by_ending(name.lower().removesuffix(".txt")) or content.startswith(_COMPILED):
        return True
    if _has_ending(path, f"{_ARCHIVES} {_NOTEBOOKS} {_DOCUMENTS} {_BUILT} {_OTHER_SOURCES}"):
        return True
    return len(_CODE_LINE.findall(content[:_BYTES_READ])) > _LINES_OF_AN_EXAMPLE * _is_readme(path)


def _has_ending(path: str, endings: str) -> bool:
    return posixpath.splitext(path.lower())[1][1:] in endings.split()


def _is_readme(path: str) -> bool:
    return names.stem(path).lower() == "readme"
