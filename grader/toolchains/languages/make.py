"""A project that `make` builds and `make run` starts."""

import posixpath
import re
import signal
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from grader.model.assignment import Program
from grader.model.case import Case
from grader.model.checks import Failure
from grader.model.run import Command, Run
from grader.model.tree import Tree
from grader.reasons import Words, reason
from grader.text import one_line
from grader.toolchains.diagnostics import crashes
from grader.toolchains.diagnostics.build_log import COMPILER
from grader.toolchains.diagnostics.tracebacks import NEVER_STARTED
from grader.toolchains.dialects import C_DIALECTS, CPP_DIALECTS
from grader.toolchains.language import C_SOURCES, Language, RunTool
from grader.toolchains.languages import void_main

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")

_SIGNALS = {
    "Segmentation fault": signal.SIGSEGV,
    "Aborted": signal.SIGABRT,
    "Floating point exception": signal.SIGFPE,
    "Illegal instruction": signal.SIGILL,
}
_COMPILED = (*C_SOURCES, ".java", ".rs")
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
_RULE = re.compile(rb"^([^\s.#:=][^#:=\n]*+):(?![:=])([^#\n]*)", re.MULTILINE)
_OTHER_GOAL = re.compile(rb"^(?:\.DEFAULT_GOAL|include|ifn?(?:eq|def))\b", re.MULTILINE)
_COMPILER = re.compile(rb"(?<![\w.+/])(?:g\+\+|gcc|clang\+\+|clang)(?![\w+.-])")
_OWN_PROGRAM = re.compile(r"\A[\w.-]+/\S+(?=.*\s*\Z)")  # a recipe of one line, such as ./app


class Make(Language):
    signal_hint = crashes.MAYBE_NO_RETURN

    @property
    def has_usual_build(self) -> bool:
        return False

    def other_builds(self) -> Iterable[Language]:
        endings = {posixpath.splitext(path)[1] for path in self.sources.ending_in(C_SOURCES)}
        dialects = C_DIALECTS * (".c" in endings) + CPP_DIALECTS * bool(endings - {".c"})
        return [replace(self, dialect=each) for each in dialects]

    def mended(self) -> Language | None:
        tree = void_main.with_status_zero(self.sources)
        return replace(self, tree=tree) if tree else None

    def tools(self) -> list[str]:
        # A Makefile that names several compilers may be choosing among them.
        names = set(_COMPILER.findall(re.sub(rb"#.*", b"", self._makefile)))
        return super().tools() + ([names.pop().decode()] if len(names) == 1 else [])

    def build_command(self) -> tuple[str, ...]:
        if self._has_own_commands:
            return super().build_command()
        return "make", "--assume-old=run"  # `all: app run` must not start a program that has no input

    def made_nothing(self, run_tool: RunTool, require: Callable[[list[str]], None]) -> Failure | None:
        """Making no file is right if `make run` compiles, or starts a script."""
        recipe = run_tool((*self.run_command(), "--dry-run")).text
        if compilers := list(filter(COMPILER.fullmatch, re.split(r"[\s;&|/]+", recipe))):
            require(compilers[:1])
            return None
        started = _OWN_PROGRAM.search(recipe)
        path = started and posixpath.normpath(posixpath.join(self.program.folder, started[0]))
        if not path or self.tree.read(path) is not None:
            return None
        return Failure(reason("build.nothing-built"), cause="nothing-built")

    def run_command(self) -> tuple[str, ...]:
        return super().run_command() or ("make", "run")

    def command(self, case: Case) -> Command:
        command = super().command(case)
        return replace(command, argv=(*command.argv, *self._already_built))

    def unwrap(self, run: Run) -> Run:
        """make exits with 2 for any failure, and with 0 for one that it ignores."""
        if self._has_own_commands:
            return run  # the instructor's cases expect make's own status
        reports = [report["what"] for report in _MAKES_REPORT.finditer(run.stderr)]
        statuses = [int(status[1]) for status in map(_STATUS.match, reports) if status]
        exit_code = statuses[-1] if statuses else run.exit_code
        if death := _DEATH.search(run.stderr):
            exit_code = -_SIGNALS[death[1].decode()]
        elif exit_code - _SIGNALLED in _SIGNALS.values():
            exit_code = _SIGNALLED - exit_code
        return replace(run, exit_code=exit_code, stderr=_MAKES_REPORT.sub(b"", run.stderr))

    def explain(self, run: Run, who: Words, usage: Words) -> Failure | None:
        return (None if self._has_own_commands else _not_started(run)) or super().explain(run, who, usage)

    @property
    def _has_own_commands(self) -> bool:
        return bool(self.program.toolchain.run)

    @property
    def _makefile(self) -> bytes:
        is_makefile = self.program.name in MAKEFILES and not self._has_own_commands
        return self.tree.files[self.program.path] if is_makefile else b""

    @cached_property
    def _already_built(self) -> tuple[str, ...]:
        """Flags that stop `run: all` from compiling again, which would count against each run's limits."""
        rules = [(target.rstrip(), words) for target, words in _RULE.findall(self._makefile)]
        if not rules or _OTHER_GOAL.search(self._makefile):
            return ()
        goal = rules[0][0]  # which `make` has just built
        needs = [word for target, words in rules if target == b"run" for word in words.split()]
        return (f"--assume-old={goal.decode()}",) if needs == [goal] and goal.isalnum() else ()


def with_sources_renewed(argv: tuple[str, ...], program: Program, tree: Tree) -> tuple[str, ...]:
    """All files are of one age in the sandbox, so make would take any file with a target's name as built."""
    if argv[0] != "make":
        return argv
    inside = f"{program.folder}/".lstrip("/")
    sources = (path for path in tree.files if path.startswith(inside) and path.endswith(_COMPILED))
    return (*argv, *(f"--assume-new={path.removeprefix(inside)}" for path in sources))


def _not_started(run: Run) -> Failure | None:
    if _NO_RUN_TARGET.search(run.stderr):
        message = reason("build.no-run-target")
        return Failure(message, cause="no-run-target", variety=NEVER_STARTED, needs_review=True)
    if run.exit_code == _NOT_FOUND and (missing := _NOT_THERE.findall(run.stderr)):
        message = reason("build.run-starts-nothing", program=one_line(missing[-1].decode(errors="replace")))
        detail = "\n".join(map(one_line, run.stderr.decode(errors="replace").splitlines()[:_LINES_SHOWN]))
        return Failure(message, cause="crash", detail=detail, variety=NEVER_STARTED)
    return None
