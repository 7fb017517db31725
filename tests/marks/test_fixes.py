"""An accepted fix in the mark and in the feedback. No program is run."""

from dataclasses import replace

import pytest
from msgspec import structs

from grader.marks.fixes import FOUND, problem_with_fix
from grader.marks.review import Assessor
from grader.model.decisions import Decision, Decisions
from grader.model.fixes import Fix
from grader.model.register import Entry, Identities, Register, RubricItem
from grader.reasons import key_of, reason
from grader.reports.lines import feedback_text
from grader.reports.markdown import feedback_files
from grader.reports.pages import student_page
from grader.reports.privacy import for_team
from grader.search.fixes.brief import could_gain
from grader.words import student_result
from tests.marks.test_arithmetic import found

DIFF = "--- a/a.py\n+++ b/a.py\n@@ -3 +3 @@\n-if a < b: # <script>\n+if a <= b: # <script>\n"
FIX = Fix((reason("slip.replace", old="<", new="<="),), 1, DIFF, {"t1": 1, "t2": 1}, 200, "plan")


def work(shares=(1, 0), plan="plan", fix=FIX, **options):
    return replace(found(shares, 100, **options), fix=fix, graded_by=Identities("", plan))


def accept(cost, commit="c0ffee0"):
    return Decision(kind="fix", points=cost, fix=FIX, commit=commit, reasons=(key_of(FOUND),))


def assessed(submissions, *decisions, rubric=()):
    entry, log = Entry("s1", tuple(submissions)), Decisions("hw")
    for each in decisions:
        log.add([structs.replace(each, student="s1")], None)
    return Assessor(Register("hw", "", students=(entry,), rubric=rubric), log).of(entry)


def result(submission, *decisions, **options):
    return student_result(assessed([submission], *decisions, **options))


def test_a_fix_that_is_only_found_changes_no_mark_and_is_not_in_the_feedback():
    student = result(work())
    assert (student.score, student.found_fix.message) == (50, "With this edit: 100 of 100.")
    assert "a <= b" not in feedback_text(student, "hw") + student_page(student, "hw").replace("&lt;", "<")


def test_the_cost_comes_off_before_the_late_penalty_and_the_rubric_still_counts():
    style = Decision(kind="rubric", key="style", points=10, commit="c0ffee0")
    student = result(work(late=0.5), accept(20), style, rubric=(RubricItem("style", 20),))
    assert (student.auto_score, student.earned, student.score) == (50, 90, 45)


def test_it_settles_points_that_waited_but_not_those_that_staff_gave():
    assert result(work((1, "unjudged"))).score is None
    assert result(work((1, "unjudged")), accept(5)).score == 95
    assert result(work((0, 0)), accept(5), Decision(kind="check", key="t1", points=20)).score == 65


def test_it_never_lowers_a_mark_whatever_the_checks_come_to_later():
    assert result(work((1, 0.9)), accept(20)).score == 95


@pytest.mark.parametrize(("shares", "score"), [((0, 0), 0), ((1, 1), 100)])
def test_it_does_not_count_for_other_work_and_staff_are_told(shares, score):
    student = result(work(shares, commit="beef000", fix=None), accept(20))
    assert (student.score, student.accepted_fix) == (score, None)
    assert student.review == (
        "The work has changed since a fix was accepted for c0ffee0. That fix no longer counts.",
    )


def test_it_stands_when_the_assignment_changes_but_earns_nothing_of_a_new_check():
    student = result(work((0, 0, 0, 0), plan="other", fix=None), accept(20))
    assert (student.score, "The assignment has changed" in student.review[0]) == (30, True)


def test_a_fixed_commit_on_time_can_beat_a_late_one():
    both = [work(), work((1, 1), commit="beef000", late=0.3, fix=None)]
    assert [assessed(both, *each).mark.score for each in ([], [accept(10)], [accept(40)])] == [70, 90, 70]
    assert assessed(both, accept(40)).review == []


@pytest.mark.parametrize(
    ("submission", "others", "cost", "problem"),
    [
        (work(), [], 50, None),
        (work(), [], 51, "must be from 0 to 50"),
        (work(fix=None), [], 1, "no fix is known"),
        (work(), [Decision(kind="score", points=3)], 1, "Undo that first"),
        (work(), [Decision(kind="check", key="t2", points=3)], 0, "gains nothing"),
    ],
)
def test_what_cannot_be_accepted(submission, others, cost, problem):
    told = problem_with_fix(cost, assessed([submission], *others).mark)
    assert problem in told if problem else told is None


def test_every_kind_of_feedback_shows_the_edit_and_its_cost():
    student = result(work(), accept(5))
    page, team = student_page(student, "hw"), for_team([student, replace(student, id="s2")], "red")
    markdown = feedback_files(student, "hw", "hw.md", "hw")["hw.md"].decode()
    for text in (
        feedback_text(student, "hw"),
        feedback_text(team, "hw"),
        markdown,
        page.replace("&lt;", "<"),
    ):
        assert "100 of 100, less 5 for needing it." in " ".join(text.split())
        assert ("if a <= b" in text, "fresh cases" in text) == (True, False)
    assert "<script>" not in page


def test_feedback_does_not_charge_for_a_fix_that_staff_have_since_marked_over():
    student = result(work(), accept(5), Decision(kind="check", key="t2", points=50))
    assert student.score == 100
    assert student.accepted_fix.message.endswith("it adds nothing and costs nothing.")


def test_no_fix_is_sought_for_a_faked_pass():
    honest = replace(work(), findings=replace(work().findings, program="a.py"))
    faked = [structs.replace(each, cause="faked-pass") for each in honest.findings.checks]
    assert could_gain(honest)
    assert not could_gain(replace(honest, findings=replace(honest.findings, checks=tuple(faked))))
