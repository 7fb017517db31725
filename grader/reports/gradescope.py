"""One result as the `results.json` that Gradescope reads."""

import json
from collections.abc import Collection, Iterable
from dataclasses import replace

from msgspec import structs

from grader.model.points import legible
from grader.model.results import CheckResult, StudentResult
from grader.reasons import say
from grader.reports import outline, wording
from grader.reports.lines import failure_text
from grader.text import one_line, printable

# When students may see how hidden cases went, in Gradescope's words. The first is the default.
REVEALS = ("after_published", "after_due_date", "visible", "hidden")


def gradescope_json(result: StudentResult, hidden: Collection[str] = (), reveal: str = REVEALS[0]) -> str:
    """`hidden` are the ids of the checks that look at hidden cases alone."""
    withheld = {check.id for check in result.checks if check.id in hidden and reveal != "visible"}
    summary, is_open = _summary(result), result.score is None
    checks = [
        structs.replace(each, same_as=None) if each.same_as in withheld else each for each in result.checks
    ]
    tests = [_test(each) | ({"visibility": reveal} if each.id in withheld else {}) for each in checks]
    if withheld:
        if summary:
            tests.insert(0, _summary_entry(summary, is_open) | {"visibility": reveal})
        visible = replace(result, checks=tuple(each for each in checks if each.id not in withheld))
        is_open = is_open and any(check.unjudged for check in visible.checks)
        summary = _visible_summary(visible, is_open)
    if is_open:
        tests.insert(0, _summary_entry(summary, is_open))
    report = {
        "score": result.score or 0,
        "output": printable(summary),
        "output_format": "text",  # the default is HTML
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",  # our own account names every check
        "extra_data": {"status": result.status, "cause": result.cause, "score": result.score},
        "tests": tests,
    }
    return json.dumps(report, indent=1) + "\n"


def _summary(result: StudentResult) -> str:
    opening = [say("feedback.not-a-mark") if result.score is None else "", wording.notice(result)]
    return _joined([*opening, outline.where_to_start(result), *wording.adjustments(result), *result.notes])


def _visible_summary(visible: StudentResult, is_open: bool) -> str:
    """Made from the visible checks alone, so that it reads the same however the hidden ones went."""
    if visible.is_zero_for_its_place:
        return _joined([say("feedback.misplaced"), say("feedback.withheld")])
    # Some notes are there only if points were lost, which would tell of a hidden failure.
    has_lost = any(check.points < check.max_points for check in visible.checks)
    notes = visible.notes if has_lost else ()
    return _joined(
        [
            say("feedback.not-a-mark") if is_open else "",
            outline.where_to_start(visible),
            *notes,
            say("feedback.withheld"),
        ]
    )


def _joined(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, paragraphs))


def _summary_entry(summary: str, is_open: bool) -> dict[str, object]:
    if is_open:
        return _entry(say("feedback.not-graded"), summary) | {"status": "failed"}
    return _entry(say("feedback.summary"), summary)


def _test(check: CheckResult) -> dict[str, object]:
    output = failure_text(check) if outline.has_evidence(check) else check.message
    if check.same_as:
        output = say("feedback.same-fault", check=check.same_as)
    elif check.status == "skip":
        output = say("feedback.waits-because" if check.unjudged else "feedback.skipped-because", why=output)
    entry = _entry(f"{check.id}: {check.title}" if check.title else check.id, output)
    harmless = check.status == "pass" or (check.status == "skip" and check.points == check.max_points)
    status = "passed" if harmless else "failed"
    return entry | {"score": legible(check.points), "max_score": legible(check.max_points), "status": status}


def _entry(name: str, output: str) -> dict[str, object]:
    return {
        "name": one_line(name),
        "output": printable(output),
        "output_format": "text",
        "visibility": "visible",
    }
