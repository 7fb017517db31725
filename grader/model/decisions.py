"""What people decided about marks, and its stored form, `decisions.json`. None of it can be recomputed."""

import getpass
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from grader.model.fixes import Fix
from grader.model.points import Points, legible
from grader.model.register import Entry
from grader.reasons import Reason, reason
from grader.storage import read_json, to_json_lines

FORMAT = 1

Kind = Literal["rubric", "check", "adjust", "score", "fix", "comment", "note", "seen", "setting"]


class Stamp(msgspec.Struct, frozen=True):
    by: str
    at: datetime


class Decision(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True, forbid_unknown_fields=True):
    """To make one, give its kind and what that needs. The markbook fills in the rest."""

    number: int = 0  # shared by the students for whom it was made at once
    student: str = ""
    kind: Kind
    key: str = ""  # the rubric's item, the check or the setting
    check_key: str = ""  # the check's lasting `key`, by which the decision follows it to another id
    points: Points | None = None  # for a fix, its cost
    fix: Fix | None = None  # the one that was accepted
    out_of: Points | None = None  # the maximum when the points were given
    text: str = ""  # a comment, a note, or the reason for a score
    file: str | None = None  # with `line`, the code that a comment is about
    line: int | None = None
    rewords: int | None = None  # the number of the comment or note whose place it takes
    team: bool = False  # a comment that teammates get too
    group: str = ""  # of the desk, if it was made for all who fail in one way
    value: int | float | str | None = None  # a setting's
    private: bool = False  # the student does not see the score's reason
    from_overrides: bool = False  # a later overrides file that lacks it takes it back
    commit: str | None = None  # the submission's `work`
    reasons: tuple[str, ...] = ()  # the keys of the reasons for review that it answers
    made: Stamp | None = None
    undone: Stamp | None = None

    def __post_init__(self) -> None:
        if self.points is None and self.kind in ("rubric", "check", "adjust", "score", "fix"):
            raise ValueError(f"a decision of the kind {self.kind} needs points")

    @property
    def subject(self) -> tuple[Kind, str | int]:
        """Of a student's decisions on one subject, the latest counts. Each new comment is a new subject."""
        adds_up = self.kind in ("comment", "note", "seen")
        return self.kind, self.rewords or self.number if adds_up else self.key

    @property
    def content(self) -> object:
        """Equal for two that say the same."""
        return self.kind, self.key, self.points, self.text, self.file, self.line, self.value, self.team

    @property
    def is_for_the_team(self) -> bool:
        """It is about the work, which teammates share, and not about one person."""
        return (
            self.kind in ("rubric", "check", "fix", "seen", "setting") or self.file is not None or self.team
        )


class Change(msgspec.Struct, frozen=True):
    student: str
    before: Points | None
    after: Points | None
    at: datetime
    why: str


FallCause = Literal["work-gone", "same-files-later", "judged-otherwise", "unknown"]


class Fall(msgspec.Struct, frozen=True):
    """What the checks had given, less any penalty, before a run gave less for no good reason."""

    student: str
    cause: FallCause
    earned: Points
    out_of: Points
    share: float  # the same, not rounded
    commit: str | None
    after_decision: int  # only a later decision can answer it


