"""Brightspace: `USER-ASSIGNMENT - Full Name - Mar 31, 2026 1159 PM`, then ` - name.ext` or `/name.ext`.

USER is a number that its gradebook does not show. Some schools put a username or a student number before the
name.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from grader.classroom.downloads.attempts import attempts_of
from grader.classroom.downloads.records import HandIn, Layout, Submitter
from grader.classroom.downloads.times import read_times
from grader.course.columns import Columns
from grader.course.headings import heading_key
from grader.course.settings import Settings
from grader.repos.archives import Member

_NAME = re.compile(
    r"(?P<user>\d+)-\d+ - (?:(?P<id>[^\s/]*\d[^\s/]*) (?:- )?)?(?P<name>[^/]+?) ?- "
    r"(?P<date>[^/-]+ \d{4}),? (?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?P<half>\s?[AP]M)?(?: - |/)(?P<path>.+)"
)


def _read(files: Sequence[Member], program: str) -> Iterator[HandIn]:
    parsed = [(found, file) for file in files if (found := _NAME.fullmatch(file.path))]
    times = read_times({_time_in(found) for found, _ in parsed})
    by_user = defaultdict(list)
    for found, file in parsed:
        if _time_in(found) in times:
            by_user[found["user"]].append((found, file))
    for user, theirs in by_user.items():
        uploads: defaultdict[datetime, list[Member]] = defaultdict(list)
        for found, file in theirs:
            uploads[times[_time_in(found)]].append(file.at(found["path"]))
        first = theirs[0][0]
        submitter = Submitter(user, first["name"], (first["id"] or "",))
        yield HandIn((submitter,), attempts_of(uploads, program), tuple(file for _, file in theirs))


def _time_in(found: re.Match[str]) -> str:
    return f"{found['date']} {found['hour']}:{found['minute']}{found['half'] or ''}"


def _with_gradebook(
    hand_ins: Sequence[HandIn], columns: Columns, settings: Settings
) -> tuple[Sequence[HandIn], Columns]:
    """Its export of grades puts # before each id, and has a name of its own for the student number."""
    table = columns.table
    header = (
        "Student number" if heading_key(each) == "orgdefinedid" else each for each in table.header.cells
    )
    rows = (replace(row, cells=tuple(each.removeprefix("#") for each in row.cells)) for row in table.rows)
    table = replace(table, header=replace(table.header, cells=tuple(header)), rows=tuple(rows))
    return hand_ins, replace(columns, table=table)


BRIGHTSPACE = Layout(
    "Brightspace",
    _read,
    ("index.html",),
    'a list with the column "Brightspace id"',
    has_serial_ids=True,
    with_own_list=_with_gradebook,
)
