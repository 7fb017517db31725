"""Everything that a roster run leaves in its output folder."""

import os
import shlex
from collections.abc import Collection, Mapping
from pathlib import Path

from grader.classroom.readers import IN_ENGLISH, Readers
from grader.course.settings import Settings
from grader.model.results import Results
from grader.reports.grades_csv import grades_csv
from grader.reports.lines import feedback_text
from grader.reports.pages import index_page, student_page
from grader.reports.privacy import Classmates
from grader.storage import remove_unfinished, write_atomically
from grader.text import file_stem, file_stems

_ENDINGS = (".html", ".txt")


def write_reports(results: Results, out: Path, readers: Readers = IN_ENGLISH) -> None:
    """The caller holds the lock on the records. `results.json` goes first: the rest can be made from it."""
    write_atomically(out / "results.json", results.to_json())
    _write_pages(results, readers, out, ())


def update_reports(
    results: Results, out: Path, unchanged: Collection[str], readers: Readers = IN_ENGLISH
) -> None:
    """After decisions, which are stored already. The feedback of those in `unchanged` is left as it is.

    `results.json` goes last: as long as it lacks a decision, the next update knows whose feedback may too.
    """
    _write_pages(results, readers, out, unchanged)
    write_atomically(out / "results.json", results.to_json())


def desk_command(out: Path) -> str:
    """To be typed in the folder that this process runs in."""
    folder = os.path.relpath(out)
    return "grade review" if Path(folder) == Settings.out else f"grade review --out {shlex.quote(folder)}"


def _write_pages(results: Results, readers: Readers, out: Path, unchanged: Collection[str]) -> None:
    feedback, former = out / "feedback", out / "former"
    for folder in (out, feedback, former):
        remove_unfinished(folder)
    write_atomically(out / "grades.csv", grades_csv(results))
    write_atomically(out / "index.html", index_page(results, desk_command(out)))
    current, gone = (
        file_stems([each.id for each in group]) for group in (results.students, results.former_students)
    )
    _put_in_order(current, gone, feedback, former)
    classmates = Classmates(results)
    for folder, stems, students in (
        (feedback, current, results.students),
        (former, gone, results.former_students),
    ):
        for student in students:
            page, text = (folder / f"{stems[student.id]}{ending}" for ending in _ENDINGS)
            if student.id not in unchanged or not (page.exists() and text.exists()):
                with readers.reading(student) as [theirs]:
                    shown = classmates.hidden_from(theirs)
                    write_atomically(page, student_page(shown, results.title))
                    write_atomically(text, feedback_text(shown, results.title))


def _put_in_order(current: Mapping[str, str], gone: Mapping[str, str], feedback: Path, former: Path) -> None:
    """Whoever sends all of `feedback/` must not write to students who have left, or send an outdated page.

    A page changes its name when its id begins or ceases to collide with another. It is then written anew.
    """
    rewritten = {stem for id in (*current, *gone) for stem in (id, file_stem(id))}
    for folder, wanted in ((former, set(gone.values())), (feedback, set(current.values()))):
        for page in [
            page for page in folder.glob("*") if page.suffix in _ENDINGS and page.stem not in wanted
        ]:
            if page.stem in rewritten:
                page.unlink()
            elif folder == feedback:
                former.mkdir(exist_ok=True)
                page.replace(former / page.name)
