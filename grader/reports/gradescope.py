"""One result as the `results.json` that Gradescope reads."""

import json
from collections.abc import Collection

from grader.reports import outline, wording
from grader.reports.lines import failure_text
from grader.results import CheckResult, StudentResult
from grader.text import one_line, printable

# When students may see how hidden cases went, in Gradescope's words. The first is the default.
REVEALS = ("after_published", "after_due_date", "visible", "hidden")

_NOT_A_MARK = (
    "NOT GRADED. Gradescope needs a number, so it shows 0, but that is not your mark. Tell your instructor."
)


def gradescope_json(result: StudentResult, hidden: Collection[str] = (), reveal: str = REVEALS[0]) -> str:
    """`hidden` are the ids of the checks that look at hidden cases alone."""
    notice = wording.notice(result)
    paragraphs = [notice, outline.where_to_start(result), *wording.adjustments(result), *result.notes]
    tests = [_test(check) | ({"visibility": reveal} if check.id in hidden else {}) for check in result.checks]
    if result.score is None:
        paragraphs.insert(0, _NOT_A_MARK)
        tests.insert(0, _entry("Not graded", f"{_NOT_A_MARK}\n\n{notice}") | {"status": "failed"})
    report = {
        "score": result.score or 0,
        "output": printable("\n\n".join(filter(None, paragraphs))),
        "output_format": "text",  # the default is HTML
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",  # our own account names every check
        "extra_data": {"status": result.status, "cause": result.cause, "score": result.score},
        "tests": tests,
    }
    return json.dumps(report, indent=1) + "\n"


def _test(check: CheckResult) -> dict[str, object]:
    output = failure_text(check) if outline.has_evidence(check) else check.message
    if check.same_as:
        output = f"This fails from the same fault as {check.same_as}."
    elif check.status == "skip":
        output = f"{'This waits for a person' if check.unjudged else 'Skipped'}. {output}"
    entry = _entry(f"{check.id}: {check.title}" if check.title else check.id, output)
    harmless = check.status == "pass" or (check.status == "skip" and check.points == check.max_points)
    status = "passed" if harmless else "failed"
    return entry | {"score": check.points, "max_score": check.max_points, "status": status}


def _entry(name: str, output: str) -> dict[str, object]:
    return {
        "name": one_line(name),
        "output": printable(output),
        "output_format": "text",
        "visibility": "visible",
    }
