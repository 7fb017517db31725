"""Finding a source's test files and what each needs. The frameworks themselves say which files are theirs."""

import posixpath
import re
from collections.abc import Mapping

from grader.formats.suites.frameworks import FRAMEWORKS
from grader.formats.suites.suite import Framework
from grader.formats.suites.tables import TestsKeys
from grader.importer.draft import NO_BUILD, Draft
from grader.importer.inner_tests import find_inner_tests, note_unused_inner_tests, settle_inner_tests
from grader.importer.material import (
    Material,
    is_code,
    is_for_tests,
    is_in_a_test_folder,
    is_secret,
    stem_of,
    words_of,
)
from grader.text import listed
from grader.toolchains.catalogue import language_by_ending
from grader.toolchains.languages.make import MAKEFILES

_SWITCHED_OFF = re.compile(
    r"(?m)^\s*(?:@Disabled|@Ignore|#\[ignore\]|x(?:test|it|describe)\b|\w+\.skip\b|TEST_IGNORE"
    r"|@(?:pytest\.mark|unittest)\.skip\b"
    r"|#if(?:def)? (?:0|defined|\w*(?:TEST|RUN)).*+(?!(?:\s*#include.*)+\s*#e))"  # not a choice of header
)
_STARTS_A_COMPILER = re.compile(rb"""["'](?:make|gcc|g\+\+|cc|clang|javac|rustc|cmake)[ "']""")
_STARTS_MAKE = re.compile(rb"""["']make[ "']""")
_CMAKE_DEFINES = re.compile(
    r"(?i)(?:target_compile_definitions\s*\(\s*\S+|add_(?:compile_)?definitions\s*\()([^)]*)"
)
_CMAKE_UNSURE = re.compile(r"(?is)#[^\n]*|\bif\s*\(.*?\bendif\b")
_DEFINITION = re.compile(r"(?<!\S)-D\w+(?:=\w+)?(?!\S)")


def framework_of(path: str, content: bytes) -> Framework | None:
    """None unless this is a test file."""
    return next((each for each in FRAMEWORKS if each.discovers(path, content)), None)


def _found_by(path: str, files: Mapping[str, bytes]) -> Framework | None:
    return next((each for each in FRAMEWORKS if each.finds(path, files)), None)


def find_suites(material: Material) -> list[TestsKeys]:
    """A table for each test file. Where there is none, the program may hold tests of its own."""
    found = {path: each for path in material.visible if (each := _found_by(path, material.visible))}
    return [table_for(material, path, found[path]) for path in found] or find_inner_tests(material)


def settle_suites(draft: Draft) -> None:
    """What can be said of the tests only once the program is known."""
    material, program = draft.material, draft.program
    frameworks = [framework_of(each.file, material.source[each.file]) for each in draft.tests if each.file]
    languages = {each.language for each in frameworks if each}
    if languages == {"python"} and language_by_ending(program) not in (None, "python"):
        _leave_building_to_the_tests(draft)
    elif len(languages) == 1 and languages != {language_by_ending(program) or "python"}:
        draft.language = languages.pop()  # as for a header that is tested from C++
    if any(not each.file for each in draft.tests):
        settle_inner_tests(draft)
    else:
        note_unused_inner_tests(draft)


def _leave_building_to_the_tests(draft: Draft) -> None:
    """Tests in Python start a program in another language, and may compile it too."""
    texts = (draft.material.source[path] for path in draft.given if path.endswith(".py"))
    if not draft.build and any(map(_STARTS_A_COMPILER.search, texts)):
        draft.build = NO_BUILD
        source = draft.material.source
        for each in draft.tests:
            if not any(
                _STARTS_A_COMPILER.search(source.get(path or "", b"")) for path in (each.file, *each.files)
            ):
                draft.left_out.append(
                    f"What other test files compile for {each.file}. Each file starts in a clean folder, so "
                    "give that command as `build`."
                )


def switching_off(content: bytes) -> str:
    """The first mark in a test file that may keep a test from running."""
    found = _SWITCHED_OFF.search(content.decode(errors="replace"))
    return found[0].strip() if found else ""


def note_unused_tests(draft: Draft) -> None:
    """Tests that are switched off, and files that look like tests of a framework that we do not know."""
    material = draft.material
    for path in filter(None, (each.file for each in draft.tests)):
        if mark := switching_off(material.source[path]):
            draft.left_out.append(f"Any tests in {path} that are switched off by `{mark}`.")
    used = {*draft.given, draft.program}
    unknown = [
        path
        for path in material.visible
        if path not in used and is_code(path) and is_for_tests(posixpath.basename(path))
        if material.has_starter or is_in_a_test_folder(path)
        if material.is_instructors(path) and not framework_of(path, material.source[path])
    ]
    files = material.visible
    unused = (path for path in files if path not in used and framework_of(path, files[path]))
    if ignored := [path for path in unused if not _found_by(path, files)]:
        draft.left_out.append(f"{listed(ignored)}, which the framework's settings leave out.")
    if unknown:
        draft.left_out.append(f"{listed(unknown)}: no test of a known framework was found there.")


def table_for(material: Material, path: str, framework: Framework) -> TestsKeys:
    """With its framework's own files, all that it names, and the data that it may read."""
    own = framework.needed_with(path, material.visible)
    texts = [material.source[each] for each in (path, *own) if each == path or "conftest" in each]
    named = material.needed_by(*texts, " ".join(MAKEFILES) * any(map(_STARTS_MAKE.search, texts)))
    words = words_of(b" ".join([*texts, *(material.source[each] for each in named if is_code(each))]))
    data = [
        each
        for each in material.visible
        if material.is_instructors(each) and not is_code(each) and _may_read(path, words, each)
    ]
    makefiles = b"\n".join(material.source.get(name, b"") for name in MAKEFILES) * framework.takes_flags
    flags = _DEFINITION.findall(re.sub(r"#.*", "", makefiles.decode(errors="replace")))
    flags += _cmakes_definitions(material) * framework.takes_flags
    files = tuple(sorted({*own, *data, *named} - {path}))
    is_hidden = is_secret(path) or any(map(_is_an_answer, files))
    return TestsKeys(path, hidden=is_hidden, files=files, flags=tuple(dict.fromkeys(flags)))


def _cmakes_definitions(material: Material) -> list[str]:
    """Those that always hold."""
    text = material.source.get("CMakeLists.txt", b"").decode(errors="replace")
    given = " ".join(_CMAKE_DEFINES.findall(_CMAKE_UNSURE.sub("", text))).split()
    names = (word.removeprefix("-D") for word in given if word not in ("PRIVATE", "PUBLIC", "INTERFACE"))
    return [f"-D{name}" for name in names if _DEFINITION.fullmatch(f"-D{name}")]


def _may_read(test: str, words: set[str], path: str) -> bool:
    """As in os.listdir("data"), f"input{n}.txt", or glob("*.csv") among the tests."""
    folders = set(path.split("/")[:-1]) - set(test.split("/")[:-1])
    parts = re.split(r"\d+", stem_of(path))
    is_numbered = len(parts) > 1 and any(parts) and words.issuperset(filter(None, parts))
    fits = (is_numbered or is_in_a_test_folder(path)) and path.rpartition(".")[2] in words
    return fits or (bool(folders) and path.split("/")[-2] in folders & words)


def _is_an_answer(path: str) -> bool:
    """Tests may compare the work with a right answer, and students get a visible test's files."""
    return is_code(path) and bool(re.search(r"(?i)solution|reference|oracle", path))
