"""Which rows of the roster are graded as one, and what the instructor should know about them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from grader.course.roster import Roster, Student
from grader.model.register import Entry
from grader.reasons import Reason, reason
from grader.repos.address import parse_address
from grader.repos.errors import RepositoryError


@dataclass(frozen=True)
class Team:
    """Rows with the same team, repository and ref. Anyone else is a team of one."""

    members: tuple[Student, ...]
    place: str  # equal for the same repository and ref, however the address is written

    @property
    def name(self) -> str:
        return (self.members[0].team or "").casefold()

    @property
    def repo(self) -> str:
        return self.members[0].repo

    @property
    def ref(self) -> str | None:
        return self.members[0].ref

    @property
    def deadline(self) -> datetime | None:
        """The latest of the members' extensions."""
        extensions = [member.deadline for member in self.members if member.deadline]
        return max(extensions, key=lambda time: time.astimezone(UTC), default=None)

    @property
    def marker(self) -> str | None:
        """The first that a member's row names, since the work is marked once."""
        return next((member.marker for member in self.members if member.marker), None)

    def extended_to(self, deadline: datetime) -> "Team":
        """With that extension, unless it has a later one."""
        latest = max(self.deadline or deadline, deadline, key=lambda time: time.astimezone(UTC))
        return replace(self, members=tuple(replace(member, deadline=latest) for member in self.members))


def form_teams(roster: Roster) -> list[Team]:
    rows = defaultdict(list)
    for student in roster.students:
        who = ("team", student.team.casefold()) if student.team else ("id", student.id)
        rows[who, _place(student, roster.folder)].append(student)
    return [Team(tuple(members), place) for (_, place), members in rows.items()]


def _place(student: Student, folder: Path) -> str:
    if student.uploads:
        return f"uploads {student.uploads.label}"
    try:
        address = parse_address(student.repo, folder)
    except RepositoryError:
        return f"nowhere {student.id}"
    # Hosts take a name with or without ".git". On a disk those can be two repositories.
    location = (
        str(address.path.resolve()) if address.path else address.location.rstrip("/").removesuffix(".git")
    )
    return repr((location, address.browsed, student.ref))


def authors(teams: Sequence[Team]) -> dict[str, str]:
    """For each id, a text that is equal for those who share a team's name or a repository."""
    names = {team.place: f"team {team.name}" for team in teams if team.name}
    return {member.id: names.get(team.place, team.place) for team in teams for member in team.members}


def with_teams_noted(students: Sequence[Entry], teams: Sequence[Team]) -> list[Entry]:
    reasons = defaultdict(list)
    for ids, concern in _concerns(teams):
        for student_id in ids:
            reasons[student_id].append(concern)
    rows = {member.id: (member, team) for team in teams for member in team.members}

    def noted(student: Entry) -> Entry:
        row, team = rows[student.id]
        teammates = tuple(member.id for member in team.members if member.id != student.id)
        about = tuple(reasons[student.id])
        return replace(student, team=row.team, teammates=teammates, about_team=about, marker=team.marker)

    return list(map(noted, students))


def _concerns(teams: Sequence[Team]) -> Iterator[tuple[tuple[str, ...], Reason]]:
    """Each reason is the same for all whom it concerns, so that reports list it once."""
    by_place, by_name = defaultdict(list), defaultdict(list)
    for team in teams:
        by_place[team.place].append(team)
        by_name[team.name].append(team)
        if team.deadline and len({member.deadline for member in team.members}) > 1:
            ids, latest = _ids([team]), f"{team.deadline:%Y-%m-%d %H:%M %z}"
            yield ids, reason("class.extensions-differ", latest=latest, ids=ids)
    for sharing in by_place.values():
        if sharing[1:]:
            yield _ids(sharing), reason("class.one-repository", ids=_ids(sharing))
    for name, parts in by_name.items():
        if name and parts[1:]:
            yield _ids(parts), reason("class.graded-apart", ids=_ids(parts))


def _ids(teams: Sequence[Team]) -> tuple[str, ...]:
    return tuple(member.id for team in teams for member in team.members)
