"""A download as a roster: by itself, or joined by id with the instructor's own list."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from grader.classroom.downloads.canvas import CANVAS
from grader.classroom.downloads.listing import Download, read_download
from grader.classroom.downloads.moodle import MOODLE
from grader.classroom.downloads.plain import PLAIN
from grader.classroom.downloads.records import HandIn, Layout, Submitter, could_be_named
from grader.course import headings
from grader.course.columns import Columns
from grader.course.headings import heading_key
from grader.course.ids import is_canvas_heading
from grader.course.quotes import shown
from grader.course.roster import Roster, Student, roster_columns, students_of
from grader.course.settings import FILE_NAME, Settings
from grader.errors import InputError
from grader.reasons import Words, reason
from grader.repos.uploads import Expected, Uploads
from grader.text import counted, listed


def roster_from(path: Path, settings: Settings, expected: Expected) -> Roster:
    ours = [*settings.class_files, settings.assignment, settings.starter, Path(FILE_NAME)]
    ours += settings.course.folders if settings.course else ()
    download = read_download(
        path, expected.program, [each for each in ours if isinstance(each, Path) and each != path]
    )
    matched, notices = _Matched(), [_found(path, download)]
    if settings.roster:
        columns = roster_columns(settings.roster, settings.encoding, settings.columns, settings.course)
        if download.layout.with_own_list:
            hand_ins, columns = download.layout.with_own_list(download.hand_ins, columns, settings)
            download = replace(download, hand_ins=tuple(hand_ins))
        roster = students_of(columns, settings.timezone, has_repos=False)
        matched = _match(roster.students, columns, download)
        notices += roster.notices
    elif download.layout is MOODLE and settings.course:
        notices.append(
            "Moodle numbers its participants anew in each assignment. To add up the term's marks, give each "
            "assignment its grading worksheet as its `roster`."
        )
    if settings.deadline or any(each.deadline for each in matched.students):
        download = _with_times_noted(download, notices)
    students = tuple(_Join(download, matched, expected).students())
    if sharing := [each.id for each in students if _has_a_teammates_work(each, matched)]:
        notices.append(f"Graded on a teammate's upload, by the roster's teams: {listed(sharing)}.")
    return Roster(students, path.absolute().parent, tuple(notices), download.unclaimed)


def _has_a_teammates_work(student: Student, matched: "_Matched") -> bool:
    return student.id in matched.without_upload and bool(student.uploads and student.uploads.attempts)


def _found(path: Path, download: Download) -> str:
    count = counted(sum(bool(each.attempts) for each in download.hand_ins), "submission")
    origin = "in folders or archives" if download.layout is PLAIN else f"from {download.layout.platform}"
    return f"{path} holds {count}, {origin}."


def _with_times_noted(download: Download, notices: list[str]) -> Download:
    """Without a time, a deadline does nothing. Say so once, unless it concerns only some."""
    attempts = [attempt for each in download.hand_ins for attempt in each.attempts]
    if not any(each.time for each in attempts):
        remedy = " The grading worksheet, as the roster, has them." if download.layout is MOODLE else ""
        notices.append(f"The download gives no times, so no late penalty is taken.{remedy}")
        return download
    noted = (
        each if all(attempt.time for attempt in each.attempts) else each.with_doubt(reason("upload.no-time"))
        for each in download.hand_ins
    )
    return replace(download, hand_ins=tuple(noted))


@dataclass(frozen=True)
class _Matched:
    """The roster's students, and which of them each submitter is."""

    students: Sequence[Student] = ()
    column: int | None = None  # that holds the download's ids
    found: Mapping[Submitter, Student] = field(default_factory=dict)

    @cached_property
    def without_upload(self) -> set[str]:
        return {each.id for each in self.students} - {each.id for each in self.found.values()}


def _match(students: Sequence[Student], columns: Columns, download: Download) -> _Matched:
    """By the one column that fits most of the download's ids. Names make no match, but can refute one."""
    layout, table = download.layout, columns.table
    submitters = [submitter for each in download.hand_ins for submitter in each.submitters]
    named = [at for at, cell in enumerate(table.header.cells) if _is_id_of(layout, cell)]
    if any(map(is_canvas_heading, table.rows)) and layout is CANVAS:
        named = columns.headed({"id"})
    others = columns.headed(frozenset().union(*headings.IDS, headings.FOLDER))
    options = []
    for column in named or [columns.require("id"), *others]:
        found = _by_column(students, column, submitters, layout)
        if named or not layout.has_serial_ids or not _are_mostly_strangers(found, as_teams_too=True):
            options.append(_Matched(students, column, found))
    best = max(options, key=lambda each: len(each.found), default=_Matched())
    uploaders = [submitter for each in download.hand_ins if each.sources for submitter in each.submitters]
    # A few may fit by chance, and then nearly the whole class would get 0.
    if 3 * sum(each in best.found for each in uploaders) < min(len(uploaders), len(students)):
        stranger = next(each for each in uploaders if each not in best.found)
        raise InputError(
            f"No column of {table.path} has the download's ids, such as {shown(stranger.id)}. "
            f"Its own are like {shown(students[0].id)}. Give {layout.class_list} as the roster, or give none."
        )
    return best


