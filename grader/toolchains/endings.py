"""Saying why a run did not end as it should."""

import re
import signal
from itertools import dropwhile

from grader.model.case import ANY_FAILURE, Case
from grader.model.checks import Failure
from grader.model.run import Limit, Limits, Run
from grader.reasons import Reason, Words, joined, reason
from grader.text import one_line
from grader.toolchains.diagnostics.crashes import RUN_IT, crash, error_lines
from grader.toolchains.diagnostics.refusals import refusal
from grader.toolchains.diagnostics.tracebacks import steady
from grader.toolchains.language import Language

_YOUR_PROGRAM = reason("common.your-program")
_LINES_SHOWN = 8
_SIGNAL_HINTS = {
    "SIGSEGV": reason("ending.sigsegv"),
    "SIGFPE": reason("ending.sigfpe"),
}
_VAGUE_SIGNALS = ("SIGSEGV", "SIGILL", "SIGTRAP", "SIGBUS", "SIGABRT")
# What Python's `faulthandler` prints, which pytest turns on. Most of the calls in it are pytest's own.
_DUMP_BEGINS = "Fatal Python error"
_DUMPED_CALL = re.compile(r'^  File "(?P<file>.+)", line (?P<line>\d{1,9}) in ')


def bad_ending(
    language: Language, case: Case, run: Run, limits: Limits, usage: Words = "", who: Words = _YOUR_PROGRAM
) -> Failure | None:
    """None for a run that ended with the case's status. `usage` says where a program gets its input."""
    failure = _ending(language, case, run, limits, usage, who)
    return failure and (refusal(language.tree, run, limits, who, failure) or failure)


def _ending(
    language: Language, case: Case, run: Run, limits: Limits, usage: Words, who: Words
) -> Failure | None:
    if run.limit:
        return over_limit(run.limit, limits, who)
    # An uncaught exception also gives status 1, but is never the way to it that was meant.
    if run.exit_code and (error := language.explain(run, who, usage or _usual_usage(language, case))):
        return error
    if run.exit_code == case.status or (case.status == ANY_FAILURE and run.exit_code > 0):
        return None
    if run.exit_code < 0:
        return _signalled(language, run, who)
    if case.status == ANY_FAILURE:
        return Failure(reason("ending.should-fail", who=who, status=run.exit_code), cause="wrong-status")
    if case.status:
        message = reason("ending.wrong-status", who=who, status=run.exit_code, right=case.status)
        return Failure(message, cause="wrong-status")
    message = reason("ending.failure-status", who=who, status=run.exit_code)
    return Failure(message, cause="crash", detail=_last_words(run), variety=f"status {run.exit_code}")


def _usual_usage(language: Language, case: Case) -> Reason:
    if case.stdin:
        return reason("ending.read-the-input")
    return reason("ending.use-sys-argv" if language.program.toolchain.is_script else "ending.use-arguments")


def _signalled(language: Language, run: Run, who: Words) -> Failure:
    name = next((each.name for each in signal.Signals if each == -run.exit_code), str(-run.exit_code))
    hint = joined(_SIGNAL_HINTS.get(name, RUN_IT), language.signal_hint if name in _VAGUE_SIGNALS else "")
    message = reason("ending.signal", who=who, name=name)
    if dump := list(dropwhile(lambda line: _DUMP_BEGINS not in line, error_lines(run))):
        said = dump[0][dump[0].index(_DUMP_BEGINS) :]
        return crash(message, name, [said], language.sources.places(_DUMPED_CALL, dump), hint=hint)
    return Failure(message, hint, "crash", _last_words(run), name)


def _last_words(run: Run) -> str:
    text = steady(run.stderr.decode(errors="replace").strip() or run.text.strip())
    return "\n".join(map(one_line, text.splitlines()[-_LINES_SHOWN:]))


def over_limit(limit: Limit, limits: Limits, who: Words) -> Failure:
    message = {
        "cpu-limit": reason("ending.cpu-limit", who=who, count=limits.cpu_seconds),
        "wall-limit": reason("ending.wall-limit", who=who, count=limits.wall_seconds),
        "memory-limit": reason("ending.memory-limit", who=who, megabytes=limits.memory_mb),
        "process-limit": reason("ending.process-limit", who=who, count=limits.processes),
        "disk-limit": reason("ending.disk-limit", who=who, megabytes=limits.disk_mb),
        "output-limit": reason("ending.output-limit", who=who, megabytes=limits.output_mb),
    }[limit]
    return Failure(message, reason(f"ending.{limit}-hint"), limit)
