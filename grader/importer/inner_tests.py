"""Tests that are not test files: doctests, a notebook's own tests, and Otter's or OK's questions."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import msgspec

from grader.errors import InputError
from grader.formats.folder.case_patterns import in_natural_order
from grader.formats.suites.examples.inner_test import InnerTest
from grader.formats.suites.examples.otter import is_question, question_tests
from grader.formats.suites.examples.sources import docstring_tests, notebook_tests
from grader.formats.suites.tables import TestsKeys
from grader.importer.draft import Draft
from grader.importer.material import TO_DO, Material, is_code, named_in
from grader.text import listed
from grader.text.notebooks import as_read, is_notebook

_OTTERS_SOURCE = re.compile(rb"(?:# |```\\n\",\s*\")BEGIN QUESTION")
_IMPORT_IN_AN_EXAMPLE = re.compile(rb">>> *(?:from|import) +(\w+)")


@dataclass
class _OkSettings:
    """A file such as hw01.ok."""

    src: list[str] = field(default_factory=list)
    default_tests: list[str] = field(default_factory=list)


def find_inner_tests(material: Material) -> list[TestsKeys]:
    """One table, to be settled once the program is known."""
    holders = [path for path in material.work if _tests_in(material, path)]
    if _questions(material) or any(not _are_docstrings(material, path) for path in holders):
        return [TestsKeys(notebook=True)]
    if unassigned := [path for path in material.visible if _is_otters_source(material, path)]:
        raise InputError(
            f"{unassigned[0]} is a source for Otter. Run `otter assign` on it, and import the folder "
            "`autograder` that it makes."
        )
    return [TestsKeys(doctest=True)] * bool(holders)


def may_hold_the_tests(material: Material, path: str) -> bool:
    """Whether this could be the program, where there are only inner tests."""
    if named := _ok_settings(material).src:
        return path in named
    if any(_tests_in(material, each) for each in material.work) and not _questions(material):
        return bool(_tests_in(material, path))
    return not material.is_instructors(path) and (
        is_notebook(path) or not any(map(is_notebook, material.work))
    )


def settle_inner_tests(draft: Draft) -> None:
    """A table for the program, and one for each file beside it that students also work in."""
    material, program = draft.material, draft.program
    holders = [path for path in material.work if path != program and _tests_in(material, path)]
    others = [path for path in holders if _is_marked_too(draft, path)]
    tables = [_table(draft, path) for path in (program, *others)]
    draft.tests = [*(each for each in draft.tests if each.file), *tables]
    given = {path for each in tables for path in each.files}
    unmarked = [path for path in material.visible if is_notebook(path) or path in holders]
    if unmarked := [path for path in unmarked if path not in (program, *others, *given)]:
        draft.left_out.append(f"Any tests or questions in {listed(unmarked)}.")
    if _questions(material):
        draft.assumed.append("A question's points are shared among its cases, as Otter does.")


def note_unused_inner_tests(draft: Draft) -> None:
    """Where test files or commands are what counts. Doctests are then only documentation."""
    material = draft.material
    notebooks = [path for path in material.visible if is_notebook(path) and _tests_in(material, path)]
    if unused := [*notebooks, *_questions(material)]:
        draft.left_out.append(f"The tests in {listed(unused)}. See `notebook` under [[tests]].")


def _is_marked_too(draft: Draft, path: str) -> bool:
    """A helper's doctests would be points for nothing."""
    material = draft.material
    if posixpath.dirname(path) != posixpath.dirname(draft.program):
        return False
    if is_notebook(path):
        return is_notebook(draft.program) and not _are_docstrings(material, path)
    is_run = any(award.selection.names and award.selection.holds(path) for award in draft.awards)
    return is_run or material.is_solved(path) or bool(TO_DO.search(material.source.get(path, b"")))


def _table(draft: Draft, path: str) -> TestsKeys:
    material, is_the_program = draft.material, path == draft.program
    questions = _questions(material) if is_the_program else []
    keys = TestsKeys(files=(*questions, *_needed(draft, path, questions)))
    if _are_docstrings(material, path) and not (questions and is_notebook(path)):
        keys = replace(keys, doctest=is_the_program or path)
        tests = _tests_in(material, path)
    else:
        keys, tests = replace(keys, notebook=is_the_program or path), []
    tests += [test for each in questions for test in question_tests(each, material.source[each])]
    return replace(keys, names=_chosen_by_ok(draft, tests)) if is_the_program else keys


def _needed(draft: Draft, path: str, questions: Sequence[str]) -> list[str]:
    """The data that the work or its tests read, since a notebook is often handed in alone. And helpers."""
    material = draft.material
    texts = [as_read(path, material.work.get(path, b"")), *(material.source[each] for each in questions)]
    imported = {name.decode() for name in _IMPORT_IN_AN_EXAMPLE.findall(b"\n".join(texts))}

    def is_given(each: str) -> bool:
        if each in (draft.program, path, *questions) or is_notebook(each) or each.endswith(".ok"):
            return False
        if not is_code(each) or material.is_instructors(each):
            return material.is_instructors(each)
        is_unchanged = not material.is_solved(each) and not TO_DO.search(material.source[each])
        return is_unchanged and (each.removesuffix(".py") in imported or is_notebook(path))

    return named_in({each: material.source[each] for each in filter(is_given, material.visible)}, texts)


def _chosen_by_ok(draft: Draft, tests: Sequence[InnerTest]) -> tuple[str, ...]:
    """Empty if all count."""
    wanted = _ok_settings(draft.material).default_tests
    questions = {test.name: test.mark or test.name for test in tests if test.counts}
    chosen = tuple(name for name in questions if questions[name] in wanted)
    if not chosen or len(chosen) == len(questions):
        return ()
    optional = dict.fromkeys(questions[name] for name in questions if name not in chosen)
    draft.left_out.append(f"{listed(optional)}: not among OK's default_tests.")
    return chosen


def _ok_settings(material: Material) -> _OkSettings:
    for path in (path for path in material.visible if path.endswith(".ok") and "/" not in path):
        if b'"endpoint"' in material.source[path] or b'"src"' in material.source[path]:
            try:
                return msgspec.json.decode(material.text(path), type=_OkSettings)
            except msgspec.DecodeError as error:
                raise InputError(f"{path} is not as OK's settings are: {error}.") from None
    return _OkSettings()


def _questions(material: Material) -> list[str]:
    found = (path for path in material.visible if is_question(path, material.source[path]))
    return sorted(found, key=in_natural_order)


def _versions(material: Material, path: str) -> list[bytes]:
    is_students = not material.is_instructors(path)
    return [files[path] for files in (material.source, material.solution) if is_students and path in files]


def _tests_in(material: Material, path: str) -> list[InnerTest]:
    for content in _versions(material, path):
        may_have_examples = path.endswith((".py", ".ipynb")) and b">>>" in content
        if tests := notebook_tests(path, content) or (may_have_examples and docstring_tests(path, content)):
            return tests
    return []


def _are_docstrings(material: Material, path: str) -> bool:
    has_cells = any(notebook_tests(path, content) for content in _versions(material, path))
    return not has_cells and bool(_tests_in(material, path))


def _is_otters_source(material: Material, path: str) -> bool:
    return is_notebook(path) and bool(_OTTERS_SOURCE.search(material.source[path]))
