"""Everyday steps that could lower a mark, or leave a decision behind, without a word."""

import json
import shutil

import click
import pytest

from grader.classroom.run import RosterRun
from grader.errors import InputError
from tests.classroom.support import ASSIGNMENT
from tests.git_support import git, make_repo, write_files

DEADLINE, TOO_LATE = 'deadline = "2025-03-10 23:59"', "2025-03-30T12:00:00Z"
HIDDEN_TESTS = """\
name = "double"
program = "double.py"
reference = "solution.py"
[[tests]]
file = "test_it.py"
hidden = true
"""
TESTS = {
    "zero": "def test_zero(): assert double(0) == 0",
    "two": "def test_two(): assert double(2) == 4",
    "three": "def test_three(): assert double(3) == 6",
}


@pytest.fixture
def graded(small_class):
    small_class.push("s1", 10)
    small_class.roster("s1")
    small_class.grade()
    return small_class


def reasons(course, name="s1"):
    return " ".join(course.students[name].review)


def test_an_amend_after_the_deadline_is_listed_until_it_is_seen(small_class):
    small_class.settings(DEADLINE)
    small_class.push("s1", 4)
    small_class.push("s1", 10)
    small_class.roster("s1")
    small_class.grade()
    small_class.push("s1", 10, date=TOO_LATE, amend=True)
    for _ in range(2):
        small_class.grade()
        assert small_class.scores == {"s1": 4}
        assert "The mark fell from the 10 of 10 of commit" in reasons(small_class)
        small_class.push("s1", 10, date=TOO_LATE)
    (small_class.out / "results.json").unlink()
    small_class.grade()
    assert "The mark fell" in reasons(small_class)
    small_class.mark("s1", "--seen")
    small_class.settings()
    small_class.push("s1", 0)
    small_class.grade()
    assert (small_class.scores, reasons(small_class)) == ({"s1": 0}, "")


def test_new_work_and_the_instructors_changes_are_not_listed(graded):
    graded.push("s1", 4)
    assert "s1 10 -> 4" in graded.grade()
    graded.settings("weights.large = 0")
    assert "s1 4 / 10 -> 4 / 4" in graded.grade()
    write_files(graded.folder, {"double/assignment.toml": ASSIGNMENT.replace('answer = "4"', 'answer = "5"')})
    graded.grade()
    assert (graded.scores, reasons(graded)) == ({"s1": 0}, "")
    graded.settings('deadline = "2020-01-01 12:00"')
    graded.grade()
    assert (graded.students["s1"].cause, reasons(graded)) == ("after-deadline", "")


@pytest.mark.parametrize("accident", ["emptied", "begun-again", "only-commit-amended"])
def test_the_mark_stays_when_the_work_is_gone(graded, accident):
    graded.settings(DEADLINE)
    if accident == "only-commit-amended":
        graded.push("s1", 10, date=TOO_LATE, amend=True)
    else:
        graded.delete("s1")
        write_files(graded.folder / "work/s1", {})
    if accident == "begun-again":
        make_repo(graded.folder / "work/s1", {"README.md": "To do"})
    graded.grade()
    assert graded.scores == {"s1": 10}
    assert "the earlier result stands" in reasons(graded)


def test_a_branch_that_is_set_back_is_listed_until_the_mark_is_back(small_class):
    small_class.push("s1", 4)
    small_class.push("s1", 10)
    small_class.roster("s1")
    small_class.grade()
    git(small_class.folder / "work/s1", "reset", "--hard", "HEAD~")
    small_class.grade()
    assert "no longer in the branch's history" in reasons(small_class)
    small_class.push("s1", 10)
    small_class.grade()
    assert (small_class.scores, reasons(small_class)) == ({"s1": 10}, "")


def test_the_same_files_earning_less_on_a_changed_machine_are_listed(small_class):
    factor = write_files(small_class.folder / "tools", {"factor": "2"}) / "factor"
    small_class.settings(f'readable = ["{factor.parent}"]')
    small_class.push("s1", f"import sys; print(int(open('{factor}').read()) * int(sys.argv[1]))")
    small_class.roster("s1")
    small_class.grade()
    factor.write_text("3")
    small_class.grade()
    assert small_class.scores == {"s1": 0}
    assert "The files are the same" in reasons(small_class)


def test_a_grader_error_leaves_the_earlier_mark(graded):
    check = "from grader.api import check\n@check(0)\ndef faulty(case, run):\n    1 / 0\n"
    files = {"double/assignment.toml": f'module = "checks.py"\n{ASSIGNMENT}', "double/checks.py": check}
    write_files(graded.folder, files)
    graded.grade()
    assert graded.scores == {"s1": 10}
    assert "ZeroDivisionError" in reasons(graded)


