"""Saying why a test did not pass."""

from dataclasses import replace

from grader.api import Failure, Run, Trial
from grader.errors import MachineError
from grader.formats.pytest_files.events import Event, journal_key, report_of
from grader.formats.pytest_files.fakes import FORGED, faked
from grader.text import one_line
from grader.toolchains.diagnostics.python_errors import explain_traceback
from grader.toolchains.diagnostics.tracebacks import steady

_USAGE = 'The tests import your file. Put what it does as a program under `if __name__ == "__main__":`.'
_LONGEST_MESSAGE = 300


def why_not_passed(name: str, trial: Trial, who: str = "Your program") -> Failure | None:
    """`trial` is the last run that was to try this test."""
    report = report_of(trial.run)
    event = report.latest.get(name)
    if report.is_forged:
        return faked(FORGED)
    if event is None:
        return why_not_run(trial, who)
    if event.state == "passed":
        return faked(event.doubt, *event.replaced[:1]) if event.doubt else None
    if event.state == "skipped":
        return _skipped(event, who)
    if event.state == "started":
        hint = "Return a value or raise an exception, instead of exiting."
        return trial.crash or Failure(f"{who} ended Python in the middle of this test.", hint, "crash")
    if event.traceback:
        return _error(event, trial, who)
    message = one_line(steady(event.message), _LONGEST_MESSAGE) or "An assertion does not hold."
    return Failure(f"The test failed: {message}", detail=steady(event.account))


def why_not_run(trial: Trial, who: str) -> Failure:
    report = report_of(trial.run)
    if trial.crash and trial.crash.cause == "out-of-time":
        return trial.crash
    if trial.crash and not journal_key(trial.run):
        said = "" if trial.case.hidden else f"\n{trial.crash.detail}".rstrip()
        raise MachineError(f"pytest did not start in the sandbox ({trial.crash.cause}).{said}")
    if report.unloaded:
        failure = _error(report.unloaded, trial, who)
        return replace(failure, message=f"No test could run. {failure.text}")
    if report.collected:
        review = "A test was not found with this program. Its name may depend on the code under test."
        return Failure("This test did not report a result.", cause="no-output", review=review)
    if trial.run.limit and trial.crash:
        return replace(trial.crash, message=f"No test could run. {trial.crash.text}")
    return Failure(f"No test could run. {who} ended or skipped them as it was imported.", _USAGE, "crash")


def _skipped(event: Event, who: str) -> Failure:
    reason = f" Its reason: {one_line(steady(event.message), _LONGEST_MESSAGE)}" if event.message else ""
    if event.by_program:
        hint = "Take the skip or xfail out of your program. Only a pass earns points."
        return Failure(f"{who} called this test off, which earns nothing.{reason}", hint)
    hint = "The test runs to its end with a right program. See in the test what makes it give up."
    return Failure(f"The test gave up on {who.lower()}, which earns nothing.{reason}", hint)


def _error(event: Event, trial: Trial, who: str) -> Failure:
    printed = Run(stderr=event.traceback.encode())
    failure = explain_traceback(printed, who, _USAGE)
    if failure is None:
        return Failure(f"{who} crashed.", cause="crash", detail=steady(event.traceback))
    if _is_in_a_test(failure, trial):
        failure = explain_traceback(printed, "The test", _USAGE) or failure
        failure = replace(failure, hint="Check that your code defines and returns what that line uses.")
    return replace(failure, detail="\n\n".join(filter(None, [str(failure.detail), steady(event.account)])))


def _is_in_a_test(failure: Failure, trial: Trial) -> bool:
    given = trial.case.driver.files if trial.case.driver else ()
    return any(f"/{failure.file}".endswith(f"/{path}") for path in given)
