"""Saying why a run did not end as it should."""

import signal

from grader.model.case import ANY_FAILURE, Case
from grader.model.checks import Failure
from grader.model.run import Limit, Limits, Run
from grader.reasons import Words
from grader.text import one_line
from grader.toolchains.diagnostics.refusals import refusal
from grader.toolchains.diagnostics.tracebacks import RUN_IT, steady
from grader.toolchains.language import Language

_LINES_SHOWN = 8
_SIGNAL_HINTS = {
    "SIGSEGV": "SIGSEGV usually means endless recursion, or memory used out of bounds.",
    "SIGFPE": "SIGFPE usually means that a whole number was divided by zero.",
}
_ANY_CAUSE = ("SIGSEGV", "SIGILL", "SIGTRAP", "SIGBUS", "SIGABRT")


def bad_ending(
    language: Language, case: Case, run: Run, limits: Limits, usage: Words = "", who: Words = "Your program"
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
        return _signalled(run, who, language.signal_hint)
    if case.status:
        right = "another" if case.status == ANY_FAILURE else case.status
        message = f"{who} exited with status {run.exit_code}, but here it should be {right}."
        return Failure(message, "See what the assignment says about input like this.", "wrong-status")
    message = f"{who} exited with status {run.exit_code}, which means failure. Success is 0."
    hint = "This input is valid, so end with status 0. Look at what main returns, and at each call of exit."
    return Failure(message, hint, "crash", _last_words(run), f"status {run.exit_code}")


def _usual_usage(language: Language, case: Case) -> str:
    if case.stdin:
        return "Read only the input that the assignment describes."
    means = ", with sys.argv," if language.program.toolchain.is_script else ","
    return f"Take the values from the command line{means} instead of asking for them."


def _signalled(run: Run, who: Words, further_hint: str) -> Failure:
    name = next((each.name for each in signal.Signals if each == -run.exit_code), str(-run.exit_code))
    hint = f"{_SIGNAL_HINTS.get(name, RUN_IT)} {further_hint if name in _ANY_CAUSE else ''}".strip()
    return Failure(f"{who} was ended by the signal {name}.", hint, "crash", _last_words(run), name)


def _last_words(run: Run) -> str:
    text = steady(run.stderr.decode(errors="replace").strip() or run.text.strip())
    return "\n".join(map(one_line, text.splitlines()[-_LINES_SHOWN:]))


def _seconds(count: float) -> str:
    return "1 second" if f"{count:g}" == "1" else f"{count:g} seconds"


def over_limit(limit: Limit, limits: Limits, who: Words) -> Failure:
    message, hint = {
        "cpu-limit": (
            f"was still computing after {_seconds(limits.cpu_seconds)}",
            "Look for a loop whose condition never becomes false.",
        ),
        "wall-limit": (
            f"was still waiting after {_seconds(limits.wall_seconds)}",
            "Remove calls that sleep, or that wait for a window, a key or another process.",
        ),
        "memory-limit": (
            f"used more than {limits.memory_mb} MB of memory",
            "Look for a list or a string that keeps growing, or recursion that never ends.",
        ),
        "process-limit": (
            f"started too many processes or threads (the limit is {limits.processes} at once)",
            "One process is enough for this assignment.",
        ),
        "disk-limit": (
            f"wrote more than {limits.disk_mb} MB to files",
            "Look for a loop that writes and never ends.",
        ),
        "output-limit": (
            f"printed more than {limits.output_mb} MB",
            "Look for a loop that prints and never ends. Ordinary debugging output is fine.",
        ),
    }[limit]
    return Failure(f"{who} {message}, and was stopped.", hint, limit)
