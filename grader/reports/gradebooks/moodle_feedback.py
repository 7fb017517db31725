"""The zip of feedback files that Moodle takes, with a folder for each participant."""

import io
import re
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from grader.classroom.readers import IN_ENGLISH, Readers
from grader.course.headings import MOODLE_GROUP, heading_key
from grader.errors import InputError
from grader.model.results import Results
from grader.reports.gradebooks.cells import doubts, unmatched
from grader.reports.gradebooks.gradebook import Gradebook
from grader.reports.gradebooks.open_questions import open_questions
from grader.reports.gradebooks.row_pairs import match
from grader.reports.pages import student_page
from grader.reports.privacy import Classmates
from grader.reports.wording import under_titles, who
from grader.text import counted, line_by_line


def feedback_zip(
    worksheet: Gradebook, results: Results, output: Path, readers: Readers = IN_ENGLISH
) -> tuple[bytes, str]:
    """The zip, and what the instructor should know before uploading it."""
    if MOODLE_GROUP & set(map(heading_key, worksheet.table.header.cells)):
        raise InputError(
            f"{worksheet.table.path} is for an assignment on which students submit in groups. Moodle would "
            "take each student's number for a group's, and could give their feedback to others."
        )
    matching = match(results.students, worksheet.entries)
    classmates = Classmates(results)
    marked = [pair for pair in matching.pairs if pair.student.score is not None]
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for pair in marked:
            number = re.sub(r"\D", "", pair.entry.serial)
            with readers.reading(pair.student) as [theirs]:
                page = student_page(classmates.hidden_from(theirs), results.title)
            # Moodle ignores what stands before the first underscore. Up to 4.0 it needs the last one.
            archive.writestr(f"x_{number}_assignsubmission_file_/feedback.html", page)
    still_open = [pair.student for pair in matching.pairs if pair.student.score is None]
    sections = open_questions(results) | {
        "Matches to check": doubts(matching),
        "Held back": [f"{who(student)}: no score ({student.status})" for student in still_open],
        "Students not matched to a row": unmatched(matching),
    }
    wrote = f"Wrote feedback for {counted(len(marked), 'student')} to {output}."
    lines = [*worksheet.table.notices, wrote, *under_titles(sections)]
    return content.getvalue(), line_by_line(lines)
