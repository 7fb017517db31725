"""Pairing students with a gradebook's rows. Where two pairings are possible, neither is made."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from grader.classroom.downloads.moodle import MOODLE
from grader.course.headings import heading_key
from grader.course.quotes import rows_named
from grader.model.results import StudentResult
from grader.reports.gradebooks.gradebook import GradebookRow


@dataclass(frozen=True)
class MatchedRow:
    student: StudentResult
    entry: GradebookRow
    by_id: bool  # exactly, which outranks any other claim to the row
    doubt: str = ""  # why a person should check it


@dataclass
class Matching:
    pairs: list[MatchedRow] = field(default_factory=list)
    unmatched_students: list[tuple[StudentResult, str]] = field(default_factory=list)  # each with the cause
    unmatched_entries: list[GradebookRow] = field(default_factory=list)


def match(students: Sequence[StudentResult], entries: Sequence[GradebookRow]) -> Matching:
    finder = _Finder(students, entries)
    proposals = [finder.propose(student) for student in students]
    # If two students fit one row, a match by id wins. If they fit equally well, neither gets it.
    claims = Counter((each.entry, each.by_id) for each in proposals if isinstance(each, MatchedRow))
    matching = Matching()
    for student, each in zip(students, proposals, strict=True):
        if isinstance(each, str):
            matching.unmatched_students.append((student, each))
        elif claims[each.entry, each.by_id] > 1 or (not each.by_id and claims[each.entry, True]):
            matching.unmatched_students.append((student, f"another student also fits {_rows([each.entry])}"))
        else:
            matching.pairs.append(each)
    paired = {pair.entry for pair in matching.pairs}
    matching.unmatched_entries = [entry for entry in entries if entry not in paired]
    return matching


class _Finder:
    def __init__(self, students: Sequence[StudentResult], entries: Sequence[GradebookRow]) -> None:
        self.by_address = _index(entries, lambda entry: [entry.address])
        self.platforms = tuple({f"{address.partition(' ')[0]} " for address in self.by_address})
        self.by_id = _index(entries, _id_keys)
        self.by_serial = _index(entries, lambda entry: [entry.serial.casefold()])
        self.by_number = _index(entries, lambda entry: map(_number_key, entry.ids))
        self.by_name = _index(entries, lambda entry: [_name_key(entry.name)])
        self.name_counts = Counter(_name_key(student.name) for student in students)

    def propose(self, student: StudentResult) -> MatchedRow | str:
        """The student's row, or why there is none."""
        if student.repo.startswith(self.platforms):
            return self._from_the_download(student)
        key, name = student.id.casefold(), _name_key(student.name)
        namesakes = self.by_name[name]
        serials = [entry for entry in self.by_serial[key] if not _are_strangers(student, entry)]
        exact = list(dict.fromkeys(self.by_id[key] + serials))
        if found := exact or self.by_number[_number_key(key)]:
            if len(found) > 1:
                return f"the id fits {_rows(found)}"
            if namesakes and found[0] not in namesakes:
                return f"the id fits {_rows(found)}, but the name fits {_rows(namesakes)}"
            if not exact:
                return MatchedRow(student, found[0], by_id=False, doubt="by id, apart from leading zeros")
            doubt = "by id, but the names differ" if _are_strangers(student, found[0]) else ""
            return MatchedRow(student, found[0], by_id=True, doubt=doubt)
        if not namesakes:
            return "no row has this id or name"
        if len(namesakes) > 1:
            return f"no row has this id, and the name fits {_rows(namesakes)}"
        if self.name_counts[name] > 1:
            return "no row has this id, and another student has this name"
        return MatchedRow(student, namesakes[0], by_id=False, doubt="by name alone")

    def _from_the_download(self, student: StudentResult) -> MatchedRow | str:
        """The platform's own number decides. Moodle numbers its groups too, so there a name can refute it."""
        found = self.by_address[student.repo]
        is_moodles = MOODLE.id_in(student.repo) is not None
        if len(found) > 1:
            return f"the id fits {_rows(found)}"
        if found and not (is_moodles and _are_strangers(student, found[0])):
            return MatchedRow(student, found[0], by_id=True)
        if is_moodles:
            return "no row has this number and name. For a group, grade with this worksheet as the roster"
        return "no row has this id"


def _index(
    entries: Sequence[GradebookRow], keys: Callable[[GradebookRow], Iterable[str]]
) -> defaultdict[str, list[GradebookRow]]:
    index = defaultdict(list)
    for entry in entries:
        for key in set(keys(entry)) - {""}:
            index[key].append(entry)
    return index


def _id_keys(entry: GradebookRow) -> list[str]:
    return [key.casefold() for each in entry.ids for key in (each, each.partition("@")[0])]


def _number_key(student_id: str) -> str:
    """A spreadsheet turns 007 into 7."""
    return student_id.lstrip("0") if student_id.isdecimal() else ""


def _words(name: str) -> list[str]:
    return sorted(filter(None, map(heading_key, re.split(r"[\s,-]+", name))))


def _name_key(name: str) -> str:
    """The same for "Sample One" and "ONE, Sample". Blank for anything less than a full name."""
    words = _words(name)
    return " ".join(words) if len(words) > 1 else ""


def _are_strangers(student: StudentResult, entry: GradebookRow) -> bool:
    """Whether both have names, and not a word in common."""
    ours, theirs = set(_words(student.name)), set(_words(entry.name))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _rows(entries: Iterable[GradebookRow]) -> str:
    return rows_named(sorted(entry.row.number for entry in entries))