def test_a_corrected_id_is_told_how_to_get_its_decisions(graded):
    graded.mark("s1", "--adjust", "-2", "--comment", "Copied in part")
    graded.roster("S1,work/s1")
    said = graded.grade()
    assert "S1 8 -> 10 (as s1 then)" in said
    assert "`grade mark S1 --carry-from s1`" in said
    graded.mark("S1", "--adjust", "-1")
    graded.mark("S1", "--carry-from", "s1")
    student = graded.students["S1"]
    assert (student.score, student.comments, student.review) == (9, ("Copied in part",), ())
    with pytest.raises(InputError, match="no decisions that S1 lacks"):
        graded.mark("S1", "--carry-from", "s1")
    with pytest.raises(InputError, match="still in the roster"):
        graded.mark("s1", "--carry-from", "S1")

    graded.push("x9", 4)
    graded.roster("x9")
    assert "No longer in the roster, with decisions: S1." in graded.grade()


def test_a_renamed_assignment_and_a_new_weight_in_a_course(small_class):
    def grade(name, weight=1):
        tables = f"[assignments.{name}]\n[assignments.hw2]\nweight = {weight}\nweights.small = 6"
        small_class.settings(tables)
        return small_class.grade()

    small_class.push("s1", 4)
    small_class.roster("s1")
    grade("hw1")
    assert "Totals changed since the last run (1) s1 45 -> 40" in grade("hw1", 0)
    small_class.mark("s1", "--assignment", "hw1", "--score", 9)
    assert "rename grades/hw1 to that name" in grade("first")
    (student,) = json.loads((small_class.out / "first/results.json").read_bytes())["students"]
    assert "grades/hw1" in student["review"][0]

    shutil.rmtree(small_class.out / "first")
    shutil.copytree(small_class.out / "hw1", small_class.out / "first")
    grade("first")
    (student,) = json.loads((small_class.out / "first/results.json").read_bytes())["students"]
    assert (student["score"], student["review"]) == (9, [])


@pytest.mark.parametrize("decision", [("--score", 9), ("--note", "Ask")])
def test_decisions_that_are_missing_or_older_stop_the_run(graded, decision):
    path = graded.out / "decisions.json"
    graded.mark("s1", *decision)
    older = path.read_bytes()
    graded.mark("s1", *decision)
    path.write_bytes(older)
    with pytest.raises(InputError, match="lacks the decisions after number 1"):
        graded.grade()
    path.unlink()
    with pytest.raises(InputError, match="is missing"):
        graded.grade()


def test_an_override_is_listed_when_the_maximum_changes(graded):
    write_files(graded.folder, {"overrides.csv": "id,score\ns1,9\n"})
    graded.grade("--overrides", "overrides.csv")
    graded.settings("weights.large = 96")
    graded.grade("--overrides", "overrides.csv")
    assert "was given out of 10, and the maximum is now 100" in reasons(graded)


def test_a_decision_follows_its_test(small_class):
    def grade(*names):
        tests = "\n".join(["from double import double", *map(TESTS.get, names)])
        write_files(small_class.folder, {"double/test_it.py": tests})
        small_class.grade()
        return [check.id for check in small_class.students["s1"].checks if check.decided]

    solution = "def double(n): return 2 * n"
    write_files(small_class.folder, {"double/assignment.toml": HIDDEN_TESTS, "double/solution.py": solution})
    small_class.push("s1", "def double(n): return n * n")
    small_class.roster("s1")
    grade("two", "three")
    small_class.mark("s1", "--check", "hidden-test-2=1")
    assert grade("zero", "two", "three") == ["hidden-test-3"]
    assert (small_class.scores, reasons(small_class)) == ({"s1": 3}, "")
    assert grade("three") == ["hidden-test-1"]
    assert grade("zero", "two") == []
    assert "does not count" in reasons(small_class)


def test_the_marks_are_written_before_the_class_is_compared(graded, monkeypatch):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(RosterRun, "with_copies_noted", interrupted)
    graded.push("s1", 4)
    with pytest.raises(click.Abort):
        graded.grade()
    assert graded.scores == {"s1": 4}


def test_seen_does_not_answer_a_later_outage(graded):
    places = graded.folder / "work/s1", graded.folder / "away"
    for _ in range(2):
        places[0].rename(places[1])
        graded.grade()
        assert "the earlier result stands" in reasons(graded)
        graded.mark("s1", "--seen")
        graded.grade()
        assert reasons(graded) == ""
        places[1].rename(places[0])
        graded.grade()


def test_clearing_someone_who_left_spares_their_teammate(small_class):
    small_class.push("s1", 4)
    small_class.roster("s1,work/s1,A", "s2,work/s1,A", header="id,repo,team")
    small_class.grade()
    small_class.mark("s1", "--check", "large=6")
    small_class.roster("s2,work/s1,A", header="id,repo,team")
    small_class.grade()
    small_class.mark("s1", "--clear")
    assert small_class.scores == {"s2": 10}


def test_a_copy_of_the_decisions_from_before_an_undo_stops_the_run(graded):
    graded.mark("s1", "--score", 4)
    older = (graded.out / "decisions.json").read_bytes()
    graded.mark("s1", "--undo", 1)
    (graded.out / "decisions.json").write_bytes(older)
    with pytest.raises(InputError, match="lacks an undo"):
        graded.grade()
