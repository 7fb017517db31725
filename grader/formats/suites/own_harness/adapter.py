"""Starting an instructor's own harness, and explaining what it reports.

The grader cannot ask it for single tests, so a hang or a crash costs every test that was yet to be reported.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from grader.api import Failure, Run, Trial, Words, reason
from grader.formats.suites.own_harness.junit_xml import read_junit_xml
from grader.formats.suites.own_harness.tap import read_tap
from grader.formats.suites.report import Event, SuiteReport, Terms
from grader.formats.suites.suite import Framework, Suite
from grader.model.run import Command
from grader.text import one_line
from grader.text.long_text import shortened
from grader.toolchains.diagnostics.tracebacks import steady

TAP = "tap"

_LAST_LINES = 12
_OF_THIS_RUN = re.compile(r"(?m)(?:file://)?/[\w./-]*/work/repository/|^ *duration_ms: .*\n")


@dataclass(frozen=True)
class OwnHarness(Framework):
    argv: tuple[str, ...]
    written_to: str  # TAP, or the path of a JUnit XML file

    name, language, runtime, usage, suits = "The harness", "", "", "", ""
    if_no_tests = "It must report at least one test that is not skipped."
    if_files_lack = "List what the command needs under `files`."
    signs_of_lacking_files = ("No such file", "not found")

    def recognises(self, path: str, content: bytes) -> bool:
        return False

    def command(self, suite: Suite, tests: tuple[str, ...], program: str, folder: str) -> Command:
        argv = tuple(word.replace("{program}", program) for word in self.argv)
        return Command(argv, python=False, files=suite.files)

    def typed(self, suite: Suite, test: str = "") -> tuple[str, ...]:
        return self.command(suite, (), suite.program, "").argv

    @property
    def report_file(self) -> str:
        return super().report_file if self.written_to == TAP else self.written_to

    def report(self, run: Run) -> SuiteReport:
        if self.written_to == TAP:
            return _report(TAP, run.stdout)
        return _report(self.written_to, run.files.get(self.written_to))

    def explain(self, suite: Suite, event: Event, trial: Trial, who: Words) -> Failure:
        if event.state == "failed":
            said = one_line(_steady(event.message))
            message = reason("suite.failed", message=said) if said else reason("harness.failed")
            unexplained = "" if said else _last_lines(trial.run.stderr)
            return Failure(message, detail=shortened(_steady(event.account)) or unexplained)
        crash, run = trial.crash, trial.run
        if crash and (run.limit or run.exit_code < 0 or crash.needs_review):
            return replace(crash, message=reason("harness.stopped", why=crash.words))
        detail = _last_lines(run.stderr.strip() or run.stdout)
        return Failure(reason("harness.ended-early"), cause="crash", detail=detail)


def _last_lines(printed: bytes) -> str:
    lines = printed.decode(errors="replace").splitlines()[-_LAST_LINES:]
    return "\n".join(one_line(_steady(line)) for line in lines)


def _steady(text: str) -> str:
    """Also without the sandbox's own folder and a test's time, so that the same work reads the same."""
    return steady(_OF_THIS_RUN.sub("", text))


@lru_cache(maxsize=8)  # each test's check asks
def _report(written_to: str, content: bytes | None) -> SuiteReport:
    if written_to == TAP:
        outcomes, title = read_tap((content or b"").decode(errors="replace")), "the output is not whole TAP"
    else:
        outcomes, title = read_junit_xml(content), f"{written_to} is not a JUnit report"
    return SuiteReport(
        has_started=True,
        collected={event.name: event.name for event in outcomes.events},
        latest={event.name: event for event in outcomes.events},
        terms={event.name: Terms(title=event.name) for event in outcomes.events},
        is_forged=outcomes.has_two_authors,
        flaw=outcomes.flaw and f"{title}: {outcomes.flaw}.",
    )
