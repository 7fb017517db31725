"""What one run of a test file showed, in terms that suit any framework."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from grader.toolchains.diagnostics.crashes import Place


@dataclass(frozen=True)
class Terms:
    """What a test declares about itself. It is believed only from a run of the instructor's own program."""

    points: float | None = None
    title: str = ""
    hidden: bool = False
    seconds: float | None = None  # its own timeout, which the driver enforces
    counts: bool = True  # false for one that only takes a measurement


@dataclass(frozen=True)
class Event:
    # A test is "stuck" if it waits for what can never come, and "missing" if the file ended without it.
    state: Literal[
        "unloaded", "collected", "started", "passed", "skipped", "failed", "xfailed", "stuck", "missing",
        "timed-out",
    ]  # fmt: skip
    name: str = ""  # of the test; empty for the file as a whole
    names: tuple[str, ...] = ()  # of the tests that were collected
    lasting: tuple[str, ...] = ()  # for each of those, a name that does not depend on its position
    terms: tuple[Terms, ...] = ()  # for each of those too, if the framework has such a thing
    share: float | None = None  # of its points, if the test itself gave partial credit
    seconds: float = 0  # its own timeout, if it timed out
    message: str = ""  # of a failed assertion; or why the test was skipped
    traceback: str = ""  # of any other error
    expected: str = ""  # this and the next are the two sides of a failed comparison
    actual: str = ""
    places: tuple[Place, ...] = ()  # the calls that led to the failure, the innermost first
    account: str = ""  # more to show
    by_program: bool = False  # the student's code skipped it, and not the test's
    doubt: str = ""  # why a pass cannot be believed; see fakes.py
    replaced: tuple[str, ...] = ()  # the tools that the program replaced, if that is the doubt
    signature: str = ""  # see journal.py


@dataclass(frozen=True)
class SuiteReport:
    has_started: bool  # the framework got as far as the student's code; if not, the trouble is ours
    collected: Mapping[str, str]  # from each test's name to its lasting one
    latest: Mapping[str, Event]  # by test, in the order in which they ran
    unloaded: Event | None = None  # why the file could not be imported, or compiled against the work
    is_forged: bool = False
    terms: Mapping[str, Terms] = field(default_factory=dict)  # by test
    flaw: str = ""  # for the instructor: why a harness's own report is not whole

    @property
    def unfinished(self) -> list[str]:
        """The test during which the run ended, and those after it."""
        finished = {name for name, event in self.latest.items() if event.state != "started"}
        return [name for name in self.collected if name not in finished]
