"""The class list, from the file that the instructor already has."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from grader.course import headings
from grader.course.columns import Columns, recognizer
from grader.course.deadlines import date_in, parse_deadline
from grader.course.headings import Kinds, heading_key
from grader.course.ids import check_ids, student_rows
from grader.course.quotes import is_address, rows_named, shown
from grader.course.settings import Membership
from grader.course.tables import Row, read_table
from grader.errors import InputError
from grader.repos.uploads import Uploads
from grader.text import listed, one_line

ROLES: Mapping[str, Kinds] = {
    "id": headings.IDS,
    "name": (headings.FULL_NAME, headings.NAME, headings.STUDENT),
    "first_name": (headings.FIRST_NAME, headings.NAME),
    "last_name": (headings.LAST_NAME,),
    "username": (headings.GIT_LOGIN, headings.LOGIN),
    "email": (headings.EMAIL,),
    "repo": (headings.REPO, headings.FOLDER),
    "ref": (headings.REF,),
    "deadline": (headings.DEADLINE,),
    "team": (headings.TEAM,),
    "marker": (headings.MARKER,),
    "locale": (frozenset({"locale"}),),  # not "language", which may mean Python or C
}

_NOTHING = frozenset({"-", "–", "—", "n/a", "#n/a", "na", "none", "null", "nan"})
# A column with one of these words in its heading may have been meant to change a mark.
_HINTS = {"deadline": re.compile("deadline|extension|duedate"), "ref": re.compile("branch|commit")}

_FIELD = re.compile(r"\{([^{}]+)\}")
# Where a URL, and git's user@host:path, name the host.
_HOST = re.compile(r"[^/]*://[^/]*|[^/:]*:")
_WAY_OUT = re.compile(r"(^|/)[. ]*(/|$)|^[-~]|[:\\\x00-\x1f]")


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    repo: str  # as written, or "" for none. In a download, who the platform says they are
    ref: str | None = None
    deadline: datetime | None = None
    team: str | None = None
    locale: str | None = None
    marker: str | None = None
    uploads: Uploads | None = None  # if the work comes from a download
    row: Row = dataclasses.field(default=Row(0, ()), compare=False, repr=False)

    @property
    def work(self) -> str | Uploads:
        """For `open_work`."""
        return self.uploads or self.repo


@dataclass(frozen=True)
class Roster:
    students: tuple[Student, ...]
    folder: Path  # what a relative `repo` starts from
    notices: tuple[str, ...] = ()
    unclaimed: tuple[str, ...] = ()  # the files of a download that belong to nobody


def require_on_a_roster(only: Iterable[str], rosters: Iterable[Roster]) -> None:
    if strangers := sorted(set(only) - {student.id for roster in rosters for student in roster.students}):
        raise InputError(f"--only {one_line(strangers[0])}: the roster has no such id.")


@dataclass(frozen=True)
class Template:
    """Builds an address from a row: https://github.com/org/course-{username}.

    Messages never quote the text, which may hold a token.
    """

    text: str

    def __post_init__(self) -> None:
        if not self.fields or re.search("[{}]", _FIELD.sub("", self.text)):
            raise InputError("--repo-template must name a column in braces, as in .../course-{username}.")
        if (host := _HOST.match(self.text)) and "{" in host[0]:
            raise InputError("--repo-template must spell out the host: a column can only fill in the path.")

    @property
    def fields(self) -> list[str]:
        return _FIELD.findall(self.text)

    def fill(self, cells: Mapping[str, str]) -> str:
        """Raises ValueError if this row can have no address."""
        for field, cell in cells.items():
            if not cell:
                raise ValueError(f"{{{field}}} is blank")
            if _WAY_OUT.search(cell):
                raise ValueError(f"{{{field}}} cannot be part of an address")
        escape = quote if "://" in self.text else str
        return _FIELD.sub(lambda field: escape(cells[field[1]]), self.text)


def read_roster(
    path: Path,
    *,
    template: str | None = None,
    encoding: str | None = None,
    timezone: str | None = None,
    columns: Mapping[str, str] | None = None,
    course: Membership | None = None,
) -> Roster:
    addresses = Template(template) if template else None
    found = roster_columns(path, encoding, columns or {}, course, addresses.fields if addresses else ())
    return students_of(found, timezone, addresses)


def roster_columns(
    path: Path,
    encoding: str | None,
    chosen: Mapping[str, str],
    course: Membership | None,
    other_headings: Sequence[str] = (),
) -> Columns:
    if unknown := sorted(set(chosen) - set(ROLES)):
        raise InputError(f"[columns] has no key {shown(unknown[0])}. Its keys are {listed(ROLES)}.")
    table = read_table(path, recognizer(ROLES, [*chosen.values(), *other_headings]), encoding)
    found = Columns(table, ROLES, chosen)
    return _with_own_extensions(found, course) if course and "deadline" not in chosen else found


def students_of(
    columns: Columns, timezone: str | None, template: Template | None = None, *, has_repos: bool = True
) -> Roster:
    return _Reader(columns, template, timezone, has_repos).read()


def _with_own_extensions(columns: Columns, course: Membership) -> Columns:
    """In a course, an extension is for one assignment, and its column says which: "hw1 extension"."""
    table, name = columns.table, heading_key(course.name)
    own = {key for word in headings.DEADLINE for key in (name + word, word + name, f"{word}for{name}")}
    if not course.share_roster and not columns.headed(own):
        return columns
    for column in columns.headed(headings.DEADLINE):
        if any(_optional(row, column) for row in table.rows):
            raise table.error(
                table.header,
                f"{shown(table.header[column])} does not say which assignment it is for. Give each its own "
                f'column, such as "{course.name} extension".',
            )
    if columns.headed(own):
        return replace(columns, roles={**ROLES, "deadline": (frozenset(own),)})
    # With no column of its own, one that may have been meant for it is still remarked on.
    others = {heading_key(other) for other in course.share_roster}
    unplaced = [
        key
        for key in map(heading_key, table.header.cells)
        if _HINTS["deadline"].search(key) and (name in key or not any(other in key for other in others))
    ]
    return columns if unplaced else replace(columns, chosen={**(columns.chosen or {}), "deadline": ""})


class _Reader:
    def __init__(
        self, columns: Columns, template: Template | None, timezone: str | None, has_repos: bool
    ) -> None:
        self.table, self.template, self.timezone = columns.table, template, timezone
        self.notices = list(self.table.notices)
        self.remarks: defaultdict[str, list[int]] = defaultdict(list)  # each is said once, with its rows
        self.id = columns.require("id")
        self.spare_ids = [each for kind in headings.IDS for each in columns.headed(kind) if each != self.id]
        self.name = _name_columns(columns)
        self.repo = columns.find("repo") if has_repos else None
        if has_repos and not template:
            self.repo = columns.require("repo", " Or give --repo-template, or --submissions.")
        self.ref, self.deadline = columns.find("ref"), columns.find("deadline")
        self.team, self.locale = columns.find("team"), columns.find("locale")
        self.marker = columns.find("marker")
        self.dates = tuple({date_in(row[self.deadline]) for row in self.table.rows})
        self.fields = {field: _field_column(columns, field) for field in template.fields} if template else {}
        self._explain_columns(columns)

    def read(self) -> Roster:
        rows = student_rows(self.table, self.id, self.notices)
        ids = [(row, student_id) for row in rows if (student_id := self._id(row))]
        if not ids:
            raise InputError(f"{self.table.path} has no students below its header.")
        check_ids(self.table, ids)
        students = tuple(replace(self._student(row, student_id), row=row) for row, student_id in ids)
        remarks = (f"{self.table.path}, {rows_named(rows)}: {text}" for text, rows in self.remarks.items())
        return Roster(students, self.table.path.absolute().parent, (*self.notices, *remarks))

    def _student(self, row: Row, student_id: str) -> Student:
        return Student(
            student_id,
            self._name(row),
            self._repo(row),
            self._ref(row),
            self._deadline(row),
            self._label(row, "team", self.team),
            locale=_optional(row, self.locale) or None,
            marker=self._label(row, "marker", self.marker),
        )

    def _label(self, row: Row, role: str, column: int | None) -> str | None:
        return self._not_an_address(row, role, " ".join(_optional(row, column).split())) or None

    def _id(self, row: Row) -> str | None:
        if row[self.id]:
            return row[self.id]
        for spare in self.spare_ids:
            if row[spare]:
                self.remarks[f"no id, so {shown(self.table.header[spare])} stands in."].append(row.number)
                return row[spare]
        if _optional(row, self.repo):
            raise self.table.error(row, "there is a repository, but no id to record its mark under.")
        self.remarks["left out, for lack of an id."].append(row.number)
        return None

    def _name(self, row: Row) -> str:
        name = " ".join(word for column in self.name for word in row[column].split())
        return self._not_an_address(row, "name", name)

    def _repo(self, row: Row) -> str:
        own = "" if self.repo in self.fields.values() else _optional(row, self.repo)
        if own:
            if self.template:
                self.remarks["the roster's own address is used, and not the template."].append(row.number)
            return own
        if not self.template:
            if self.repo is not None:
                self.remarks["no repository."].append(row.number)
            return ""
        try:
            return self.template.fill({field: row[column] for field, column in self.fields.items()})
        except ValueError as error:
            self.remarks[f"no repository, since {error}."].append(row.number)
            return ""

    def _ref(self, row: Row) -> str | None:
        return self._not_an_address(row, "ref", _optional(row, self.ref)) or None

    def _deadline(self, row: Row) -> datetime | None:
        text = _optional(row, self.deadline)
        try:
            return parse_deadline(text, self.timezone, self.dates) if text else None
        except InputError as error:
            raise self.table.error(row, f"in the deadline, {error}") from None

    def _not_an_address(self, row: Row, role: str, cell: str) -> str:
        if is_address(cell):
            raise self.table.error(row, f"an address stands where the {role} should. Is a cell missing?")
        return cell

    def _explain_columns(self, columns: Columns) -> None:
        header, chosen = self.table.header, columns.chosen or {}
        if "id" not in chosen and self.spare_ids and header[self.id] != "id":
            self.remarks[f"the ids come from {shown(header[self.id])}."].append(header.number)
        for role, hint in _HINTS.items():
            read = columns.find(role)
            for heading in header.cells:
                if role not in chosen and read is None and hint.search(heading_key(heading)):
                    remark = f"{shown(heading)} is not read. If it is the {role}, name it under [columns]."
                    self.remarks[remark].append(header.number)


def _optional(row: Row, column: int | None) -> str:
    return "" if row[column].casefold() in _NOTHING else row[column]


def _name_columns(columns: Columns) -> list[int | None]:
    """The columns that make up a name. If there is a surname column, "Name" is the first name."""
    whole, first, last = (columns.find(role) for role in ("name", "first_name", "last_name"))
    return [first, last] if whole in (None, first) else [whole]


def _field_column(columns: Columns, field: str) -> int:
    """A template's field is a heading or else a role, so {username} also finds "Όνομα χρήστη"."""
    role = field.strip().casefold()
    rivals = [] if role in (columns.chosen or {}) else columns.headed({heading_key(field)})
    if rivals:
        return columns.only(rivals, f"{{{field}}}", "Rename one of them.")
    if role in ROLES and (column := columns.find(role)) is not None:
        return column
    raise columns.missing(f"no column {shown(field)}", "Correct --repo-template.")
