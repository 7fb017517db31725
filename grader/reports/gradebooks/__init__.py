"""Filling in a gradebook that the instructor downloaded from a learning platform."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.readers import Readers
from grader.model.results import Results
from grader.reports.gradebooks import canvas, moodle
from grader.reports.gradebooks.cells import Filled
from grader.reports.gradebooks.gradebook import Gradebook
from grader.reports.gradebooks.headed import BRIGHTSPACE_GRADES, GRADE_CENTER
from grader.reports.gradebooks.moodle_feedback import feedback_zip


@dataclass(frozen=True)
class Platform:
    file: str  # what its download is called, to start a sentence
    read: Callable[..., Gradebook]
    # The assignments' columns, if one download holds a whole course.
    titles: Callable[[Path, str | None], list[str]] | None = None
    advice: Callable[[Filled], Iterable[str]] = lambda filled: ()
    # Another file and its summary, to be uploaded in place of the filled-in download.
    pack: Callable[[Gradebook, Results, Path, Readers], tuple[bytes, str]] | None = None


PLATFORMS = {
    "canvas": Platform("A Canvas gradebook", canvas.read_canvas, titles=canvas.assignment_titles),
    "moodle": Platform("A Moodle worksheet", moodle.read_moodle, advice=moodle.advice),
    "moodle-feedback": Platform("A Moodle worksheet", moodle.read_moodle, pack=feedback_zip),
    "blackboard": Platform("A Blackboard gradebook", GRADE_CENTER.read, titles=GRADE_CENTER.titles),
    "brightspace": Platform(
        "A Brightspace gradebook", BRIGHTSPACE_GRADES.read, titles=BRIGHTSPACE_GRADES.titles
    ),
}
