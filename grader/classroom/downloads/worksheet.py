"""Moodle's grading worksheet as the roster. It has what the download lacks: times, and who is in a group."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from grader.classroom.downloads.extensions import with_extensions
from grader.classroom.downloads.records import HandIn, Submitter, could_be_named
from grader.classroom.downloads.times import read_times
from grader.course import headings
from grader.course.columns import Columns
from grader.course.headings import heading_key
from grader.course.settings import Settings
from grader.course.tables import Row, Table
from grader.reasons import reason
from grader.text import one_line

_NUMBER, _NAME, _GROUP = "Moodle id", "Full name", "Moodle group"  # headings that we give its columns
_IDENTIFIER = frozenset(map(heading_key, ["Identifier", "Identificador", "Αναγνωριστικό"]))
_HANDED_IN = frozenset(map(heading_key, ["Last modified (submission)", "Última modificação (envio)"]))
_PARTICIPANT = re.compile(r"\D+(\d+)")
_TIME_OR_NEVER = re.compile(r"-|.*\d:\d\d.*")


def with_worksheet(
    hand_ins: Sequence[HandIn], columns: Columns, settings: Settings
) -> tuple[Sequence[HandIn], Columns]:
    """Any other roster is left as it is."""
    table = _with_numbers_first(columns.table)
    if not _is_worksheet(table):
        return hand_ins, columns
    columns = _as_roster(replace(columns, table=table), for_a_course=bool(settings.course))
    joined = _joined(hand_ins, {each.submitter.id: each for each in _read(columns)})
    deadline = settings.parsed_deadline()
    return joined, with_extensions(columns, deadline)


def _is_worksheet(table: Table) -> bool:
    """In any language, its rows begin like "Participant 123", and two columns say when something changed."""
    rows = _participants(table)
    if len(rows) * 2 <= len(table.rows) or not table.header[1]:
        return False
    return rows[0][0].startswith("Participant ") or len(_time_columns(replace(table, rows=tuple(rows)))) > 1


def _as_roster(columns: Columns, *, for_a_course: bool) -> Columns:
    """A participant's number is new in each assignment, so a course knows them by something else."""
    table = columns.table
    rows = tuple(replace(row, cells=(_number(row), *row.cells[1:])) for row in _participants(table))
    header = [_NUMBER, *table.header.cells[1:]]
    if not columns.headed(headings.FULL_NAME | {"status"}) and len({row[1] for row in rows}) * 2 > len(rows):
        header[1] = _NAME
    chosen = {"id": _NUMBER}
    for column in columns.headed(headings.MOODLE_GROUP)[:1]:
        header[column] = chosen["team"] = _GROUP
    if for_a_course:
        lasting = [each for kind in headings.IDS for each in columns.headed(kind) if each]
        lasting += [each for each in range(len(header)) if all("@" in row[each] for row in rows)]
        chosen["id"] = next((header[each] for each in lasting if all(row[each] for row in rows)), _NUMBER)
    table = replace(table, header=replace(table.header, cells=tuple(header)), rows=rows)
    return replace(columns, table=table, chosen={**chosen, **(columns.chosen or {})})


@dataclass(frozen=True)
class _Participant:
    submitter: Submitter
    group: str
    status: str  # blank unless it is in English
    time: datetime | None
    has_handed_in: bool


def _joined(hand_ins: Sequence[HandIn], participants: dict[str, _Participant]) -> list[HandIn]:
    """Whoever handed in work that the download lacks is added."""
    groups = defaultdict(list)
    for each in participants.values():
        groups[_as_a_folder(each.group)].append(each)
    folders = Counter(_as_a_folder(each.submitters[0].name) for each in hand_ins)
    # Then a name that differs has been changed, or read in the wrong encoding, and is not a group's.
    numbers_fit = all(each.submitters[0].id in participants for each in hand_ins)
    joined = []
    for hand_in in hand_ins:
        first = hand_in.submitters[0]
        folder, own = _as_a_folder(first.name), participants.get(first.id)
        members = groups[folder] if folder and folders[folder] == 1 else []
        if len({each.group for each in members}) == 1:
            submitters = tuple(each.submitter for each in members)
            joined.append(_dated(replace(hand_in, submitters=submitters, group=members[0].group), members[0]))
        elif own and _is_theirs(first.name, own, numbers_fit):
            joined.append(_dated(hand_in, own))
        else:  # a group's number can be a participant's too
            stranger = replace(first, id=f"{first.name} {first.id}") if own else first
            joined.append(replace(hand_in, submitters=(stranger, *hand_in.submitters[1:])))
    present = {submitter.id for each in joined for submitter in each.submitters}
    missing = (each for id, each in participants.items() if each.has_handed_in and id not in present)
    return joined + [
        HandIn((each.submitter,), (), (), doubt=reason("upload.not-downloaded")) for each in missing
    ]


def _is_theirs(folder: str, row: _Participant, numbers_fit: bool) -> bool:
    if row.group:  # a group may be named after a member
        return _as_a_folder(folder).endswith(_as_a_folder(row.submitter.name))
    return (numbers_fit and row.has_handed_in) or could_be_named(folder, row.submitter.name)


def _dated(hand_in: HandIn, row: _Participant) -> HandIn:
    is_late = bool(re.search(r"\blate\b", row.status)) if row.status else None
    doubts = (reason("upload.draft", status=one_line(row.status)),) if row.status.startswith("Draft") else ()
    return replace(
        hand_in, attempts=(replace(hand_in.attempts[0], time=row.time, is_late=is_late, doubts=doubts),)
    )


def _read(columns: Columns) -> Iterator[_Participant]:
    table = columns.table
    name, group, status = (
        next(iter(columns.headed(keys)), None)
        for keys in (headings.FULL_NAME, {heading_key(_GROUP)}, {"status"})
    )
    # The last of the times is the grade's.
    when = next(iter(columns.headed(_HANDED_IN) or _time_columns(table)[-2:-1]), None)
    times = read_times({row[when] for row in table.rows})
    is_english = bool(columns.headed({"maximumgrade", "lastmodifiedsubmission"}))
    for row in table.rows:
        said = row[status].strip("- ") if is_english else ""
        has_handed_in = said.startswith("Submitted") if said else row[when] not in ("", "-")
        yield _Participant(
            Submitter(row[0], row[name]), row[group], said, times.get(row[when]), has_handed_in
        )


def _with_numbers_first(table: Table) -> Table:
    """As Moodle has them, though someone may have moved the columns."""
    at = next((at for at, cell in enumerate(table.header.cells) if heading_key(cell) in _IDENTIFIER), 0)

    def moved(row: Row) -> Row:
        return replace(row, cells=(row[at], *row.cells[:at], *row.cells[at + 1 :]))

    return replace(table, header=moved(table.header), rows=tuple(map(moved, table.rows)))


def _participants(table: Table) -> list[Row]:
    return [row for row in table.rows if _PARTICIPANT.fullmatch(row[0]) and any(row.cells[1:])]


def _number(row: Row) -> str:
    return re.sub(r"\D", "", row[0])


def _time_columns(table: Table) -> list[int]:
    columns = range(len(table.header.cells))
    return [each for each in columns if all(_TIME_OR_NEVER.fullmatch(row[each]) for row in table.rows)]


def _as_a_folder(name: str) -> str:
    """Without what Moodle removes from a file's name."""
    return " ".join(re.sub(r"""[&<>"`|':\\/]""", "", name.replace("_", " ")).casefold().split())
