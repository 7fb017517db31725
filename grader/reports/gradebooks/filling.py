"""Deciding what goes into each student's cell."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from math import isfinite

from grader.course.tables import with_cells
from grader.errors import InputError
from grader.reports.gradebooks.gradebook import Gradebook
from grader.reports.gradebooks.matching import Matching, Pair, match
from grader.results import Results, StudentResult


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
    if not (_is_number(score) and _is_number(most) and most > 0 and 0 <= (score or 0) <= most):
        raise InputError(f"The results give {student.id} {score!r} out of {most!r}, which cannot be scaled.")
    maximum = Decimal(str(gradebook.maximum))
    points = Decimal(str(score)) * maximum / Decimal(str(most))
    rounded = min(points.copy_abs().quantize(Decimal("0.01"), ROUND_HALF_UP), maximum)
    return f"{rounded:f}".replace(".", gradebook.decimal_mark)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value)