def _is_id_of(layout: Layout, heading: str) -> bool:
    return bool(re.fullmatch(rf"{layout.platform.lower()}(user)?(id|name)?", heading_key(heading)))


def _by_column(
    students: Sequence[Student], column: int, submitters: Sequence[Submitter], layout: Layout
) -> dict[Submitter, Student]:
    """Where two could be one student, or one could be two, there is no match."""

    def keys(id: str) -> list[str]:
        return [layout.spelling(id), f"number {int(id)}"] if id.isdecimal() else [layout.spelling(id)]

    rows = defaultdict(list)
    for student in students:
        for key in keys(student.row[column]):  # a spreadsheet turns 007 into 7
            rows[key].append(student)
    found = {}
    for each in submitters:
        fitting = (rows[key] for id in (each.id, *each.other_ids) if id for key in keys(id) if rows[key])
        if len(first := next(fitting, [])) == 1:
            found[each] = first[0]
    claims = Counter(each.id for each in found.values())
    return {submitter: student for submitter, student in found.items() if claims[student.id] == 1}


def _are_mostly_strangers(found: Mapping[Submitter, Student], *, as_teams_too: bool = False) -> bool:
    def is_stranger(submitter: Submitter, student: Student) -> bool:
        is_their_team = as_teams_too and student.team and could_be_named(submitter.name, student.team)
        return not (could_be_named(submitter.name, student.name) or is_their_team)

    return sum(map(is_stranger, found, found.values())) * 2 > len(found)


class _Join:
    def __init__(self, download: Download, matched: _Matched, expected: Expected) -> None:
        self._layout, self._matched, self._expected = download.layout, matched, expected
        self._own: dict[str, Student] = {}  # by id, the roster's students who are in the download
        self._unlisted: list[Student] = []
        taken = {each.id for each in matched.students}
        for hand_in in download.hand_ins:
            label = hand_in.sources[0].path if hand_in.sources else hand_in.submitters[0].id
            if matched.students and (
                ids := tuple(s.id for s in hand_in.submitters if s not in matched.found)
            ):
                hand_in = hand_in.with_doubt(reason("upload.not-in-roster", ids=ids))
            uploads = Uploads(label, hand_in.attempts, expected, hand_in.doubt)
            for submitter in hand_in.submitters:
                if student := matched.found.get(submitter):
                    self._own[student.id] = self._with(student, submitter, hand_in, uploads)
                else:
                    id = self._layout.address(submitter.id) if submitter.id in taken else submitter.id
                    self._unlisted.append(self._with(Student(id, "", ""), submitter, hand_in, uploads))
        # Canvas shows a group only by giving its name in place of the submitter's.
        is_by_groups = self._layout.has_serial_ids and _are_mostly_strangers(matched.found)
        self._has_groups = is_by_groups or any(each.group for each in download.hand_ins)
        self._loose = [*download.unclaimed, *(f"{each.name} {each.id}".strip() for each in self._unlisted)]

    def students(self) -> Iterator[Student]:
        by_team = defaultdict(list)
        for each in self._own.values():
            if each.team and each.uploads and each.uploads.attempts:
                by_team[each.team.casefold()].append(each.uploads)
        for student in self._matched.students:
            own = self._own.get(student.id)
            yield own or self._without_upload(student, set(by_team[(student.team or "").casefold()]))
        yield from self._unlisted

    def _with(self, student: Student, submitter: Submitter, hand_in: HandIn, uploads: Uploads) -> Student:
        # The roster has a username as it is, where the download may have changed it.
        cell, spelling = student.row[self._matched.column], self._layout.spelling
        id = cell if spelling(cell) == spelling(submitter.id) else submitter.id
        team = hand_in.group if hand_in.submitters[1:] else student.team or hand_in.group
        name, address = student.name or submitter.name, self._layout.address(id)
        return replace(student, name=name, repo=address, ref=None, team=team or None, uploads=uploads)

    def _without_upload(self, student: Student, of_their_team: set[Uploads]) -> Student:
        cell = student.row[self._matched.column]
        student = replace(
            student, ref=None, repo=self._layout.address(cell) if self._layout.has_serial_ids and cell else ""
        )
        if len(of_their_team) == 1:
            return replace(student, uploads=of_their_team.pop())
        doubt = reason("upload.which-of-the-team") if of_their_team else self._doubt(student)
        label = f"nothing from {(student.team or '').casefold() or student.id}"
        return replace(student, uploads=Uploads(label, (), self._expected, doubt))

    def _doubt(self, student: Student) -> Words:
        """Why a 0 may be wrong for someone of whom the download has nothing."""
        if self._has_groups and not student.team:
            return reason("upload.group-unknown")
        words = [key for word in student.name.replace(",", " ").split() if (key := heading_key(word))]
        own_id = re.compile(rf"(?<![^\W_]){re.escape(student.id)}(?![^\W_])", re.IGNORECASE)
        for name in self._loose:
            if own_id.search(name) or (words[1:] and all(word in heading_key(name) for word in words)):
                return reason("upload.perhaps-theirs")
        return ""
