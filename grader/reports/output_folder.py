"""Everything that a roster run leaves in its output folder."""

from pathlib import Path

from grader.reports.feedback import feedback_text
from grader.reports.pages import index_page, student_page
from grader.reports.spreadsheet import grades_csv
from grader.results import Results
from grader.storage import remove_unfinished, write_atomically
from grader.text import file_stem


def write_reports(results: Results, out: Path) -> None:
    """The caller holds the folder's lock. `results.json` goes first: the rest can be made from it."""
    feedback = out / "feedback"
    remove_unfinished(out)
    remove_unfinished(feedback)
    write_atomically(out / "results.json", results.to_json())
    write_atomically(out / "grades.csv", grades_csv(results))
    write_atomically(out / "index.html", index_page(results))
    everyone = {student.id: student for student in results.former_students + results.students}
    for student in everyone.values():
        stem = file_stem(student.id)
        write_atomically(feedback / f"{stem}.html", student_page(student, results.assignment))
        write_atomically(feedback / f"{stem}.txt", feedback_text(student, results.assignment))
