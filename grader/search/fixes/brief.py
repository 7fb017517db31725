"""What a search is asked, and what it gives. A class that needs no search imports only this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from grader.api import Case
from grader.formats.suites.fakes import FAKED
from grader.model.checks import LOCATION
from grader.model.fixes import Fix
from grader.model.register import Submission
from grader.reasons import Reason
from grader.similarity.tokens import language_of_file

USUAL_SECONDS = 20


@dataclass(frozen=True)
class Brief:
    """How to search."""

    seconds: float = USUAL_SECONDS
    may_guess: bool = True  # or else it only makes the edits that an error or the output calls for
    fresh: Sequence[Case] = ()
    worked: Mapping[Reason, int] = field(default_factory=dict)  # how often each edit has mended a classmate


@dataclass(frozen=True)
class Mended:
    fix: Fix
    gain: float  # in points
    is_full: bool
    files: Mapping[str, str]  # the whole text of each that was edited
    places: tuple[tuple[str, int], ...]  # the file and the line of each change


def could_gain(submission: Submission) -> bool:
    """Whether the work falls short in a way that an edit might mend."""
    findings, scheme = submission.findings, submission.scheme
    if findings.obstacle or (findings.is_misplaced and scheme.misplaced_is_zero):
        return False
    if any(each.cause == FAKED for each in findings.checks):  # no slip, and a fix would answer the warning
        return False
    short = (each.check for each in findings.checks if each.share not in (1, "excused"))
    return is_editable(findings.program or "") and any(
        scheme.points[each] for each in short if each != LOCATION
    )


def is_editable(path: str) -> bool:
    return language_of_file(path) in ("python", "cpp", "java")
