"""The findings of a whole class, as `findings.json` stores them. Marks are worked out from these."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grader.model.findings import Findings
from grader.model.fixes import Fix
from grader.model.points import Points
from grader.reasons import Words


@dataclass(frozen=True, slots=True)
class RubricItem:
    """Something that a person marks, on top of the checks."""

    id: str
    points: float
    title: str = ""


@dataclass(frozen=True, slots=True)
class Scheme:
    """The settings that turn findings into points."""

    points: Mapping[str, Points]  # by check
    misplaced_is_zero: bool = False


@dataclass(frozen=True, slots=True)
class Identities:
    """Digests of all that findings depend on, other than the student's files."""

    machine: str  # the grader, the sandbox and the toolchain
    plan: str  # the assignment and its settings


@dataclass(frozen=True, slots=True)
class Submission:
    """One commit or folder, with what was found in it. It keeps the scheme of the run that graded it."""

    findings: Findings
    scheme: Scheme
    commit: str | None = None
    content_id: str | None = None  # equal only for equal files
    late_share: Points = 0  # the penalty, from 0 to 1
    remarks: tuple[Words, ...] = ()  # this and the next are as in `Findings`, but about the choice of commit
    doubts: tuple[Words, ...] = ()
    graded_by: Identities | None = None
    fingerprint: str | None = None  # equal for programs that differ only in comments and names
    fix: Fix | None = None  # that a search found. It changes no mark until a person accepts it

    @property
    def work(self) -> str | None:
        """What decisions are filed under. Empty if no work was reached, and None if we cannot tell."""
        return self.commit or self.content_id or ("" if self.findings.status == "unreachable" else None)


@dataclass(frozen=True, slots=True)
class Entry:
    """One student."""

    id: str
    submissions: tuple[Submission, ...]  # one, or else the last commit on time and then a late one
    name: str = ""
    repo: str = ""  # without credentials
    team: str | None = None  # as the roster names it
    teammates: tuple[str, ...] = ()  # the ids of the others who were graded on this same work
    former_ids: tuple[str, ...] = ()  # those who have left the roster, and may be this student
    own_settings: Mapping[str, Any] = field(default_factory=dict)  # in place of the class's
    provisional: bool = False  # graded before their deadline
    earlier_score: Points | None = None  # the last mark of a student who has none now
    outages: int = 0  # how often their findings could not be replaced, counting runs in a row as one
    rubric: tuple[RubricItem, ...] | None = None  # a former student keeps the one that they were marked by
    # Reasons for review. Each has a field of its own, since each is replaced at another time.
    about_repository: tuple[Words, ...] = ()
    about_last_run: tuple[Words, ...] = ()  # why it did not replace these findings
    about_team: tuple[Words, ...] = ()
    about_copying: tuple[Words, ...] = ()
    marker: str | None = None  # as the roster names them, for the whole team

    def submission(self, commit: str | None) -> Submission:
        return next(each for each in self.submissions if each.commit == commit)


@dataclass(frozen=True)
class Register:
    assignment: str
    sandbox: str
    settings: Mapping[str, Any] = field(default_factory=dict)  # what it takes to reproduce the findings
    students: tuple[Entry, ...] = ()
    former_students: tuple[Entry, ...] = ()  # graded once, and no longer in the roster
    rubric: tuple[RubricItem, ...] = ()
    class_settings: Mapping[str, Any] = field(default_factory=dict)  # what `own_settings` differ from
    name: str | None = None  # in a course

    @cached_property
    def everyone(self) -> dict[str, Entry]:
        return {each.id: each for each in self.students + self.former_students}
