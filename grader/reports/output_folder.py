"""Everything that a roster run leaves in its output folder."""

import os
import shlex
from collections.abc import Collection
from pathlib import Path

from grader.course.settings import Settings
from grader.reports.grades_csv import grades_csv
from grader.reports.lines import feedback_text
from grader.reports.pages import index_page, student_page
from grader.reports.privacy import Classmates
from grader.results import Results
from grader.storage import remove_unfinished, write_atomically
from grader.text import file_stem


def write_reports(results: Results, out: Path) -> None:
    """The caller holds the lock on the records. `results.json` goes first: the rest can be made from it."""
    write_atomically(out / "results.json", results.to_json())
    _write_pages(results, out, ())


def update_reports(results: Results, out: Path, unchanged: Collection[str]) -> None:
    """After decisions, which are stored already. The feedback of those in `unchanged` is left as it is.

    `results.json` goes last: as long as it lacks a decision, the next update knows whose feedback may too.
    """
    _write_pages(results, out, unchanged)
    write_atomically(out / "results.json", results.to_json())


def desk_command(out: Path) -> str:
    """To be typed in the folder that this process runs in."""
    folder = os.path.relpath(out)
    return "grade review" if Path(folder) == Settings.out else f"grade review --out {shlex.quote(folder)}"


def _write_pages(results: Results, out: Path, unchanged: Collection[str]) -> None:
    feedback, former = out / "feedback", out / "former"
    for folder in (out, feedback, former):
        remove_unfinished(folder)
    write_atomically(out / "grades.csv", grades_csv(results))
    write_atomically(out / "index.html", index_page(results, desk_command(out)))
    _move_aside({file_stem(student.id) for student in results.students}, feedback, former)
    classmates = Classmates(results)
    for folder, students in ((feedback, results.students), (former, results.former_students)):
        for student in students:
            if student.id not in unchanged:
                stem, shown = file_stem(student.id), classmates.hidden_from(student)
                write_atomically(folder / f"{stem}.html", student_page(shown, results.assignment))
                write_atomically(folder / f"{stem}.txt", feedback_text(shown, results.assignment))


def _move_aside(current: Collection[str], feedback: Path, former: Path) -> None:
    """Whoever sends all of `feedback/` must not write to students who have left."""
    for page in [*feedback.glob("*.html"), *feedback.glob("*.txt")]:
        if page.stem not in current:
            former.mkdir(exist_ok=True)
            page.replace(former / page.name)
    for page in list(former.glob("*")):
        if page.stem in current:  # they are back
            page.unlink()
