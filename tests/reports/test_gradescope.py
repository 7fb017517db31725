"""What a student sees on Gradescope says nothing of how the hidden checks went."""

import json
from dataclasses import replace

import pytest
from msgspec import structs

from grader.model.results import CheckResult, StudentResult
from grader.reports.gradescope import gradescope_json

HIDDEN = {"secret-1", "secret-2"}
PASSED, FAILED = CheckResult("", "pass", 5, 5), CheckResult("", "fail", 0, 5, message="Wrong.")
WAITING = CheckResult("", "skip", 0, 5, unjudged=5, cause="crash")


def result_with(visible, hidden, **fields):
    named = {"one": visible, "two": visible, "secret-1": hidden, "secret-2": hidden}
    checks = tuple(structs.replace(check, id=name) for name, check in named.items())
    earned, unjudged = sum(each.points for each in checks), sum(each.unjudged for each in checks)
    if unjudged:
        fields |= {"status": "needs-review", "message": "The grader could not judge secret-1."}
    score = None if unjudged else earned
    notes = ("A file was left out.",) if earned < 20 else ()
    totals = {"score": score, "earned": earned, "unjudged": unjudged, "max_score": 20}
    return StudentResult(checks=checks, notes=notes, **totals, **fields)


def seen(result, reveal="after_published"):
    report = json.loads(gradescope_json(result, HIDDEN, reveal))
    return json.dumps(
        [report["output"], *(each for each in report["tests"] if each["visibility"] == "visible")]
    )


@pytest.mark.parametrize("visible", [PASSED, FAILED, WAITING], ids=lambda check: check.status)
def test_the_visible_parts_are_the_same_however_the_hidden_checks_went(visible):
    [shown] = {seen(result_with(visible, hidden)) for hidden in (PASSED, FAILED, WAITING)}
    assert "secret" not in shown
    assert ("NOT GRADED" in shown) == (visible is WAITING)


def test_a_visible_check_does_not_point_to_a_hidden_one():
    assert "secret" not in seen(result_with(structs.replace(FAILED, same_as="secret-1"), FAILED))


def test_the_total_of_a_misplaced_program_is_withheld():
    result = replace(result_with(FAILED, PASSED, cause="misplaced"), notes=("Its checks come to 10.",))
    assert "come to" not in seen(result)
    assert "wrong place" in seen(result)


def test_the_whole_summary_is_revealed_with_the_hidden_checks():
    first = json.loads(gradescope_json(result_with(PASSED, WAITING), HIDDEN))["tests"][0]
    assert (first["name"], first["visibility"]) == ("Not graded", "after_published")
    assert "Start with secret-1" in seen(result_with(PASSED, FAILED), "visible")
