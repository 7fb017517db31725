"""Extensions that were given in Moodle. Its worksheet has them in a student's status, or as a due date."""

from dataclasses import replace
from datetime import datetime

from grader.classroom.downloads.times import read_times
from grader.course.columns import Columns
from grader.course.deadlines import is_later
from grader.course.headings import heading_key
from grader.course.tables import Row

_STATUS = frozenset(map(heading_key, ["Status", "Κατάσταση", "Estado", "Statut", "Stato"]))
_DUE = frozenset(map(heading_key, ["Due date", "Data de entrega"]))  # there only if someone has an override
_HEADING = "Extension in Moodle"


def with_extensions(columns: Columns, deadline: datetime | None) -> Columns:
    """In the roster's column for them. What the instructor has written in such a column stands."""
    table, granted = columns.table, _granted(columns, deadline) if deadline else {}
    header = ["" if heading_key(each) in _DUE else each for each in table.header.cells]
    columns = replace(columns, table=replace(table, header=replace(table.header, cells=tuple(header))))
    if not granted:
        return columns
    own, width = columns.find("deadline"), len(header)
    rows = tuple(
        replace(row, cells=(*map(row.__getitem__, range(width)), row[own] or granted.get(row, "")))
        for row in table.rows
    )
    table = replace(table, header=replace(table.header, cells=(*header, _HEADING)), rows=rows)
    return replace(columns, table=table, chosen={**(columns.chosen or {}), "deadline": _HEADING})


def _granted(columns: Columns, deadline: datetime) -> dict[Row, str]:
    rows = columns.table.rows
    status, due = (next(iter(columns.headed(keys)), None) for keys in (_STATUS, _DUE))
    # "Submitted for grading - Extension granted until: Friday, 4 April 2025, 11:59 PM - "
    until = {row: row[status].rpartition(": ")[2].strip("- ") for row in rows}
    extensions, dues = read_times(set(until.values())), read_times({row[due] for row in rows})
    usual = min(dues.values(), default=None)
    granted = {}
    for row in rows:
        time = extensions.get(until[row]) or dues.get(row[due])
        if time and time != usual and is_later(zoned := time.replace(tzinfo=deadline.tzinfo), deadline):
            granted[row] = zoned.isoformat(timespec="minutes")
    return granted
