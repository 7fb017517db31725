"""Deciding what feedback each repository gets, and what is held back."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from grader.classroom.readers import IN_ENGLISH, Readers
from grader.course.roster import Roster, Student
from grader.errors import InputError
from grader.model.results import Results, StudentResult
from grader.reports.markdown import feedback_files
from grader.reports.privacy import Classmates, for_team
from grader.repos.address import Address, parse_address, redact
from grader.repos.errors import RepositoryError
from grader.repos.feedback_branch import FeedbackBranch, open_branch, repository_key
from grader.repos.remote import short_name
from grader.text import file_stem, listed, one_line

_PLAIN_NAME = re.compile(r"\w[\w .+-]{0,60}")


class HeldBackError(Exception):
    """Feedback that must not go out. `str()` of it says why."""


@dataclass(eq=False)
class Parcel:
    """What one repository is to get."""

    students: list[Student]
    roster_folder: Path  # what the first one's address starts from
    files: dict[str, bytes] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # of pictures; they hold nothing else
    held: list[str] = field(default_factory=list)  # why, for each assignment that it lacks


@dataclass(frozen=True)
class Delivery:
    parcel: Parcel
    outcome: Literal["sent", "ready", "unchanged", "held", "failed"]  # "ready" would be sent with --send
    why: str = ""
    unchecked: bool = False  # whether anyone can read the repository is not known
    branch: str = ""


class GradedAssignment:
    """One assignment's results, and the names of its files on the branch."""

    def __init__(self, name: str, results: Results, roster: Roster, readers: Readers = IN_ENGLISH) -> None:
        self.name, self.roster, self._readers = name, roster, readers
        stem = name if _PLAIN_NAME.fullmatch(name) else file_stem(name)
        self.page, self.pictures = f"{stem}.md", f"{stem}.pictures"
        self._results = {student.id: student for student in results.students}
        self._classmates = Classmates(results)
        # Someone who has left the course may still read their team's repository.
        self._team_sizes = Counter(map(_team_of, results.students + results.former_students))

    def files_for(self, students: Sequence[Student]) -> dict[str, bytes]:
        ids = [student.id for student in students]
        with self._readers.reading(*map(self._marked, students)) as members:
            return self._files([self._classmates.hidden_from(each, ids) for each in members])

    def _files(self, members: list[StudentResult]) -> dict[str, bytes]:
        team = members[0].team if self._team_sizes[_team_of(members[0])] > 1 else None
        if len(members) > 1 and not (team and len(set(map(_team_of, members))) == 1):
            raise HeldBackError("They share a repository but no team, so each would see the others' marks.")
        result = for_team(members, team) if team else members[0]
        if result is None:
            raise HeldBackError("The team's members were not all marked on the same work.")
        if result.score is None:
            raise HeldBackError("The mark for the team's work is still open.")
        return feedback_files(result, self.name, self.page, self.pictures)

    def _marked(self, student: Student) -> StudentResult:
        result = self._results.get(student.id)
        if result is None:
            raise HeldBackError(f"{student.id} has not been graded.")
        if result.score is None:
            raise HeldBackError(f"The mark of {student.id} is still open ({result.status}).")
        if result.repo != redact(student.repo):
            raise HeldBackError(f"The address of {student.id} has changed since grading. Grade again.")
        return result


def _team_of(result: StudentResult) -> str:
    return (result.team or "").casefold()


_Owners = dict[GradedAssignment, dict[str, Student]]  # who keeps each assignment in one repository, by id


def pack(assignments: Sequence[GradedAssignment], only: Collection[str], timeout: float) -> Iterator[Parcel]:
    """A parcel for each repository. With `only`, for the repositories of those students."""
    ids = {student.id for each in assignments for student in each.roster.students}
    if strangers := sorted(set(only) - ids):
        raise InputError(f"--only {listed(map(one_line, strangers))}: the roster has no such id.")
    key_of = cache(repository_key)
    by_repository: dict[object, _Owners] = defaultdict(lambda: defaultdict(dict))
    for assignment in assignments:
        for student in assignment.roster.students:
            key = key_of(student.repo, assignment.roster.folder, timeout) or student.id
            by_repository[key][assignment][student.id] = student
    for owners in by_repository.values():
        if not only or any(student_id in only for students in owners.values() for student_id in students):
            yield _parcel(owners, name_them=len(assignments) > 1)


def _parcel(owners: _Owners, *, name_them: bool) -> Parcel:
    """Whoever uses the repository for one assignment can read the feedback on all."""
    first = next(iter(owners))
    readers = {student.id: student for students in owners.values() for student in students.values()}
    parcel = Parcel(list((readers | owners[first]).values()), first.roster.folder)
    for assignment, students in owners.items():
        try:
            parcel.files |= assignment.files_for(list((readers | students).values()))
            parcel.folders.append(assignment.pictures)
        except HeldBackError as why:
            parcel.held.append(f"{assignment.name}: {why}" if name_them else str(why))
    return parcel


@dataclass(frozen=True)
class Courier:
    workshop: Path
    timeout: float
    send: bool
    assume_private: bool

    def deliver(self, parcel: Parcel) -> Delivery:
        """One repository's trouble is its outcome, and never stops the class."""
        if not parcel.files:
            return Delivery(parcel, "held")
        try:
            address = parse_address(parcel.students[0].repo, parcel.roster_folder)
            with open_branch(address, self.workshop, self.timeout) as branch:
                _refuse_to_change_what_is_graded(branch, address, parcel.students)
                if not branch.commit(parcel.files, parcel.folders):
                    return Delivery(parcel, "unchanged")
                known_private = self._refuse_if_public(branch, address)
                if self.send:
                    branch.push()
                return Delivery(
                    parcel, "sent" if self.send else "ready", unchecked=not known_private, branch=branch.name
                )
        except HeldBackError as why:
            return Delivery(parcel, "held", str(why))
        except (RepositoryError, OSError) as error:
            return Delivery(parcel, "failed", str(error))

    def _refuse_if_public(self, branch: FeedbackBranch, address: Address) -> bool:
        """Gives whether it is known to be private."""
        try:
            exposure = branch.exposure()
            doubt = "Its address is for ssh, and its host may also show it on the web."
        except RepositoryError as error:
            exposure, doubt = "untried", str(error)
        if exposure == "public":
            raise HeldBackError(f"Anyone can read {address.shown} without credentials. Make it private.")
        if exposure == "untried" and not self.assume_private:
            advice = "If you know that it is private, give --assume-private."
            raise HeldBackError(f"Cannot tell whether anyone can read {address.shown}. {doubt} {advice}")
        return exposure == "private"


def _refuse_to_change_what_is_graded(
    branch: FeedbackBranch, address: Address, students: list[Student]
) -> None:
    refs = branch.refs
    if not refs.ids:
        raise HeldBackError(f"{address.shown} is empty, so feedback could become its default branch.")
    graded = ["HEAD", (address.browsed or "").partition("/")[0], *(student.ref or "" for student in students)]
    if any(branch.name in refs.named(ref) for ref in graded):
        raise HeldBackError(
            f"The branch called {short_name(branch.name)} is the default one, or the one that is graded."
        )
