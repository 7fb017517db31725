"""What the instructor should know before uploading."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.course.points import parse_points
from grader.course.quoting import rows_named, shown
from grader.reports.gradebooks.filling import Filled
from grader.reports.gradebooks.gradebook import Entry
from grader.reports.gradebooks.matching import Pair
from grader.results import StudentResult
from grader.text import counted, one_line


def summarize(filled: Filled, output: Path) -> str:
    return "\n".join(one_line(line, width=1000) for line in _lines(filled, output))


def _lines(filled: Filled, output: Path) -> Iterator[str]:
    gradebook, matching = filled.gradebook, filled.matching
    table, column = gradebook.table, gradebook.column
    yield from table.notices
    marks = counted(len(filled.marks), "mark")
    yield f"Wrote {marks} to {output}, under {shown(table.header[column])}, out of {gradebook.maximum:g}."
    yield from _section(
        "Marks that replace another",
        (
            f"{_student(pair.student)}: {pair.entry.row[column]} is now {mark}"
            for pair, mark in filled.marks
            if _changes(pair.entry.row[column], mark)
        ),
    )
    yield from _section(
        "Matches to check",
        (f"{_student(p.student)} is {_entry(p.entry)}: {p.doubt}" for p in matching.pairs if p.doubt),
    )
    yield from _section(
        "Left as they were", (_skipped(pair, cause, column) for pair, cause in filled.skipped)
    )
    yield from _section(
        "Students not matched to a row",
        (f"{_student(each)}, {_score(each)}: {cause}" for each, cause in matching.unmatched_students),
    )
    yield from _section("Rows not matched to a student", map(_entry, matching.unmatched_entries))
    if risky := [row.number for row in table.rows if any(map(_looks_like_formula, row.cells))]:
        yield ""
        yield f"A downloaded cell in {rows_named(risky)} looks like a formula. Upload the file unopened."


def _section(title: str, lines: Iterable[str]) -> list[str]:
    body = [f"  {line}" for line in lines]
    return ["", f"{title} ({len(body):,}):", *body] if body else []


def _student(student: StudentResult) -> str:
    return f"{student.id} ({student.name})" if student.name else student.id


def _score(student: StudentResult) -> str:
    return "no score" if student.score is None else f"{student.score} of {student.max_score}"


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
