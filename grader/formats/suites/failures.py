"""Saying why a test did not pass."""

from dataclasses import replace

from grader.api import Failure, Run, Trial, Words, reason
from grader.errors import MachineError
from grader.formats.suites.fakes import FORGED, faked
from grader.formats.suites.journal import without_key
from grader.formats.suites.report import Event
from grader.formats.suites.suite import Suite
from grader.text import one_line
from grader.toolchains.diagnostics.tracebacks import steady

_LONGEST_MESSAGE = 300


def why_not_passed(suite: Suite, test: str, trial: Trial, who: Words) -> Failure | None:
    """`trial` is the last run that was to try this test."""
    framework = suite.framework
    report = framework.report(trial.run)
    event = report.latest.get(test)
    if report.is_forged:
        return faked(FORGED)
    if event is None and test in report.collected:  # the run ended in its set-up
        event = Event("started")
    if event is None or event.state == "missing":
        return why_not_run(suite, trial, who)
    if event.doubt and test not in suite.unguarded:
        return faked(event.doubt, *event.replaced[:1])
    if event.state == "passed":
        return None if event.share is None or event.share >= 1 else _partly_right(event, event.share)
    if event.state == "timed-out":
        return Failure(reason("suite.timed-out", count=event.seconds), cause="cpu-limit", variety="own")
    if event.state == "skipped":
        return _skipped(event)
    if event.state == "stuck":
        return Failure(reason("suite.stuck"), cause="no-output")
    if event.state == "started":
        return _crash_of(trial) or Failure(
            reason("suite.exited", who=who, runtime=framework.runtime), cause="crash"
        )
    return replace(framework.explain(suite, event, trial, who), share=event.share or 0)


def why_not_run(suite: Suite, trial: Trial, who: Words) -> Failure:
    framework, crash = suite.framework, _crash_of(trial)
    report = framework.report(trial.run)
    if crash and crash.cause == "out-of-time":
        return crash
    if crash and trial.run == Run():  # nothing ran, since the tests do not build with this work
        return _before_any_test(crash)
    if crash and not report.has_started:
        problem = f"{framework.name} did not start in the sandbox ({crash.cause}). {framework.if_not_started}"
        raise MachineError(f"{problem.rstrip()}\n{'' if suite.hidden else crash.detail}".rstrip())
    if report.unloaded:
        return _before_any_test(framework.explain(suite, report.unloaded, trial, who))
    if report.flaw:
        return framework.explain(suite, Event("missing"), trial, who)
    if report.collected:
        return Failure(reason("suite.no-result"), cause="no-output", review=reason("suite.test-not-found"))
    if crash and (trial.run.limit or trial.run.exit_code < 0):
        return _before_any_test(crash)
    return _before_any_test(Failure(reason("suite.exited-on-import", who=who), framework.usage, "crash"))


def failed_assertion(event: Event) -> Failure:
    message = _said(event) or reason("suite.bare-assertion")
    return Failure(reason("suite.failed", message=message), detail=steady(event.account))


def _crash_of(trial: Trial) -> Failure | None:
    """Its detail may be the last that the run printed, which may be the driver's."""
    crash = trial.crash
    return (
        replace(crash, detail=without_key(crash.detail)) if crash and isinstance(crash.detail, str) else crash
    )


def _partly_right(event: Event, share: float) -> Failure:
    percent = min(max(round(100 * share), 1), 99)
    message = reason("suite.partial-credit", percent=percent) if share > 0 else reason("suite.no-credit")
    return Failure(message, detail=steady(event.account), share=share)


def _before_any_test(failure: Failure) -> Failure:
    return replace(failure, message=reason("suite.none-ran", why=failure.words))


def _skipped(event: Event) -> Failure:
    why = reason("suite.its-reason", message=_said(event)) if event.message else ""
    return Failure(
        reason("suite.called-off", why=why) if event.by_program else reason("suite.gave-up", why=why)
    )


def _said(event: Event) -> str:
    return one_line(steady(event.message), _LONGEST_MESSAGE)
