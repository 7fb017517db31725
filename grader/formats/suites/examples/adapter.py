"""The instructor's inner tests as a file of their own, so that no copy in a student's program counts."""

import posixpath
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import msgspec

from grader.api import Failure, Trial, Words, reason
from grader.errors import InputError
from grader.formats.suites.examples.inner_test import InnerTest
from grader.formats.suites.examples.sources import docstring_tests, notebook_tests
from grader.formats.suites.pytest.adapter import Pytest
from grader.formats.suites.report import Event, Terms
from grader.formats.suites.suite import Suite
from grader.text import listed, one_line
from grader.text.notebooks import ENDING, is_notebook
from grader.toolchains.diagnostics.tracebacks import steady

_DOCSTRINGS, _CELLS = ".doctests.json", ".cells.json"


@dataclass(frozen=True)
class _InnerTests:
    """What the file holds. `pytest/inside/examples.py` reads it too."""

    format: Literal[1]
    tests: tuple[InnerTest, ...]


class Examples(Pytest):
    name = "doctest"
    suits = "your program's own docstrings or notebook, with `doctest` or `notebook` in place of `file`"
    if_no_tests = "The program must not exit when it is imported."

    def recognises(self, path: str, content: bytes) -> bool:
        return path.endswith((_DOCSTRINGS, _CELLS))

    def discovers(self, path: str, content: bytes) -> bool:
        return False

    def finds(self, path: str, files: Mapping[str, bytes]) -> bool:
        return False

    def subject(self, suite: Suite) -> str:
        """The file is named after the one whose tests it holds."""
        stem = suite.path.removesuffix(_DOCSTRINGS).removesuffix(_CELLS)
        if stem == posixpath.splitext(suite.program)[0]:
            return suite.program
        return stem + (ENDING if suite.path.endswith(_CELLS) else ".py")

    def title(self, suite: Suite) -> str:
        return self.subject(suite)

    def starts_the_program(self, suite: Suite) -> bool:
        return False

    def typed(self, suite: Suite, test: str = "") -> tuple[str, ...]:
        is_in_a_docstring = suite.path.endswith(_DOCSTRINGS) and "[" not in test  # unlike OK's q1[2]
        if is_notebook(subject := self.subject(suite)) or not is_in_a_docstring:
            return "grade", "check"
        return "python", "-m", "doctest", subject

    def explain(self, suite: Suite, event: Event, trial: Trial, who: Words) -> Failure:
        failure = super().explain(suite, event, trial, who)
        if failure.hint == self.usage and is_notebook(self.subject(suite)):
            return replace(failure, hint=reason("notebook.no-input"))
        if event.traceback and event.account and not failure.file:  # none of the student's code was running
            example = event.account.rpartition(">>> ")[2].partition("\n")[0]
            error = event.traceback.split("\n")[1]
            message = reason("suite.example-raises", example=one_line(example), error=one_line(steady(error)))
            return Failure(message, reason("suite.define-what-it-uses"), "crash", event.account, error)
        if event.traceback or not (event.expected or event.actual):
            return failure
        example, expected, actual = (
            steady(each).strip() for each in (event.message, event.expected, event.actual)
        )
        if not (expected and actual) or "\n" in expected + actual:
            message = reason("suite.example-differs", example=one_line(example))
        else:
            values = {"expected": one_line(expected), "actual": one_line(actual)}
            message = reason("suite.example-gives", example=one_line(example), **values)
        return Failure(message, detail=steady(event.account))

    def written_tests(self, suite: Suite) -> tuple[str, ...]:
        return tuple(test.name for test in _read(suite) if test.counts)

    def with_written_terms(self, suite: Suite) -> Suite:
        tests = _read(suite)
        if by_hand := [f"{test.name} ({test.points:g})" for test in tests if test.kind == "by hand"]:
            suite = suite.with_notice(
                f"these and their points are left out, as they have no test to run: {listed(by_hand)}. "
                "Put those that you mark by hand in a rubric."
            )
        return replace(suite, terms={test.name: Terms(test.points, test.name, test.hidden) for test in tests})

    def declares_terms(self, suite: Suite) -> bool:
        return False

    def without(self, suite: Suite, tests: Collection[str]) -> Mapping[str, bytes]:
        return {
            **suite.files,
            suite.path: _written(
                [each for each in _read(suite) if each.name not in tests and each.kind != "by hand"]
            ),
        }


def docstrings_file(
    subject: str, reference: bytes, starter: bytes, questions: Sequence[InnerTest]
) -> tuple[str, bytes]:
    """A starter with examples decides which docstrings count, as the reference may have its own helpers."""
    of_reference = {test.name: test for test in docstring_tests(subject, reference)}
    tests = [of_reference.get(test.name, test) for test in docstring_tests(subject, starter)]
    if not (tests := [*(tests or of_reference.values()), *questions]):
        raise InputError("doctest: no docstring of the reference or the starter has an example (>>>).")
    return posixpath.splitext(subject)[0] + _DOCSTRINGS, _written(tests)


def cells_file(
    subject: str, reference: bytes, starter: bytes, questions: Sequence[InnerTest]
) -> tuple[str, bytes]:
    """A reference that was written in the students' version lacks the hidden tests, and the starter wins."""
    versions = [notebook_tests(subject, each, questions) for each in (reference, starter) if each]
    versions = versions or [notebook_tests(subject, b"", questions)]
    if not (tests := max(versions, key=lambda tests: (sum(test.hidden for test in tests), bool(tests)))):
        raise InputError("notebook: neither the reference nor the starter has tests of nbgrader or Otter.")
    return posixpath.splitext(subject)[0] + _CELLS, _written(tests)


def _written(tests: Sequence[InnerTest]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(_InnerTests(1, tuple(tests))))


def _read(suite: Suite) -> tuple[InnerTest, ...]:
    try:
        return msgspec.json.decode(suite.files[suite.path], type=_InnerTests).tests
    except msgspec.DecodeError as error:
        raise InputError(f"{suite.path} is not as the grader writes it: {error}.") from None
