"""Which tests a file has. The reference says, so that a student's code cannot make one disappear."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

from grader.api import Case, Failure, Trial
from grader.errors import InputError
from grader.formats.pytest_files.events import report_of
from grader.formats.pytest_files.failures import why_not_passed, why_not_run
from grader.formats.pytest_files.files import PytestFile

MOST_TESTS = 1000

_WHO = "The reference"


def with_names(
    files: Sequence[PytestFile], run_reference: Callable[[Sequence[Case]], list[Trial]]
) -> tuple[PytestFile, ...]:
    return tuple(file if file.names else _listed(file, *run_reference([file.case()])) for file in files)


def _listed(file: PytestFile, reference: Trial) -> PytestFile:
    """With the tests that the reference passes. It may skip others, but fail none."""
    report = report_of(reference.run)
    if report.unloaded or (reference.crash and not report.collected):
        raise _unusable(file, "", why_not_run(reference, _WHO))
    if len(report.collected) > MOST_TESTS:
        raise InputError(f"{file.path} has {len(report.collected):,} tests, and the limit is {MOST_TESTS:,}.")
    skipped = {name for name, event in report.latest.items() if event.state in ("skipped", "xfailed")}
    names = tuple(name for name in report.collected if name not in skipped)
    doubted = {name: event.replaced or (name,) for name, event in report.latest.items() if event.doubt}
    for name in names:
        if name not in doubted and (failure := why_not_passed(name, reference, _WHO)):
            raise _unusable(file, f"the reference does not pass {name}. ", failure)
    if not names:
        raise InputError(
            f"{file.path}: no test ran with the reference. The name of a test must begin with test, and "
            "neither file may exit when it is imported."
        )
    lasting = {name: report.collected[name] for name in names if report.collected[name] != name}
    unguarded = tuple(dict.fromkeys(chain(file.unguarded, *doubted.values())))
    return replace(file, names=names, unguarded=unguarded, lasting=lasting)


def _unusable(file: PytestFile, cause: str, failure: Failure) -> InputError:
    advice = ""
    if (
        failure.cause == "missing-module"
        or "FileNotFoundError" in str(failure.detail)
        or "fixture" in failure.text
    ):
        advice = "List what the tests need under `files`, such as a conftest.py, or under `packages`."
    if failure.cause in ("cpu-limit", "wall-limit"):
        advice = "The reference has cpu_limit for the whole file. Raise it, or split the file."
    return InputError(
        "\n".join(filter(None, [f"{file.path}: {cause}{failure.text}", str(failure.detail), advice]))
    )
