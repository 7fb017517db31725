"""The file that Open eClass imports into an assignment: `username,grade,comment`, with no header.

eClass refuses the whole file if it has a user who handed in nothing, or a grade above the maximum.
"""

import csv
import io
import re
from pathlib import Path

from grader.classroom.downloads.eclass import ECLASS
from grader.classroom.readers import Readers
from grader.model.results import Results, StudentResult
from grader.reports.gradebooks.cells import scaled
from grader.reports.gradebooks.open_questions import open_questions, score_of
from grader.reports.lines import feedback_text
from grader.reports.privacy import Classmates
from grader.reports.wording import under_titles, who
from grader.text import counted, line_by_line

_LONGEST_COMMENT = 10_000  # characters. eClass keeps 65,535 bytes
_WORD_JOINER = "\u2060"  # invisible


def eclass_marks(results: Results, out_of: float | None, output: Path, readers: Readers) -> tuple[bytes, str]:
    """The file, and what the instructor should know before uploading it."""
    usernames = _usernames(results)
    marked = [each for each in results.students if each.id in usernames and each.score is not None]
    maximum = out_of or max((each.max_score for each in results.students), default=0)
    classmates, content = Classmates(results), io.StringIO()
    # Everything is quoted, since eClass guesses the separator from what stands outside quotes.
    writer = csv.writer(content, quoting=csv.QUOTE_ALL)
    for student in marked:
        with readers.reading(student) as [theirs]:
            comment = _comment(classmates.hidden_from(theirs), results)
        writer.writerow([usernames[student.id], scaled(student, maximum), comment])
    sections = open_questions(results) | {
        "A bonus above the maximum, which eClass cannot take": [
            f"{who(each)}, {score_of(each)}" for each in marked if (each.score or 0) > each.max_score
        ],
        "Held back": [
            f"{who(each)}: no score ({each.status})"
            for each in results.students
            if each.id in usernames and each.score is None
        ],
        "Left out, since eClass has no submission of theirs": [
            f"{who(each)}, {score_of(each)}" for each in results.students if each.id not in usernames
        ],
        "Usernames to check, since a download has _ for a dot. A roster with usernames settles them": [
            who(each) for each in marked if "_" in usernames[each.id] and ECLASS.id_in(each.repo)
        ],
    }
    advice = "" if out_of else " If the assignment has another maximum in eClass, give it with --out-of."
    wrote = f"Wrote {counted(len(marked), 'mark')} to {output}, out of {maximum:g}.{advice}"
    lines = [wrote, *under_titles(sections)]
    return content.getvalue().encode(), line_by_line(lines)


def _usernames(results: Results) -> dict[str, str]:
    """By id, of those who handed in. If the work did not come from eClass, ids are taken for usernames."""
    found = {each.id: name for each in results.students if (name := ECLASS.id_in(each.repo))}
    return found or {each.id: each.id for each in results.students if each.status != "no-submission"}


def _comment(student: StudentResult, results: Results) -> str:
    """A program's output must not act as a tag or a formula. Nor may it end the cell, as \\" does in PHP."""
    text = re.sub(r"(?<=[<\\])", _WORD_JOINER, feedback_text(student, results.assignment).strip())
    text = text if len(text) <= _LONGEST_COMMENT else f"{text[:_LONGEST_COMMENT]}…"
    return _WORD_JOINER + text if text.startswith(("=", "+", "-", "@")) else text
