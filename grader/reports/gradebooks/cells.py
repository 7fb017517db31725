"""Deciding what goes into each student's cell, and telling the instructor before they upload."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from grader.course.quotes import rows_named, shown
from grader.course.tables import Row, excerpt, with_cells
from grader.course.values import parse_points
from grader.errors import InputError
from grader.model.points import exact
from grader.model.points import shown as points_shown
from grader.model.results import Results, StudentResult
from grader.reports.gradebooks.gradebook import Gradebook, GradebookRow
from grader.reports.gradebooks.open_questions import open_questions, score_of
from grader.reports.gradebooks.row_pairs import MatchedRow, Matching, match
from grader.reports.wording import under_titles, who
from grader.text import counted, line_by_line

_HUNDREDTH = Decimal("0.01")


@dataclass(frozen=True)
class Filled:
    gradebook: Gradebook
    results: Results
    matching: Matching
    marks: tuple[tuple[MatchedRow, str], ...]
    skipped: tuple[tuple[MatchedRow, str], ...]  # each with the cause


def fill(gradebook: Gradebook, results: Results) -> Filled:
    matching = match(results.students, gradebook.entries)
    marks, skipped = [], []
    for pair in matching.pairs:
        if pair.student.score is None:
            skipped.append((pair, f"no score ({pair.student.status})"))
        elif pair.student.provisional and pair.student.status == "no-submission" and not pair.student.score:
            skipped.append((pair, "no work yet, and graded before the deadline"))
        elif pair.entry.locked:
            skipped.append((pair, pair.entry.locked))
        else:
            marks.append((pair, scaled(pair.student, gradebook.maximum).replace(".", gradebook.decimal_mark)))
    return Filled(gradebook, results, matching, tuple(marks), tuple(skipped))


def upload(columns: Sequence[Filled], *, only_ours: bool) -> bytes:
    """The file to upload, from the columns that were filled in one download.

    With `only_ours` it has no other assignment, and no student who gets no mark from us.
    """
    first = columns[0].gradebook
    ours = [filled.gradebook.column for filled in columns]
    if shared := [column for column in ours if ours.count(column) > 1]:
        cause = f"two assignments would both go under {shown(first.table.header[shared[0]])}."
        raise first.table.error(first.table.header, cause)
    cells: dict[Row, dict[int, str]] = defaultdict(dict)
    for filled in columns:
        for pair, mark in filled.marks:
            cells[pair.entry.row][filled.gradebook.column] = mark
    if not only_ours:
        return with_cells(first.table, cells)
    headings: dict[Row, dict[int, str]] = {row: {} for row in first.heading_rows}
    return excerpt(first.table, headings | cells, {*first.needed_columns, *ours})


def scaled(student: StudentResult, out_of: float) -> str:
    """Digits and a point, so never a formula. Never above the maximum, which Moodle would skip."""
    score, most = student.score, student.max_score
    if not (isinstance(score, int | float) and most > 0 and 0 <= score <= most + max(student.adjustment, 0)):
        raise InputError(f"The results give {student.id} {score!r} out of {most!r}, which cannot be scaled.")
    share = score / most if student.share is None else student.share  # older results hold no share
    points, maximum = abs(exact(share * out_of)), Decimal(str(out_of))
    rounded = Decimal(str(points)).quantize(_HUNDREDTH, ROUND_HALF_UP)
    if not 0 < rounded < maximum:  # rounding alone must not give all the points, or none
        rounded = Decimal(str(points_shown(points, out_of))).quantize(_HUNDREDTH)
    return f"{min(rounded, maximum):f}"


def summarize(columns: Sequence[Filled], output: Path) -> str:
    """What the instructor should know before uploading."""
    table = columns[0].gradebook.table
    lines = list(table.notices)
    for filled in columns:
        lines += [*_lines(filled, output), ""]
    if risky := [row.number for row in table.rows if any(map(_looks_like_formula, row.cells))]:
        lines.append(
            f"A downloaded cell in {rows_named(risky)} looks like a formula. Upload the file unopened."
        )
    return line_by_line(lines).rstrip()


def _lines(filled: Filled, output: Path) -> Iterator[str]:
    gradebook, matching = filled.gradebook, filled.matching
    table, column = gradebook.table, gradebook.column
    marks = counted(len(filled.marks), "mark")
    yield f"Wrote {marks} to {output}, under {shown(table.header[column])}, out of {gradebook.maximum:g}."
    sections = open_questions(filled.results) | {
        "Marks that replace another": [
            f"{who(pair.student)}: {pair.entry.row[column]} is now {mark}"
            for pair, mark in filled.marks
            if _changes(pair.entry.row[column], mark)
        ],
        "A bonus above the maximum, to add by hand": [
            f"{who(pair.student)}: has {pair.student.score} of {pair.student.max_score}, and gets {mark} here"
            for pair, mark in filled.marks
            if (pair.student.score or 0) > pair.student.max_score
        ],
        "Matches to check": doubts(matching),
        "Left as they were": [_skipped(pair, cause, column) for pair, cause in filled.skipped],
        "Students not matched to a row": unmatched(matching),
        "Rows not matched to a student": [_entry(entry) for entry in matching.unmatched_entries],
    }
    yield from under_titles(sections)


def doubts(matching: Matching) -> list[str]:
    return [f"{who(p.student)} is {_entry(p.entry)}: {p.doubt}" for p in matching.pairs if p.doubt]


def unmatched(matching: Matching) -> list[str]:
    return [_unmatched(*each) for each in matching.unmatched_students]


def _unmatched(student: StudentResult, cause: str) -> str:
    return f"{who(student)}, {score_of(student)}: {cause}"


def _entry(entry: GradebookRow) -> str:
    return f"row {entry.row.number}, {entry.name} ({next(filter(None, entry.ids), entry.serial)})"


def _skipped(pair: MatchedRow, cause: str, column: int) -> str:
    cell = pair.entry.row[column]
    return f"{who(pair.student)}: {cause}; {f'keeps {cell}' if cell else 'stays blank'}"


def _changes(old: str, new: str) -> bool:
    try:
        return parse_points(old, may_be_thousands=False) != parse_points(new, may_be_thousands=False)
    except ValueError:
        return bool(old) and not old.startswith("Needs Grading")  # which is how Blackboard says "none yet"


def _looks_like_formula(cell: str) -> bool:
    return cell.startswith(("=", "+", "-", "@")) and bool(cell[1:].strip("0123456789., "))
