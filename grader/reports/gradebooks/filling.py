"""Deciding what goes into each student's cell, and telling the instructor before they upload."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from grader.course.quoting import rows_named, shown
from grader.course.tables import with_cells
from grader.course.values import parse_points
from grader.errors import InputError
from grader.reports.gradebooks.gradebook import Entry, Gradebook
from grader.reports.gradebooks.matching import Matching, Pair, match
from grader.results import Results, StudentResult
from grader.text import counted, one_line


@dataclass(frozen=True)
class Filled:
    gradebook: Gradebook
    matching: Matching
    marks: tuple[tuple[Pair, str], ...]
    skipped: tuple[tuple[Pair, str], ...]  # each with the cause

    def content(self) -> bytes:
        cells = {pair.entry.row: mark for pair, mark in self.marks}
        return with_cells(self.gradebook.table, self.gradebook.column, cells)


def fill(gradebook: Gradebook, results: Results) -> Filled:
    matching = match(results.students, gradebook.entries)
    marks, skipped = [], []
    for pair in matching.pairs:
        if pair.student.score is None:
            skipped.append((pair, f"no score ({pair.student.status})"))
        elif pair.entry.locked:
            skipped.append((pair, pair.entry.locked))
        else:
            marks.append((pair, _scaled(pair.student, gradebook)))
    return Filled(gradebook, matching, tuple(marks), tuple(skipped))


def _scaled(student: StudentResult, gradebook: Gradebook) -> str:
    """Digits and a decimal mark, so never a formula. Never above the maximum, which Moodle would skip."""
    score, most = student.score, student.max_score
    if not (isinstance(score, int | float) and most > 0 and 0 <= score <= most):
        raise InputError(f"The results give {student.id} {score!r} out of {most!r}, which cannot be scaled.")
    maximum = Decimal(str(gradebook.maximum))
    points = Decimal(str(score)) * maximum / Decimal(str(most))
    rounded = min(points.copy_abs().quantize(Decimal("0.01"), ROUND_HALF_UP), maximum)
    return f"{rounded:f}".replace(".", gradebook.decimal_mark)


def summarize(filled: Filled, output: Path) -> str:
    """What the instructor should know before uploading."""
    return "\n".join(one_line(line, width=1000) for line in _lines(filled, output))


def _lines(filled: Filled, output: Path) -> Iterator[str]:
    gradebook, matching = filled.gradebook, filled.matching
    table, column = gradebook.table, gradebook.column
    yield from table.notices
    marks = counted(len(filled.marks), "mark")
    yield f"Wrote {marks} to {output}, under {shown(table.header[column])}, out of {gradebook.maximum:g}."
    sections = {
        "Marks that replace another": [
            f"{_student(pair.student)}: {pair.entry.row[column]} is now {mark}"
            for pair, mark in filled.marks
            if _changes(pair.entry.row[column], mark)
        ],
        "Matches to check": [
            f"{_student(p.student)} is {_entry(p.entry)}: {p.doubt}" for p in matching.pairs if p.doubt
        ],
        "Left as they were": [_skipped(pair, cause, column) for pair, cause in filled.skipped],
        "Students not matched to a row": [_unmatched(*each) for each in matching.unmatched_students],
        "Rows not matched to a student": [_entry(entry) for entry in matching.unmatched_entries],
    }
    for title, lines in sections.items():
        if lines:
            yield from ["", f"{title} ({len(lines):,}):", *(f"  {line}" for line in lines)]
    if risky := [row.number for row in table.rows if any(map(_looks_like_formula, row.cells))]:
        yield ""
        yield f"A downloaded cell in {rows_named(risky)} looks like a formula. Upload the file unopened."


def _student(student: StudentResult) -> str:
    return f"{student.id} ({student.name})" if student.name else student.id


def _unmatched(student: StudentResult, cause: str) -> str:
    score = "no score" if student.score is None else f"{student.score} of {student.max_score}"
    return f"{_student(student)}, {score}: {cause}"


def _entry(entry: Entry) -> str:
    return f"row {entry.row.number}, {entry.name} ({next(filter(None, entry.ids), entry.serial)})"


def _skipped(pair: Pair, cause: str, column: int) -> str:
    cell = pair.entry.row[column]
    return f"{_student(pair.student)}: {cause}; {f'keeps {cell}' if cell else 'stays blank'}"


def _changes(old: str, new: str) -> bool:
    try:
        return parse_points(old, may_be_thousands=False) != parse_points(new, may_be_thousands=False)
    except ValueError:
        return bool(old)


def _looks_like_formula(cell: str) -> bool:
    return cell.startswith(("=", "+", "-", "@")) and bool(cell[1:].strip("0123456789., "))
