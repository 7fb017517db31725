"""What the desk calls students: by their names, or by aliases while staff mark without knowing whose."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache
from itertools import count
from typing import TypeVar, cast

from msgspec import Struct, structs

from grader.desk.books import Index, Sheet
from grader.desk.masks import Authors, Phrases, in_others_code, known_by
from grader.model.decisions import Decision, describe
from grader.model.results import StudentResult
from grader.reasons import Atom, Reason, Value, sentence
from grader.reports.privacy import telling_names
from grader.storage import digest
from grader.text import file_stem

T = TypeVar("T")

_LETTERS, _CODE_LENGTH = "BCDFGHJKLMNPQRSTVWXZ", 5  # without vowels, they spell no word
_ALIAS = re.compile(rf"\bStudent ([{_LETTERS}]{{{_CODE_LENGTH}}})\b")
_ADDRESS = r"\S+://\S+|\S+@\S+|(?<![^\s'\"(])/[^\s/]+/\S+"  # it often holds a username
_ID_VALUES = ("ids", "old_id", "command")  # in these values of a reason, even "7" is a student
_ABOUT_BRANCHES = tuple(
    f"repo.{name}"
    for name in ("on-branch", "under-tag", "branches", "unknown-ref", "ambiguous-ref", "default-changed")
)


class Names:
    """As the roster has them."""

    are_hidden = False

    def key(self, id: str) -> str:
        """In an address."""
        return file_stem(id)

    def id_at(self, key: str, index: Index) -> str | None:
        return index.ids.get(key)

    def row(self, id: str, in_roster: int) -> int:
        """Where they stand in a list."""
        return in_roster

    def label(self, id: str) -> str:
        return id

    def searchable(self, student: StudentResult) -> str:
        return f"{student.id} {student.name} {student.team or ''}"

    def team(self, student: StudentResult) -> str | None:
        return student.team

    def in_feedback(self, sheet: Sheet, student: StudentResult) -> StudentResult:
        return student

    def masked(self, text: str, sheet: Sheet | None = None, student: StudentResult | None = None) -> str:
        """`sheet` and `student` go with what the grader wrote about them, and not with what staff did."""
        return text

    def in_work(self, shown: T, *authors: StudentResult) -> T:
        """Their code or output, or a record that holds some."""
        return shown

    def path(self, path: str, *authors: StudentResult) -> str:
        return path

    def described(self, decision: Decision) -> str:
        return str(describe(decision))

    def unmasked(self, typed: str) -> str:
        return typed


REAL_NAMES = Names()


class Aliases(Names):
    """A student has the same alias in every assignment, and at every start of the desk."""

    are_hidden = True

    def __init__(self, indexes: Sequence[Index]) -> None:
        self._results = defaultdict(list)  # by id, from every assignment
        for index in indexes:
            for each in (*index.former_students, *index.students):
                self._results[each.id].append(each)
        self._students: dict[str, StudentResult] = {}  # by code
        for id, (*_, student) in sorted(self._results.items()):
            self._students[next(code for code in _codes(id) if code not in self._students)] = student
        self._codes = {student.id: code for code, student in self._students.items()}
        self._rows = {self._students[code].id: row for row, code in enumerate(sorted(self._students))}
        self._known = self._phrases(known_by)
        self._in_code = self._phrases(in_others_code)
        self._authors = lru_cache(256)(self._find_authors)
        self._ids = Phrases({id: self.label(id) for id in self._codes})

    def key(self, id: str) -> str:
        return self._codes[id]

    def id_at(self, key: str, index: Index) -> str | None:
        return self._students[key].id if key in self._students else None

    def row(self, id: str, in_roster: int) -> int:
        return self._rows[id]

    def label(self, id: str) -> str:
        return f"Student {self._codes.get(id, 'unknown')}"

    def searchable(self, student: StudentResult) -> str:
        return self.label(student.id)

    def team(self, student: StudentResult) -> str | None:
        return student.team and next(_codes(student.team.casefold()))

    def in_feedback(self, sheet: Sheet, student: StudentResult) -> StudentResult:
        override = student.override
        return replace(
            student,
            id=self.label(student.id),
            name="",
            repo="",
            program=self.in_work(student.program, student),
            checks=self.in_work(student.checks, student),
            accepted_fix=self.in_work(student.accepted_fix, student),
            team=self.team(student),
            message=self.masked(student.message, sheet, student),
            notes=tuple(self.masked(each, sheet, student) for each in student.notes),
            comments=tuple(self._of(student).in_paths(self.masked(each)) for each in student.comments),
            override=override and replace(override, reason=self.masked(override.reason)),
        )

    def masked(self, text: str, sheet: Sheet | None = None, student: StudentResult | None = None) -> str:
        if sheet and student:
            for each in sheet.reasons_about(student):
                if isinstance(each, Reason) and (told := sentence(each, "staff")) in text:
                    text = text.replace(told, sentence(self._without_ids(each, self._of(student)), "staff"))
            own = [rf"\S*(?<!\w){re.escape(student.repo)}(?!\w)\S*"] if len(student.repo) > 2 else []
            text = re.sub(f"(?:{'|'.join([*own, _ADDRESS])})(?<![.,:;])", "[address]", text)
            text = self._of(student).in_paths(text)
        id, colon, rest = text.partition(": ")  # as a refusal begins
        if colon and id in self._codes:
            text = self.label(id) + colon + self._authors((id,)).in_paths(rest)
        return self._known.replaced(text)

    def in_work(self, shown: T, *authors: StudentResult) -> T:
        """A classmate's name becomes their alias, since in a copy it shows whose the work was."""
        theirs = self._of(*authors)
        return cast(T, _with_texts(shown, lambda text: self._in_code.replaced(theirs.in_text(text))))

    def path(self, path: str, *authors: StudentResult) -> str:
        return self._known.replaced(self._of(*authors).in_path(path))

    def described(self, decision: Decision) -> str:
        file = decision.file and self._authors((decision.student,)).in_path(decision.file)
        return self.masked(super().described(structs.replace(decision, file=file)))

    def unmasked(self, typed: str) -> str:
        """Comments and notes are stored with real names, since students and other staff read them."""

        def real(found: re.Match[str]) -> str:
            student = self._students.get(found[1])
            # Feedback can keep a classmate out of a comment only under a name that it can recognise.
            return (
                found[0]
                if student is None
                else student.name
                if student.name in telling_names(student)
                else student.id
            )

        return _ALIAS.sub(real, typed)

    def _phrases(self, names: Callable[[StudentResult], Iterable[str]]) -> Phrases:
        spelt = {(each.id, each.name): each for each in self._everywhere(self._results)}.values()
        return Phrases({name: self.label(each.id) for each in spelt for name in names(each)})

    def _of(self, *students: StudentResult) -> Authors:
        return self._authors(tuple(each.id for each in students))

    def _find_authors(self, ids: tuple[str, ...]) -> Authors:
        """With their teammates, and as every assignment knows them."""
        team = {*ids, *(id for each in self._everywhere(ids) for id in each.teammates)}
        return Authors(self._everywhere(team))

    def _everywhere(self, ids: Iterable[str]) -> list[StudentResult]:
        return [each for id in ids for each in self._results.get(id, ())]

    def _without_ids(self, words: Reason, authors: Authors, *, is_an_id: bool = False) -> Reason:
        def masked(value: Value, is_an_id: bool) -> Value:
            if isinstance(value, tuple):
                parts = [cast(Atom, masked(each, is_an_id)) for each in value]
                return tuple(sorted(parts, key=str) if is_an_id else parts)  # or the ids' order would tell
            if isinstance(value, Reason):
                return self._without_ids(value, authors, is_an_id=is_an_id)
            if words.code in _ABOUT_BRANCHES and isinstance(value, str):
                return authors.in_path(value)
            return self._ids.replaced(value) if is_an_id and isinstance(value, str) else value

        values, staff_values = (
            {name: masked(value, is_an_id or name in _ID_VALUES) for name, value in each.items()}
            for each in (words.values, words.staff_values)
        )
        return Reason(words.code, values, staff_values)


def _with_texts(value: object, change: Callable[[str], str]) -> object:
    """With every text in it changed, however deep it lies."""
    if isinstance(value, list | tuple):
        return type(value)(_with_texts(each, change) for each in value)
    if isinstance(value, Struct):
        return structs.replace(
            value, **{name: _with_texts(each, change) for name, each in structs.asdict(value).items()}
        )
    if is_dataclass(value) and not isinstance(value, type):
        return replace(
            value, **{each.name: _with_texts(getattr(value, each.name), change) for each in fields(value)}
        )
    return change(value) if isinstance(value, str) else value


def _codes(text: str) -> Iterator[str]:
    for attempt in count():
        numbers = bytes.fromhex(digest(text, attempt))[:_CODE_LENGTH]
        yield "".join(_LETTERS[each % len(_LETTERS)] for each in numbers)
