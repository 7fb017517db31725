"""Every student across a course's assignments: the table, `term.csv`, and the lines for the terminal."""

import csv
import statistics
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.course.term import PAGE, SPREADSHEET
from grader.marks.arithmetic import TERM_MAXIMUM
from grader.model.points import shown
from grader.model.results import Results, StudentResult
from grader.reports import overview, wording
from grader.reports.lines import Line, listing, prose
from grader.reports.spreadsheets import spreadsheet
from grader.reports.terminal import prose_width, show
from grader.text import counted, one_line


@dataclass(frozen=True)
class Column:
    name: str
    share: float  # of the total
    deadline: str | None
    students: Mapping[str, StudentResult]  # by id. Empty until it is graded

    @property
    def open(self) -> int:
        return sum(each.score is None for each in self.students.values())

    @property
    def flagged(self) -> int:
        """Marks that are given, but need a look."""
        return sum(each.score is not None and bool(each.review) for each in self.students.values())

    @property
    def decided(self) -> int:
        return sum(bool(wording.decided(each)) for each in self.students.values())

    @property
    def provisional(self) -> int:
        return sum(each.provisional for each in self.students.values())

    @property
    def state(self) -> str:
        if not self.students:
            return "not graded yet"
        if self.provisional == len(self.students):
            return "provisional"
        return f"provisional for {counted(self.provisional, 'student')}" if self.provisional else ""


@dataclass(frozen=True)
class TermRow:
    id: str
    name: str
    results: Mapping[str, StudentResult | None]  # by assignment
    exact_total: float | None
    provisional: bool

    @property
    def total(self) -> float | None:
        return None if self.exact_total is None else shown(self.exact_total, TERM_MAXIMUM)

    @property
    def open(self) -> list[str]:
        return [name for name, result in self.results.items() if result is None or result.score is None]

    @property
    def needs_a_look(self) -> bool:
        return any(overview.needs_a_look(each) for each in self.results.values() if each)

    @property
    def doubtful(self) -> list[str]:
        return [name for name, result in self.results.items() if result and result.review]

    @property
    def decided(self) -> bool:
        return any(wording.decided(each) for each in self.results.values() if each)


@dataclass(frozen=True)
class TermMarks:
    columns: tuple[Column, ...]
    rows: tuple[TermRow, ...]

    @property
    def totals(self) -> list[float]:
        return [row.total for row in self.rows if row.total is not None]

    @property
    def doubtful(self) -> int:
        """Totals that hold a mark, often a 0, which a person may yet change."""
        return sum(row.total is not None and row.needs_a_look for row in self.rows)

    @property
    def median(self) -> float | None:
        return statistics.median(self.totals) if self.totals else None

    def as_results(self) -> Results:
        """The totals as the marks of one more assignment, for a gradebook."""
        students = (
            StudentResult(
                id=row.id,
                name=row.name,
                repo=next((each.repo for each in row.results.values() if each), ""),  # a platform's id
                status="needs-review" if row.total is None else "graded",
                score=row.total,
                max_score=TERM_MAXIMUM,
                provisional=row.provisional,
                review=tuple(f"Holds {name}, which needs a look." for name in row.doubtful),
                share=row.exact_total and row.exact_total / TERM_MAXIMUM,
            )
            for row in self.rows
        )
        return Results("total", "", students=tuple(students))


def term_csv(term: TermMarks) -> bytes:
    """A mark that is still open is blank."""
    rows = (
        [row.id, row.name, *(each.score if each else None for each in row.results.values()), row.total]
        for row in term.rows
    )
    return spreadsheet([["id", "name", *(column.name for column in term.columns), "total"], *rows])


def totals_in(sheet: bytes) -> dict[str, str]:
    """By id, the last cell of each row of a `term.csv`."""
    rows = csv.reader(sheet.decode("utf-8-sig", errors="replace").splitlines())
    return {row[0]: row[-1] or "open" for row in rows if row}


def show_term(term: TermMarks, earlier_totals: Mapping[str, str], out: Path) -> None:
    show(_lines(term, earlier_totals, out, prose_width()))


def _lines(term: TermMarks, before: Mapping[str, str], out: Path, width: int) -> Iterator[Line]:
    text = f"The term: {len(term.totals):,} of {counted(len(term.rows), 'total')} are known."
    if term.doubtful:
        text += f" Of those, {counted(term.doubtful, 'holds', 'hold')} a mark that needs a look."
    if term.median is not None:
        text += f" Median {wording.out_of(term.median, TERM_MAXIMUM)}."
    yield []
    yield from prose(text, width, style="bold")
    longest = max(len(column.name) for column in term.columns)
    for column in term.columns:
        still_open = f"{counted(column.open, 'mark')} still open" if column.open else ""
        flagged = counted(column.flagged, "mark needs a look", "marks need a look") if column.flagged else ""
        share = f"{wording.points(column.share)}% of the total"
        facts = filter(None, [share, column.state, still_open, flagged])
        yield from prose(", ".join(facts), width, (f"  {column.name:<{longest}}  ", "bold"))
    totals = totals_in(term_csv(term))
    moves = [(id, f"{before[id]} -> {now}") for id, now in totals.items() if before.get(id, now) != now]
    yield from listing("Totals changed since the last run", moves, width)
    for label, name in (("Report", PAGE), ("Marks", SPREADSHEET)):
        yield [(f"{label:<10}", "bold"), (one_line(str(out / name), 4096), "cyan")]
