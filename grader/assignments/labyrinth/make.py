"""Starting a program through `make run`, and seeing past make to how the program ended."""

import re
import signal
from dataclasses import replace

from grader.assignments.crashes import NEVER_STARTED
from grader.assignments.interface import Failure
from grader.sandbox.facts import Run
from grader.text import one_line

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
MAKE = ("make", "--assume-old=run")  # `all: app run` must not start a game that has no input
MAKE_RUN = ("make", "run")

_SIGNALS = {
    "Segmentation fault": signal.SIGSEGV,
    "Aborted": signal.SIGABRT,
    "Floating point exception": signal.SIGFPE,
    "Illegal instruction": signal.SIGILL,
}
_NOT_FOUND = 127
_SIGNALLED = 128  # plus the signal, as a shell reports it
_LINES_SHOWN = 12
_MAKES_REPORT = re.compile(rb"^make(?:\[\d+\])?: (?:\*\*\* )?\[.*\] (?P<what>.*)\n?", re.MULTILINE)
_STATUS = re.compile(rb"Error (\d{1,3})")
_DEATH = re.compile(
    rf"^(?:make.*\] |.*: line \d+: +\d+ )?({'|'.join(_SIGNALS)})(?: \(\w+(?: \w+)?\))*(?:  .*)?$".encode(),
    re.MULTILINE,
)
_NO_RUN_TARGET = re.compile(rb"No rule to make target .run'\.")
_NOT_THERE = re.compile(
    rb"^(?:make|\S*sh): (?:\d+: )?(\S+): (?:No such file or directory|not found)$", re.MULTILINE
)
_RULE = re.compile(rb"^([^\s.#:=][^#:=\n]*?) *:(?![:=])([^#\n]*)", re.MULTILINE)
_OTHER_GOAL = re.compile(rb"^(?:\.DEFAULT_GOAL|include|ifn?(?:eq|def))\b", re.MULTILINE)
_COMPILER = re.compile(rb"(?<![\w.+/])(?:g\+\+|gcc|clang\+\+|clang)(?![\w+.-])")


def compiler_named(makefile: bytes) -> list[str]:
    """Nothing if it names several, since it may be choosing among them."""
    names = set(_COMPILER.findall(re.sub(rb"#.*", b"", makefile)))
    return [names.pop().decode()] if len(names) == 1 else []


def run_options(makefile: bytes) -> tuple[str, ...]:
    """With `run: all`, every game would pay for another compile, out of its own limits."""
    rules = _RULE.findall(makefile)
    if not rules or _OTHER_GOAL.search(makefile):
        return ()
    goal = rules[0][0]  # which `make` has just built
    needs = [word for target, words in rules if target == b"run" for word in words.split()]
    is_built = needs == [goal] and goal.isalnum()
    return (f"--assume-old={goal.decode()}",) if is_built else ()


def unwrap(run: Run, *, has_results: bool) -> Run:
    """With the program's own status: make gives 2 for any failure, and 0 for one that it ignores."""
    reports = [report["what"] for report in _MAKES_REPORT.finditer(run.stderr)]
    statuses = [int(status[1]) for status in map(_STATUS.match, reports) if status]
    exit_code = run.exit_code
    if death := _DEATH.search(run.stderr):
        exit_code = -_SIGNALS[death[1].decode()]
    elif statuses and (exit_code or not has_results):  # an ignored error may be that of a harmless `-rm`
        exit_code = statuses[-1]
        if exit_code - _SIGNALLED in _SIGNALS.values():
            exit_code = _SIGNALLED - exit_code
    return replace(run, exit_code=exit_code, stderr=_MAKES_REPORT.sub(b"", run.stderr))


def not_started(run: Run) -> Failure | None:
    """For an unwrapped run that failed."""
    if _NO_RUN_TARGET.search(run.stderr):
        return Failure(
            "Your Makefile has no `run` target, so your program could not be started.",
            "Add one whose recipe starts the program, and try it with `make && make run`.",
            "no-run-target",
            variety=NEVER_STARTED,
            needs_review=True,
        )
    if run.exit_code == _NOT_FOUND and (missing := _NOT_THERE.findall(run.stderr)):
        return Failure(
            f"`make run` starts {one_line(missing[-1].decode(errors='replace'))}, which is not there.",
            "`make` must build the very file that `make run` starts. Committed programs are not used.",
            "crash",
            "\n".join(map(one_line, run.stderr.decode(errors="replace").splitlines()[:_LINES_SHOWN])),
            NEVER_STARTED,
        )
    return None
