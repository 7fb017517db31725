"""Points are exact until they are shown, and the better final mark counts. No program is run."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from grader.marks.arithmetic import term_total
from grader.marks.review import Assessor, assess_class
from grader.marks.validation import read_points, require_valid
from grader.model.decisions import Decision, Decisions
from grader.model.findings import Finding, Findings
from grader.model.points import shown
from grader.model.register import Entry, Register, RubricItem, Scheme, Submission
from grader.model.results import CheckResult, Results, StudentResult
from grader.reports import outline, overview, wording
from grader.reports.lines import feedback_text
from grader.upgrade.results import register_from
from grader.words import class_results, lone_result, student_result

STYLE = (RubricItem("style", 50),)


def found(shares, worth, *, commit="c0ffee0", late=0):
    """One check for each share, which divide `worth` between them."""
    verdicts = {1: "pass", "unjudged": "skip"}
    checks = tuple(
        Finding(f"t{n}", "", verdicts.get(share, "fail"), share) for n, share in enumerate(shares, 1)
    )
    scheme = Scheme({each.check: worth / len(checks) for each in checks})
    return Submission(Findings(checks), scheme, commit, late_share=late)


def judged(shares, worth, **options):
    return lone_result(found(shares, worth, **options))


class Marking:
    """Decides about whichever commit counts at the time, as a person would."""

    def __init__(self, *submissions, rubric=()):
        self.log, self.entry = Decisions("hw"), Entry("s1", submissions)
        self.register = Register("hw", "", students=(self.entry,), rubric=rubric)

    @property
    def assessment(self):
        return Assessor(self.register, self.log).of(self.entry)

    @property
    def student(self):
        return student_result(self.assessment)

    def give(self, kind, key, typed):
        mark = self.assessment.mark
        points = read_points(kind, typed)
        decision = Decision(kind=kind, key=key, points=points, student="s1", commit=mark.submission.work)
        require_valid(decision, "s1", mark)
        self.log.add([decision], None)
        return self.student


def test_a_share_is_not_made_from_the_rounded_mark():
    student = judged([1, 1, 0], 1)
    assert (student.score, student.share) == (0.67, pytest.approx(2 / 3))
    assert term_total({"hw": student.share}, {"hw": 1}) == pytest.approx(200 / 3)


def test_six_tests_worth_ten_cost_ten():
    student = judged([0] * 6, 10)
    faults = tuple(
        structs.replace(each, same_as=None if each.id == "t1" else "t1") for each in student.checks
    )
    assert "cost you most: 10 of 10." in outline.where_to_start(replace(student, checks=faults))


def test_a_total_is_final_though_a_check_and_the_rubric_were_open():
    student = Marking(found([1, "unjudged"], 50), rubric=STYLE).give("score", "", "70")
    assert (student.status, student.cause, student.score) == ("graded", None, 70)
    text = feedback_text(student, "hw")
    assert "1 passed, 1 not judged" in text
    assert not any(words in text for words in ("yet to mark", "for a person", "Needs review"))


def test_an_open_rubric_item_is_named_as_the_student_sees_it():
    rubric = (RubricItem("r1", 5, "Design"), *STYLE)
    assert Marking(found([1], 50), rubric=rubric).student.message == "Staff have yet to mark Design, style."


def test_the_mark_so_far_is_after_the_late_penalty():
    assert wording.mark_so_far(Marking(found([1], 50, late=0.2), rubric=STYLE).student) == 40


def test_one_failure_in_250_is_less_than_full_and_one_pass_more_than_none():
    student = judged([1] * 249 + [0], 1)
    assert wording.score_of(student) == "0.99 / 1"
    assert wording.points_of(student.checks[-1]) == "0 / 0.004"
    assert judged([0] * 249 + [1], 1).score == 0.01
    assert judged([1] * 249 + ["unjudged"], 1).score is None
    assert Marking(found([1] * 249 + [0], 1)).give("check", "t250", "0.0040").score == 1


@pytest.mark.parametrize(
    ("shares", "worth", "typed", "score"),
    [([1] * 3, 1, "0", 0), ([0] * 6, 10, "1.67", 10), ([0] * 3, 1, "0.33", 1), ([0] * 3, 1, "0.32", 0.96)],
)
def test_points_for_every_check(shares, worth, typed, score):
    marking = Marking(found(shares, worth))
    for check in marking.student.checks:
        marking.give("check", check.id, typed)
    assert (marking.student.score, marking.student.review) == (score, ())


def test_a_penalty_is_taken_from_the_exact_points():
    assert judged([1, 1, 0], 1, late=0.5).score == 0.33


@given(st.floats(0.02, 1000), st.floats(0, 1))
def test_what_is_shown_is_near_and_keeps_all_and_none_apart(most, share):
    points = shown(most * share, most)
    assert abs(points - most * share) <= 0.015
    if 1e-6 < share < 1 - 1e-6:
        assert 0 < points < shown(most, most)


def test_rounded_checks_from_a_release_keep_their_total_under_a_decision():
    checks = tuple(CheckResult(f"t{n}", "pass" if n else "fail", 1.67 * bool(n), 1.67) for n in range(6))
    stored = StudentResult("s1", score=8.33, auto_score=8.33, earned=8.33, max_score=10, checks=checks)
    (entry,) = register_from(Results("hw", "", students=(stored,))).students
    marking = Marking(*entry.submissions)
    assert wording.score_of(marking.give("adjust", "", "1")) == "9.33 / 10"
    assert marking.give("check", "t0", "1.67").score == 11


def both(on_time, late):
    return found(on_time, 50, commit="aaaaaaa"), found(late, 50, commit="bbbbbbb", late=0.2)


@pytest.mark.parametrize(
    ("on_time", "style", "commit", "score"),
    [
        (0.8, "50", "aaaaaaa", 90),
        (0.8, "0", "aaaaaaa", 40),
        (0.7, "50", "aaaaaaa", 85),
        (0.7, "0", "bbbbbbb", 40),
    ],
)
def test_the_better_final_mark_counts_and_a_tie_goes_to_the_earlier(on_time, style, commit, score):
    student = Marking(*both([on_time], [1]), rubric=STYLE).give("rubric", "style", style)
    assert (student.commit, student.score) == (commit, score)
    assert bool(student.review) == (commit == "bbbbbbb")  # the rubric was given for the other
    assert ("A late commit would have earned" in feedback_text(student, "hw")) == (commit == "aaaaaaa")


def test_the_rubric_for_a_stub_is_not_mixed_up_with_that_for_the_late_work():
    marking = Marking(*both([0], [0.2]), rubric=STYLE)
    assert marking.give("rubric", "style", "0").commit == "bbbbbbb"
    student = marking.give("rubric", "style", "50")
    assert (student.commit, student.score) == ("bbbbbbb", 48)


def test_points_for_one_commits_check_leave_the_others_alone():
    marking = Marking(*both([1, 0], ["unjudged", 1]))
    assert (marking.student.commit, marking.student.score) == ("bbbbbbb", None)
    student = marking.give("check", "t1", "0")
    assert (student.commit, student.score) == ("aaaaaaa", 25)


def test_an_open_rubric_does_not_hide_the_checks_marks():
    nothing = Submission(Findings.stopped_by("no-submission", "empty", ""), Scheme({"t1": 50}))
    entries = (Entry(f"s{n}", (each,)) for n, each in enumerate([found([1], 50), found([0.8], 50), nothing]))
    register = Register("hw", "", students=tuple(entries), rubric=STYLE)
    students = class_results(assess_class(register, Decisions("hw"))).students
    spread = overview.spread(students)
    assert (spread.median, spread.maximum, spread.checks_alone) == (40, 50, True)
    assert "The checks gave 40 / 50." in feedback_text(students[1], "hw")


def test_an_excused_check_follows_what_staff_gave_the_others():
    marking = Marking(found([1, 0, "excused"], 90))
    assert marking.student.score == 45
    assert marking.give("check", "t2", "30").score == 90


def test_a_correction_that_went_to_one_commit_is_listed():
    marking = Marking(*both([0.7], [1]), rubric=STYLE)
    marking.give("rubric", "style", "0")
    student = marking.give("rubric", "style", "50")
    assert (student.commit, student.score) == ("bbbbbbb", 80)
    assert "With the same points it would earn more" in student.review[0]


def test_a_check_without_points_holds_the_mark_until_it_is_answered():
    checks = Finding("asked", "", "skip", "unjudged", cause="odd"), Finding("other", "", "fail", 0)
    marking = Marking(Submission(Findings(checks), Scheme({"asked": 0, "other": 5})))
    assert marking.give("check", "other", "5").score is None
    assert marking.give("check", "asked", "0").score == 5
