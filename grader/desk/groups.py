"""Students who fail in the same way, or wait for the same reason, and can be decided at once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.desk.tags import tag
from grader.model.results import CheckResult, StudentResult
from grader.reports import overview
from grader.text import listed


@dataclass(frozen=True, eq=False)
class StudentGroup:
    key: str
    title: str
    check: str | None  # the one that shows the fault
    members: Sequence[StudentResult]  # as the grader left them, so that a decision dissolves no group
    checks: Sequence[CheckResult]  # those in which every member is short of full points
    reasons: Mapping[str, str]  # for review, that every member has, by their keys
    edition: str  # changes with the members and their work
    has_one_fix: bool = False  # the same edits mend every member

    @cached_property
    def subjects(self) -> set[tuple[str, str]]:
        """Of the decisions that one for the group would replace, or that would make it count for nothing."""
        return {("score", ""), ("adjust", ""), ("fix", ""), *(("check", check.id) for check in self.checks)}

    def message(self, member: StudentResult) -> str:
        """What they were told by the check that shows the fault."""
        return next((each.message for each in member.checks if each.id == self.check), "")

    def waits(self, student: StudentResult) -> bool:
        """Whether a member, with the decisions so far, still waits for something that the group shares."""
        waiting = {check.id for check in student.checks if check.unjudged}
        return any(each.id in waiting for each in self.checks) or any(
            each in student.review_keys for each in self.reasons
        )


class Groups:
    def __init__(self, students: Sequence[StudentResult]) -> None:
        """`students` are as the grader left them."""
        self.by_key: dict[str, StudentGroup] = {}
        self._by_student = defaultdict(list)
        for group in _find(students):
            self.by_key[group.key] = group
            for member in group.members:
                self._by_student[member.id].append(group)

    def of(self, student: StudentResult) -> Sequence[StudentGroup]:
        return self._by_student.get(student.id, ())


def _find(students: Sequence[StudentResult]) -> Iterator[StudentGroup]:
    by_check = [*_mended(students), *_waiting(students), *_failing(students)]
    covered = {(reason, len(group.members)) for group in by_check for reason in group.reasons.values()}
    by_reason = (
        _group(reason, reason, None, members)
        for reason, members in overview.reasons_to_look(students).items()
        if (reason, len(members)) not in covered
    )
    for group in (*by_check, *by_reason):
        if len(group.members) > 1 + len(group.members[0].teammates):
            yield group


def _mended(students: Sequence[StudentResult]) -> Iterator[StudentGroup]:
    alike = defaultdict(list)
    for student in students:
        if student.found_fix:
            alike[student.found_fix.title].append(student)
    for title, members in alike.items():
        yield replace(_group(("fix", title), f"The same fix: {title}", None, members), has_one_fix=True)


def _failing(students: Sequence[StudentResult]) -> Iterator[StudentGroup]:
    """One fault can fail many checks. Mistakes that the very same students make are one group."""
    together = defaultdict(list)
    for mistake in overview.mistakes(students):
        together[tuple(each.id for each in mistake.students)].append(mistake)
    for mistakes in together.values():
        first = min(mistakes, key=lambda each: not each.example.command)  # a hidden case has none
        yield _group(first.key, _named([each.example for each in mistakes]), first.example, first.students)


def _waiting(students: Sequence[StudentResult]) -> Iterator[StudentGroup]:
    alike = defaultdict(list)
    for student in students:
        if waiting := tuple((check.id, check.cause) for check in student.checks if check.unjudged):
            alike[waiting].append(student)
    for key, members in alike.items():
        checks = [check for check in members[0].checks if check.unjudged]
        telling = next((check for check in checks if check.cause), checks[0])
        yield _group(key, f"Waiting on {_named(checks)}", telling, members)


def _group(
    key: object, title: str, check: CheckResult | None, members: Sequence[StudentResult]
) -> StudentGroup:
    short = set.intersection(*(set(_short_checks(member)) for member in members))
    return StudentGroup(
        key=tag(key),
        title=f"{title}: {check.cause}" if check and check.cause else title,
        check=check.id if check else None,
        members=members,
        checks=[each for id, each in _short_checks(members[0]).items() if id in short],
        reasons={
            key: text
            for key, text in zip(members[0].review_keys, members[0].review, strict=True)
            if all(key in member.review_keys for member in members)
        },
        edition=tag([(member.id, member.work) for member in members]),
    )


def _short_checks(student: StudentResult) -> Mapping[str, CheckResult]:
    return {check.id: check for check in student.checks if check.points < check.max_points}


def _named(checks: Sequence[CheckResult]) -> str:
    return f"{checks[0].id} and {len(checks) - 1} more" if checks[3:] else listed(each.id for each in checks)
