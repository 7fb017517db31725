"""Moodle: `Full Name_N_assignsubmission_file/PATH`. See `mod_assign\\downloader` in its source.

Up to 4.0 the folder's name ends in `_`, and each member of a group has a copy, as `Group-Full Name_N_...`.
From 4.1 a group has one folder, `Group_N_...`, where N is the group's number. Only the worksheet tells that
from a student's.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.classroom.downloads.records import HandIn, Layout, Submitter
from grader.classroom.downloads.worksheet import with_worksheet
from grader.repos.archives import Member
from grader.repos.trees import MAX_TOTAL_BYTES
from grader.repos.uploads import Attempt

# Without folders, an underscore stands for the slash. The default group has no number.
_NAME = re.compile(r"(?P<name>[^/]*?)(?:_(?P<number>\d+))?_+assignsubmission_[a-z0-9]+(?:_?/|_)(?P<path>.+)")


def _read(files: Sequence[Member], program: str) -> Iterator[HandIn]:
    folders = defaultdict(list)
    for file in files:
        if found := _NAME.fullmatch(file.path):
            folders[found["number"] or found["name"]].append((found, file))
    names = {id: theirs[0][0]["name"] for id, theirs in folders.items()}
    # With anonymous marking everyone is called "Participant", or that in another language.
    is_anonymous = len(set(names.values())) == 1 and (len(names) > 1 or "Participant" in names.values())
    hand_ins = [
        HandIn(
            (Submitter(id, "" if is_anonymous else names[id]),),
            (Attempt(tuple(file.at(found["path"]) for found, file in theirs)),),
            tuple(file for _, file in theirs),
        )
        for id, theirs in folders.items()
    ]
    yield from _in_groups(hand_ins) or hand_ins


def _in_groups(hand_ins: Sequence[HandIn]) -> list[HandIn] | None:
    """None unless every name begins with a group's, and all of a group have the same files."""
    starts = [each.submitters[0].name.rpartition("-")[0] for each in hand_ins]
    if not all(starts):
        return None
    groups, known = defaultdict(list), set(starts)
    for start, each in zip(starts, hand_ins, strict=True):
        # A student's own name may have a hyphen too.
        cuts = [start[:at] for at, letter in enumerate(f"{start}-") if letter == "-"]
        groups[next(cut for cut in cuts if cut in known)].append(each)
    shared = [members for members in groups.values() if members[1:]]
    if not shared or any(len(set(map(_contents, members))) > 1 for members in shared):
        return None
    return [
        replace(
            members[0],
            submitters=tuple(_without(group, each.submitters[0]) for each in members),
            sources=tuple(file for each in members for file in each.sources),
            group=group,
        )
        for group, members in groups.items()
    ]


def _without(group: str, member: Submitter) -> Submitter:
    return replace(member, name=member.name.removeprefix(f"{group}-"))


def _contents(hand_in: HandIn) -> frozenset[tuple[str, int, bytes]]:
    files = hand_in.attempts[0].files
    is_small = sum(each.size for each in files) <= MAX_TOTAL_BYTES
    return frozenset(
        (each.path, each.size, hashlib.sha256((is_small and each.read()) or b"").digest()) for each in files
    )


MOODLE = Layout(
    "Moodle",
    _read,
    class_list="this assignment's grading worksheet",
    has_serial_ids=True,
    with_own_list=with_worksheet,
)
