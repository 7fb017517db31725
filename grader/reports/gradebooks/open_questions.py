"""The marks that a person should look at before any export goes to a platform."""

from grader.model.results import Results, StudentResult
from grader.reports.wording import who


def open_questions(results: Results) -> dict[str, list[str]]:
    """Lines under their titles."""
    students = results.students
    return {
        "Marks that need a look": [
            f"{who(each)}, {score_of(each)}: {' '.join(each.review)}" for each in students if each.review
        ],
        "Provisional marks, graded before the deadline": [
            f"{who(each)}, {score_of(each)}" for each in students if each.provisional
        ],
    }


def score_of(student: StudentResult) -> str:
    return "no score" if student.score is None else f"{student.score} of {student.max_score}"
