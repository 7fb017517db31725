"""Which tests a file has. The reference says, so that a student's code cannot make one disappear."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

from grader.api import Case, Failure, Trial
from grader.errors import InputError
from grader.formats.suites.failures import why_not_passed, why_not_run
from grader.formats.suites.report import Event
from grader.formats.suites.suite import Suite

MOST_TESTS = 1000

_WHO = "The reference"


def with_names(
    suites: Sequence[Suite], run_reference: Callable[[Sequence[Case]], list[Trial]]
) -> tuple[Suite, ...]:
    return tuple(suite if suite.names else _listed(suite, *run_reference([suite.case()])) for suite in suites)


def _listed(suite: Suite, reference: Trial) -> Suite:
    """With the tests that the reference passes, in the order they ran. It may skip others, but fail none."""
    report = suite.framework.report(reference.run)
    if report.unloaded or (reference.crash and not report.collected):
        raise _unusable(suite, "", why_not_run(suite, reference, _WHO), report.unloaded)
    if len(report.collected) > MOST_TESTS:
        raise InputError(
            f"{suite.path} has {len(report.collected):,} tests, and the limit is {MOST_TESTS:,}."
        )
    skipped = {name for name, event in report.latest.items() if event.state in ("skipped", "xfailed")}
    in_order = dict.fromkeys([*report.latest, *report.collected])
    names = tuple(name for name in in_order if name in report.collected and name not in skipped)
    doubted = {name: event.replaced or (name,) for name, event in report.latest.items() if event.doubt}
    for name in names:
        if name not in doubted and (failure := why_not_passed(suite, name, reference, _WHO)):
            raise _unusable(suite, f"the reference does not pass {name}. ", failure, report.latest.get(name))
    if not names:
        raise InputError(f"{suite.path}: no test ran with the reference. {suite.framework.if_no_tests}")
    lasting = {name: report.collected[name] for name in names if report.collected[name] != name}
    unguarded = tuple(dict.fromkeys(chain(suite.unguarded, *doubted.values())))
    return replace(suite, names=names, unguarded=unguarded, lasting=lasting)


def _unusable(suite: Suite, cause: str, failure: Failure, event: Event | None) -> InputError:
    framework, advice = suite.framework, ""
    said = f"{event.message}\n{event.traceback}" if event else ""
    if failure.cause == "missing-module" or any(sign in said for sign in framework.signs_of_lacking_files):
        advice = framework.if_files_lack
    if failure.cause in ("cpu-limit", "wall-limit"):
        advice = "The reference has cpu_limit for the whole file. Raise it, or split the file."
    lines = [f"{suite.path}: {cause}{failure.text}", str(failure.detail), advice]
    return InputError("\n".join(filter(None, lines)))
