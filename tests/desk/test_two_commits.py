"""Decisions at the desk for a student with a commit on time and a late one, or with new work."""

from dataclasses import replace

from grader.desk.forms import field_name
from grader.model.findings import Finding, Findings
from grader.model.register import Entry, Scheme, Submission
from tests.desk.course import words
from tests.desk.records import class_of, open_desk

CHECK, STYLE = field_name("check", "t"), field_name("rubric", "style")
ON_TIME = Submission(Findings((Finding("t", "", "fail", 0.5),)), Scheme({"t": 10}), "a11ce00")
LATE = Submission(Findings((Finding("t", "", "pass", 1),)), Scheme({"t": 10}), "b0bb1e0", late_share=0.1)


def test_a_field_acts_on_the_commit_that_is_shown(tmp_path, monkeypatch):
    desk = open_desk(class_of([Entry("s1", (ON_TIME, LATE))]), tmp_path, monkeypatch)
    desk.decide("s1", book="class", field=CHECK, value="0")
    assert desk.student("s1", "class").commit == ON_TIME.commit
    page = desk.decide("s1", book="class", field=CHECK, value="7")
    assert "on their other commit" in words(page)
    page = desk.decide("s1", book="class", field=CHECK, value="")
    assert [(each.points, each.commit) for each in desk.log("class") if not each.undone] == [(0, LATE.commit)]
    assert f'id="{CHECK}-value" name="value" value=""' in page.text


def test_what_was_undone_can_be_restored_after_new_work(tmp_path, monkeypatch):
    marks = class_of([Entry("s1", (replace(ON_TIME, commit="2222222"),))])
    desk = open_desk(marks, tmp_path, monkeypatch)
    desk.decide("s1", book="class", field=STYLE, value="7", work=ON_TIME.commit)
    assert "Restore" in words(desk.decide("s1", book="class", undo="1"))
    desk.decide("s1", book="class", restore="1")
    assert (desk.student("s1", "class").score, desk.log("class")[-1].commit) == (12, ON_TIME.commit)
