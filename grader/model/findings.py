"""What the judge saw in one submission: verdicts, reasons and evidence. There are no points here."""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from msgspec import Struct, structs

from grader.model.points import Points
from grader.model.run import Limit
from grader.reasons import Words

# How much of a check was earned, from 0 to 1. An excused check earns what the others do on average.
Share = Points | Literal["unjudged", "excused"]

NO_PROGRAM, NOT_GRADED_YET = "no-program", "not-graded-yet"  # causes of an obstacle

_PRIVATE_USE = 0xE000  # characters that mean nothing in Unicode


@dataclass(frozen=True, slots=True)
class Figure:
    """One picture, drawn by the assignment for a page and for a terminal."""

    caption: Words
    svg: str
    text: str
    labels: tuple[Words, ...] = ()  # words within the picture, each in the place of its `slot`

    @staticmethod
    def slot(number: int) -> str:
        """Stands for a label until the reader's language is known."""
        return chr(_PRIVATE_USE + number)


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A short part of one input or output."""

    name: str  # a file's, or "-" for standard input or output
    text: str | None  # None for a file that was not written
    expected: str | None = None  # the same lines of the right output
    first_line: int = 1
    goes_on: bool = False
    heading: str = ""  # what `expected` is, if it is not to be compared line by line


@dataclass(frozen=True, slots=True)
class RunExcerpt:
    """One run, for staff. Only a roster run makes these."""

    case: str
    command: str
    inputs: tuple[Excerpt, ...]
    outputs: tuple[Excerpt, ...]
    errors: str
    ending: str
    hidden: bool = False
    account: str = ""  # of a hidden case: what the check found, which the student is not told


class Evidence(Struct, frozen=True, omit_defaults=True, gc=False):
    """What lets a person see a failure for themselves."""

    detail: Words = ""  # fixed-width text: a traceback, an input, the lines that differ
    command: str | None = None  # the smallest command that shows the failure
    input: str = ""  # that of `command`, whole and without the program's name
    file: str | None = None  # from the repository's root
    line: Any = None  # as an instructor's check gave it
    figure: Figure | None = None


class Finding(Struct, frozen=True, omit_defaults=True, gc=False):
    """One check's verdict on one submission. Defaults are not stored, so they are part of the format."""

    check: str
    title: Words
    verdict: Literal["pass", "fail", "skip"]  # a failure that waits for a person is a skip with a cause
    share: Share
    key: str = ""  # stays the same when the check's id depends on its position, and that changes
    is_basic: bool = False  # a program that solves nothing may pass it
    cause: str | None = None
    reason: Words = ""
    hint: Words | None = ""  # in place of the reason's own
    evidence: Evidence = Evidence()
    is_hidden: bool = False  # it failed on a hidden case, so the three above are for staff alone
    same_as: str | None = None  # an earlier check that failed from the same fault
    run: RunExcerpt | None = None  # the one that shows the failure, or that a person is to judge
    cost: Points = 0  # taken from what the other checks earn

    @property
    def lasting_name(self) -> str:
        return self.key or self.check


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Why nothing could be judged. Only "no-submission" gives a mark, which is 0."""

    status: str  # or "unreachable", "needs-review" or "grader-error"
    cause: str | None
    reason: Words


@dataclass(frozen=True, slots=True)
class Findings:
    checks: tuple[Finding, ...] = ()
    obstacle: Obstacle | None = None
    review: tuple[Words, ...] = ()  # for staff: why a person should look
    remarks: tuple[Words, ...] = ()  # for the student
    doubts: tuple[Words, ...] = ()  # for both, but only if points were lost
    program: str | None = None
    is_misplaced: bool = False
    reference: str | None = None  # how near the output is to the reference's
    cases_run: int = 0
    figure: Figure | None = None  # of the first case's output
    run: RunExcerpt | None = None  # of the first case, if no check has one

    @classmethod
    def stopped_by(cls, status: str, cause: str, reason: Words) -> "Findings":
        return cls(obstacle=Obstacle(status, cause, reason))

    def without_hidden_cases(self) -> "Findings":
        """Their inputs and answers are stored only in the cache, so that the records can be passed around."""

        def bare(finding: Finding) -> Finding:
            if finding.run and finding.run.hidden:
                finding = structs.replace(finding, run=RunExcerpt("", "", (), (), "", "", hidden=True))
            if finding.is_hidden:
                finding = structs.replace(finding, reason="", hint="", evidence=Evidence())
            return finding

        return replace(self, checks=tuple(map(bare, self.checks)))

    @property
    def has_hung(self) -> bool:
        """Or passed any other limit."""
        return any(each.cause in get_args(Limit) for each in self.checks)

    @property
    def status(self) -> str | None:
        """None if the work was judged."""
        return self.obstacle.status if self.obstacle else None
