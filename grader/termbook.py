"""A course's marks across its assignments. All of it is made again from each one's results."""

from collections.abc import Callable
from pathlib import Path

from grader.classroom.records import RESULTS_FILE, holds_records, read_marks
from grader.course.term import PAGE, SPREADSHEET, Term
from grader.errors import InputError
from grader.marks.arithmetic import term_shares, term_total
from grader.model.results import Results
from grader.reports.output_folder import desk_command
from grader.reports.pages import term_page
from grader.reports.term import Column, TermMarks, TermRow, term_csv, totals_in
from grader.storage import locked, write_atomically

_LOCK = ".term.lock"


def read_term(term: Term, marks_in: Callable[[Path], Results] = read_marks) -> TermMarks:
    weights = {name: settings.weight for name, settings in term.assignments.items()}
    shares, columns = term_shares(weights), []
    names: dict[str, str] = {}
    for name, settings in term.assignments.items():
        students = marks_in(settings.out).students if (settings.out / RESULTS_FILE).exists() else ()
        columns.append(Column(name, shares[name], settings.deadline, {each.id: each for each in students}))
        names |= {each.id: each.name for each in students if each.name or each.id not in names}
    rows = []
    for student_id, student_name in names.items():
        results = {column.name: column.students.get(student_id) for column in columns}
        provisional = any(each.provisional for name, each in results.items() if each and weights[name])
        total = term_total({name: each.share if each else None for name, each in results.items()}, weights)
        rows.append(TermRow(student_id, student_name, results, total, provisional))
    return TermMarks(tuple(columns), tuple(rows))


def stored_totals(term: Term) -> dict[str, str]:
    """As `term.csv` has them now, so that a run can tell which it changes."""
    path = term.common.out / SPREADSHEET
    return totals_in(path.read_bytes()) if term.assignments and path.is_file() else {}


def write_term(term: Term, marks_in: Callable[[Path], Results] = read_marks) -> None:
    """Call it after any mark has changed. Without a course it does nothing."""
    if not term.assignments:
        return
    out = term.common.out
    with locked(out / _LOCK, wait=True):
        term_marks = read_term(term, marks_in)
        write_atomically(out / SPREADSHEET, term_csv(term_marks))
        write_atomically(out / PAGE, term_page(term_marks, desk_command(out)))


def require_course_folder(term: Term) -> None:
    """Grading afresh beside an earlier run's files would leave its decisions and its snapshot behind."""
    out = term.common.out
    if term.assignments and holds_records(out):
        raise InputError(
            f"{out} holds the marks or the snapshot of a single assignment, and a course keeps each in a "
            f"folder of its own. Move all that is in it to {out / 'NAME'}, under that assignment's name in "
            "the course, or give another --out."
        )
