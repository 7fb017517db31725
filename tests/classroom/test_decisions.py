"""`grade mark`, and the markbook behind it."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.classroom.run import RosterRun
from grader.errors import InputError
from grader.model.decisions import Decision
from tests.classroom.support import ASSIGNMENT
from tests.git_support import write_files

RUBRIC = 'rubric = [{ id = "style", title = "Readable code", points = 5 }]'
LATE = ('deadline = "2025-02-28 23:59"', "late = { share_per_day = 0.1 }")
CANVAS = "Student,ID,SIS User ID,Section,double (1)\n    Points Possible,,,,30\nSample One,1,s1,A,\n"
UNSURE = """\
from grader.api import Failure, check

@check(10)
def shape(case, run):
    return Failure("odd", "Could not tell.", needs_review=True)

@check(2, needs=shape)
def size(case, run):
    return None
"""


@pytest.fixture
def graded(small_class):
    small_class.push("s1", 4)
    small_class.roster("s1")
    small_class.settings(RUBRIC)
    small_class.grade()
    return small_class


def test_decisions_add_to_the_mark_and_outlast_a_regrade(graded):
    before = graded.students["s1"]
    assert (before.status, before.score, before.earned, before.unjudged) == ("needs-review", None, 4, 5)
    said = graded.mark("s1", "--rubric", "style=3,5", "--adjust", "+1", "--by", "Sample TA")
    assert "s1: 8.5 / 15" in said
    assert "by Sample TA" in said
    graded.mark("s1", "--comment", "<b>Name it</b>", "--at", "double.py:1", "--note", "Ask about this")
    assert graded.students["s1"].comments == ("double.py, line 1: <b>Name it</b>",)
    assert "&lt;b&gt;Name it" in graded.feedback("s1")
    assert "Staff gave 3.5 / 5 for Readable code." in graded.feedback("s1")
    files = [path for path in graded.out.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"Ask about this" in path.read_bytes()] == ["decisions.json"]

    graded.push("s1", 10)
    graded.grade()
    (row,) = csv.DictReader((graded.out / "grades.csv").read_text("utf-8-sig").splitlines())
    assert (row["score"], row["max_score"], row["rubric:style"]) == ("14.5", "15", "3.5")
    assert "The work has changed since the mark of 3.5 for style" in row["review"]
    assert "Needs a look" not in graded.mark("s1", "--seen")
    assert [(each.before, each.after) for each in graded.book.read()[1].history] == [(None, 8.5), (8.5, 14.5)]

    graded.mark("s1", "--rubric", "style=5")
    assert graded.scores == {"s1": 16}
    write_files(graded.folder, {"canvas.csv": CANVAS})
    said = graded.export("canvas", "--gradebook", "canvas.csv", "-o", "upload.csv")
    assert "has 16 of 15, and gets 30" in said
    graded.mark("s1", "--undo", 6)
    assert graded.scores == {"s1": 14.5}
    graded.mark("s1", "--clear")
    assert (graded.scores, graded.students["s1"].comments) == ({"s1": None}, ())


def test_points_are_listed_once_their_maximum_has_changed(graded):
    graded.mark("s1", "--check", "large=6", "--rubric", "style=5", "--adjust", "1")
    graded.settings(RUBRIC.replace("5", "8"), "weights.large = 12")
    graded.grade()
    assert graded.scores == {"s1": 16}
    assert sorted(graded.students["s1"].review) == [
        "The mark of 5 for style was given out of 5, and the maximum is now 8. It still counts as it is.",
        "The mark of 6 for large was given out of 6, and the maximum is now 12. It still counts as it is.",
    ]
    graded.mark("s1", "--check", "large=12")
    assert len(graded.students["s1"].review) == 1
    graded.mark("s1", "--seen")
    assert (graded.scores, graded.students["s1"].review) == ({"s1": 22}, ())


def test_a_refused_value_changes_nothing(graded):
    graded.mark("s1", "--note", "First")
    before = {path: path.read_bytes() for path in graded.out.glob("*.*") if path.is_file()}
    for args, cause in {
        ("s1", "--rubric", "style=6"): "from 0 to 5",
        ("s1", "--rubric", "style=-1"): "not a plain number",
        ("s1", "--rubric", "stile=1"): "There are only style",
        ("s1", "--rubric", "style=1", "--check", "large=7"): "from 0 to 6",
        ("s1", "--check", "large=1", "--check", "large=2"): "twice",
        ("s1", "--score", "15.5"): "from 0 to 15",
        ("s1", "--score", "nan"): "not a plain number",
        ("s1", "--adjust", "-16"): "from -15 to 15",
        ("s1", "--comment", " "): "is empty",
        ("s1", "--undo", "9"): "no decision 9",
        ("s2", "--seen"): "no student s2",
    }.items():
        with pytest.raises(InputError, match=cause):
            graded.mark(*args)
    assert before == {path: path.read_bytes() for path in before}


def test_points_for_a_check_settle_it_and_the_late_penalty_applies(small_class):
    files = {"double/assignment.toml": 'module = "checks.py"\n' + ASSIGNMENT, "double/checks.py": UNSURE}
    write_files(small_class.folder, files)
    small_class.settings(*LATE)
    small_class.push("s1", 10)
    small_class.roster("s1")
    small_class.grade()
    before = small_class.students["s1"]
    assert (before.score, before.unjudged) == (None, 12)
    assert "This depends on shape" in small_class.feedback("s1")
    small_class.mark("s1", "--check", "shape=3", "--check", "size=2", "--adjust", "-1")
    assert "Could not tell." in small_class.feedback("s1")
    assert "waits for a person" not in small_class.feedback("s1")
    after = small_class.students["s1"]
    assert (after.status, after.unjudged, after.late_penalty, after.score) == ("graded", 0, 1.5, 12.5)
    small_class.mark("s1", "--clear")
    assert small_class.students["s1"] == before


def test_two_writers_and_a_run_lose_nothing(graded, monkeypatch):
    grade = RosterRun.grade

    def comment(number):
        graded.book.record(["s1"], [Decision(kind="comment", text=str(number))])

    def grade_while_staff_write(run, *args):
        with ThreadPoolExecutor(2) as staff:
            writing = staff.map(comment, range(8))
            grade(run, *args)
            list(writing)

    monkeypatch.setattr(RosterRun, "grade", grade_while_staff_write)
    graded.push("s1", 10)
    graded.grade()
    assert (graded.students["s1"].earned, sorted(graded.students["s1"].comments)) == (10, list("01234567"))


def test_overrides_and_their_reasons(graded):
    write_files(graded.folder, {"overrides.csv": "id,score,reason\ns1,14,Suspected copy"})
    assert "Students see their own reasons" in graded.grade("--overrides", "overrides.csv")
    assert "Suspected copy" in graded.feedback("s1")
    graded.grade("--hide-reasons")
    assert "Students do not see" in graded.grade("--overrides", "overrides.csv")
    assert "Suspected copy" not in graded.feedback("s1")
    assert "Suspected copy" in (graded.out / "grades.csv").read_text("utf-8")

    graded.settings()
    graded.grade("--overrides", "overrides.csv")
    assert "above the maximum, which is now 10" in graded.mark("s1", "--seen")
    graded.mark("s1", "--score", 9)
    assert "counts instead for s1" in graded.grade("--overrides", "overrides.csv")
    assert (graded.scores, graded.students["s1"].review) == ({"s1": 9}, ())


def test_decisions_that_cannot_be_read_stop_the_run(graded):
    graded.mark("s1", "--rubric", "style=3")
    path = graded.out / "decisions.json"
    good = path.read_text()
    for text, cause in {
        good[:-9]: "Mend it",
        good.replace('"points"', '"pionts"'): "Mend it",
        json.dumps({"format": 2}): "newer grader",
        json.dumps({"format": "1"}): "format is '1'",
        json.dumps({"format": 0}): "format is 0",
    }.items():
        path.write_text(text)
        with pytest.raises(InputError, match=cause):
            graded.grade()
        assert path.read_text() == text
    path.unlink()
    with pytest.raises(InputError, match="is missing"):
        graded.grade()
