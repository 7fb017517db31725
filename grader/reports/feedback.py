"""One student's feedback as plain text, fit for an email. It shows no one else."""

import textwrap
from collections.abc import Iterator

from grader.reports import lines, outline, wording
from grader.reports.lines import Line
from grader.results import CheckResult, StudentResult
from grader.text import one_line

_WIDTH = 88


def feedback_text(result: StudentResult, assignment: str) -> str:
    return lines.plain(_feedback(result, assignment))


def failure_text(check: CheckResult) -> str:
    """What happened, the evidence and what to try. It has no heading: its reader knows the check."""
    return textwrap.dedent(lines.plain(lines.body_lines(outline.Explanation(check), _WIDTH)))


def _feedback(result: StudentResult, assignment: str) -> Iterator[Line]:
    student = f"{result.name} ({result.id})" if result.name else result.id
    yield from lines.verbatim(
        one_line(f"Feedback on {assignment}" + (student and f" for {student}"), 400), ""
    )
    yield []
    yield from lines.mark_lines(result, _WIDTH)
    yield []
    yield from lines.notice_lines(result, _WIDTH)
    yield from lines.check_lines(result, _WIDTH)
    if sample := outline.sample(result):
        yield [("A sample of your output:", "")]
        yield []
        yield from lines.figure_lines(sample, _WIDTH)
        yield []
    for label, value in wording.provenance(result).items():
        yield from lines.verbatim(f"{label + ':':<12}{one_line(value, 400)}", "")
