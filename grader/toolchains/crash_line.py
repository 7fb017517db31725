"""Finding the line of a crash that shows only as a signal, by running a checked build on the same input.

This changes the message, never the mark.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

from grader.model.case import Case
from grader.model.checks import Failure
from grader.model.run import Isolation, Limits, Request
from grader.model.tree import Tree
from grader.reasons import reason
from grader.sandbox.kept import KeptRuns
from grader.toolchains.age import with_version
from grader.toolchains.builds import build
from grader.toolchains.language import Language
from grader.toolchains.sandboxes import Sandboxes

_MOST_RUNS = 20


def located(
    language: Language,
    failures: Mapping[str, Failure],
    limits: Callable[[Case], Limits],
    isolation: Isolation,
    kept: KeptRuns | None = None,
) -> dict[str, Failure]:
    """A better failure, with its line, for each of `failures` that the checked build explains."""
    cases = {key: case for key, failure in failures.items() if (case := _case_to_try(failure))}
    builds: dict[str | None, Tree | Failure] = {}  # by test file, and None for the usual one
    found = {}
    for key, case in list(cases.items())[:_MOST_RUNS]:
        builder = language.for_case(case)
        if (checked := (builder or language).for_purpose("checked")) is None:
            continue
        checked, name = with_version(checked, isolation), case.name if builder else None
        if name not in builds:
            builds[name] = build(checked, isolation, kept)
        if isinstance(built := builds[name], Failure):
            continue
        with Sandboxes(checked, built, isolation, kept) as sandboxes:
            run = sandboxes.run(Request(checked.command(checked.program.adapt(case)), limits(case)))
        if run.limit:
            break  # the checks make it too slow or too large
        better = checked.explain(run, reason("common.your-program"), "") if run.exit_code else None
        if better and better.line:
            found[key] = replace(better, variety=failures[key].variety, trial=failures[key].trial)
    return found


def _case_to_try(failure: Failure) -> Case | None:
    trial = failure.trial
    if trial is None or trial.crash is None or trial.case.hidden or trial.run.limit:
        return None
    is_a_bare_signal = trial.run.exit_code < 0 and failure.kind == trial.crash.kind and not failure.line
    if not is_a_bare_signal:
        return None
    # A test is blamed for a crash only if it came first. A later one's fault must not be taken for its own.
    harness = trial.case.harness
    return replace(trial.case, harness=harness and harness.only(harness.tests[:1]))
