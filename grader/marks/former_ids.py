"""Finding the decisions that a corrected id would leave behind."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from grader.model.decisions import Decision, standing_of
from grader.model.register import Entry
from grader.reasons import Reason, reason

# What an old id and a new one may have in common, the surest first.
_LIKENESSES: tuple[Callable[[Entry], object], ...] = (
    lambda student: student.id.casefold().lstrip("0"),
    lambda student: sorted(student.name.casefold().replace(",", " ").split()),
    lambda student: student.repo.casefold(),
    lambda student: student.submissions[0].commit,
)


def with_former_ids(
    students: Sequence[Entry], former: Sequence[Entry], listed_before: Collection[str]
) -> list[Entry]:
    """Two ids that were in the roster together are two people, unless only their spelling differs."""
    indexes = [_by(likeness, students) for likeness in _LIKENESSES]
    found: dict[str, list[str]] = defaultdict(list)
    for old in former:
        for likeness, index in zip(_LIKENESSES, indexes, strict=True):
            alike = index.get(repr(likeness(old)), ())
            if ids := [id for id in alike if id not in listed_before or likeness is _LIKENESSES[0]]:
                for id in ids:
                    found[id] += [old.id, *old.former_ids]
                break
    gone = {each.id for each in former}
    return [
        replace(each, former_ids=tuple(sorted(gone & {*each.former_ids, *found[each.id]})))
        for each in students
    ]


def _by(likeness: Callable[[Entry], object], students: Sequence[Entry]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for student in filter(likeness, students):
        index[repr(likeness(student))].append(student.id)
    return index


def left_behind(under_old_id: Sequence[Decision], under_new_id: Sequence[Decision]) -> list[Decision]:
    """Those in force for the old id, on subjects that were never decided for the new one."""
    subjects = {each.subject for each in under_new_id}
    return [each for each in under_old_id if not each.undone and each.subject not in subjects]


def about_former_ids(student: Entry, by_student: Mapping[str, Sequence[Decision]]) -> Iterator[Reason]:
    for old_id in student.former_ids:
        left = [
            each
            for each in left_behind(by_student.get(old_id, ()), by_student.get(student.id, ()))
            if each.kind != "seen"
        ]
        if left:
            command = shlex.join(["grade", "mark", student.id, "--carry-from", old_id])
            yield reason("decision.left-behind", old_id=old_id, count=len(standing_of(left)), command=command)
