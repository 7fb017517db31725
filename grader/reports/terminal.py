"""One result in the terminal."""

from grader.reports import lines
from grader.reports.console import prose_width, show
from grader.reports.outline import Explanation
from grader.results import CheckResult, StudentResult


def show_result(result: StudentResult) -> None:
    """The mark comes last, where the eye is when the output stops."""
    width = prose_width()
    show(
        [
            *lines.notice_lines(result, width),
            *lines.check_lines(result, width),
            *lines.mark_lines(result, width),
        ]
    )


def show_failure(check: CheckResult) -> None:
    show([*lines.explanation_lines(Explanation(check), prose_width()), []])