@dataclass
class Decisions:
    """No decision is ever removed: one that is taken back stays, marked as undone."""

    assignment: str
    decisions: list[Decision] = field(default_factory=list)
    history: list[Change] = field(default_factory=list)
    falls: list[Fall] = field(default_factory=list)
    markers: Mapping[str, str] = field(default_factory=dict)  # by id, as `grade deal` shared them out

    @property
    def latest(self) -> int:
        return max((each.number for each in self.decisions), default=0)

    @property
    def number_for_reports(self) -> int | None:
        """Reports store it, so that a missing or older file is noticed. None if they need no such file."""
        return self.latest if self.decisions or self.falls else None

    @property
    def undone(self) -> int:
        return sum(each.undone is not None for each in self.decisions)

    def copy(self) -> "Decisions":
        return Decisions(self.assignment, [*self.decisions], [*self.history], [*self.falls], self.markers)

    def add(self, for_each_student: Iterable[Decision], made: Stamp | None) -> int:
        """One decision, as it was made for each of its students. Gives the number that they share."""
        number = self.latest + 1
        self.decisions += [replace(each, number=number, made=made) for each in for_each_student]
        return number

    def undo(self, is_meant: Callable[[Decision], bool], stamp: Stamp) -> list[Decision]:
        undone = []
        for place, decision in enumerate(self.decisions):
            if not decision.undone and is_meant(decision):
                self.decisions[place] = replace(decision, undone=stamp)
                undone.append(self.decisions[place])
        return undone

    def reword_overrides(self, reasons: Mapping[str, str], *, private: bool) -> None:
        """A corrected reason makes no new decision, which would outrank later ones."""
        for place, each in enumerate(self.decisions):
            if each.from_overrides and not each.undone:
                self.decisions[place] = replace(
                    each, text=reasons.get(each.student, each.text), private=private
                )

    def follow_checks(self, entries: Iterable[Entry]) -> None:
        """Give each decision about a check the id that the check has now, as when a test is put above it."""
        checks_of = {
            entry.id: [each for one in entry.submissions for each in one.findings.checks] for entry in entries
        }
        for place, each in enumerate(self.decisions):
            if each.kind == "check" and (checks := checks_of.get(each.student)):
                keys = {finding.check: finding.key for finding in checks}
                lasting = each.check_key or keys.get(each.key, "")
                if lasting and keys.get(each.key) != lasting:
                    gone = f"{each.key} (removed)" if each.key in keys else each.key
                    each = replace(each, key=next((id for id in keys if keys[id] == lasting), gone))
                self.decisions[place] = replace(each, check_key=lasting)

    def marker_of(self, entry: Entry) -> str | None:
        """The roster's, or else the dealt one. It is one person for a team, also one formed since."""
        dealt = (self.markers.get(id) for id in sorted([entry.id, *entry.teammates]))
        return entry.marker or next(filter(None, dealt), None)

    def by_student(self) -> defaultdict[str, list[Decision]]:
        """Also those that were undone or replaced."""
        theirs = defaultdict(list)
        for each in self.decisions:
            theirs[each.student].append(each)
        return theirs

    def standing(self) -> defaultdict[str, list[Decision]]:
        """Those that count, by student."""
        standing = defaultdict(list)
        for student, theirs in self.by_student().items():
            standing[student] = standing_of(each for each in theirs if not each.undone)
        return standing

    def to_json(self) -> str:
        return to_json_lines(self, FORMAT)


def describe(decision: Decision) -> Reason:
    """What to call it, without a note's or a comment's words."""
    match decision.kind:
        case "rubric" | "check":
            return reason("decision.points", points=legible(decision.points or 0), key=decision.key)
        case "adjust":
            return reason("decision.adjustment", points=decision.points)
        case "score":
            return reason("decision.score", points=decision.points)
        case "fix":
            return reason("slip.decision", cost=decision.points)
        case "setting":
            return reason("decision.setting", key=decision.key, value=decision.value)
        case "comment" if decision.file:
            return reason("decision.comment-on-line", file=decision.file, line=decision.line)
        case kind:
            return Reason(f"decision.{kind}")


def standing_of(in_force: Iterable[Decision]) -> list[Decision]:
    """Of one student's decisions, the last on each subject."""
    return list({each.subject: each for each in in_force}.values())


def read_decisions(path: Path) -> Decisions:
    advice = "It holds what staff decided, which cannot be worked out again. Mend it, or restore a copy."
    return read_json(path, Decisions, FORMAT, advice)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def stamp(by: str | None = None) -> Stamp:
    """By default, in the name of the user who is logged in."""
    try:
        return Stamp(by or getpass.getuser(), now())
    except (KeyError, OSError):  # a container's user may have no name
        return Stamp("unknown", now())
