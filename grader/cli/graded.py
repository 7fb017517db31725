"""Finding the marks that earlier runs left, for the commands that pass them on."""

from dataclasses import dataclass

from grader.classroom.readers import ReadersOfClass
from grader.classroom.records import RESULTS_FILE, read_marks, read_records
from grader.classroom.strays import stray_folders
from grader.cli.options import tell
from grader.course.settings import Settings
from grader.course.term import Term
from grader.errors import InputError
from grader.marks.review import Assessor
from grader.model.results import Results
from grader.text import counted


@dataclass(frozen=True)
class StoredMarks:
    name: str
    settings: Settings
    results: Results

    @property
    def readers(self) -> ReadersOfClass:
        def assessor() -> Assessor:
            records = read_records(self.settings.out)
            assert records.register
            return Assessor(records.register, records.decisions)

        return ReadersOfClass(self.settings.out, assessor, self.settings)


def graded_assignments(term: Term) -> list[StoredMarks]:
    """The marks of each chosen assignment. In a course, those not yet graded are left out."""
    paths = [settings.out / RESULTS_FILE for settings in term.chosen]
    if not any(path.exists() for path in paths):
        raise InputError(f"There is no {paths[0]}. Grade the class first, or give --out.")
    for stray in stray_folders(term):
        tell(str(stray.notice))
    graded = []
    for settings, path in zip(term.chosen, paths, strict=True):
        if not path.exists():
            tell(f"{settings.name} is left out: it has not been graded.")
            continue
        results = read_marks(settings.out)
        name = settings.name or results.assignment
        if early := sum(student.provisional for student in results.students):
            tell(f"Warning: {name} was graded before its deadline for {counted(early, 'student')}.")
        graded.append(StoredMarks(name, settings, results))
    return graded
