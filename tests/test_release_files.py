"""What the releases stored still opens, and the commands carry on from it. See release_files/."""

import json
import shutil
import tomllib

import pytest

from tests.git_support import write_files
from tests.support import ROOT, grade

STORED, SECOND = ROOT / "tests/release_files/ab26420", ROOT / "tests/release_files/2dedca8"
GRADEBOOK = """\
Student,ID,SIS User ID,Section,double (12)
    Points Possible,,,,19.00
Sample One,1,s01,A,{}
Δείγμα Δύο,2,s02,A,{}
Sample Three,3,s03,A,{}
Sample Four,4,s04,A,{}
"""


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(STORED, tmp_path / "course")


def run(course, *args, status=0):
    done = grade(*args, cwd=course)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def results(course, name="grades/results.json"):
    return json.loads((course / name).read_bytes())


def students(course):
    return {student["id"]: student for student in results(course)["students"]}


def assert_holds(now, then):
    """Every stored value is still there, with its type. There may be new fields."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert repr(now) == repr(then)


def verdict(student):
    keys = ("status", "commit", "program", "score", "max_score", "auto_score", "override")
    checks = {check["id"]: [check["status"], check["points"]] for check in student["checks"]}
    return {key: student[key] for key in keys} | {"checks": checks}


def test_a_rerun_grades_the_snapshot_by_the_same_settings_and_keeps_the_override(course):
    run(course)
    assert_holds(list(map(verdict, students(course).values())), list(map(verdict, students(STORED).values())))
    assert students(course)["s02"]["override"] == {"score": 8, "reason": "Agreed at the oral."}
    keys = ("examples", "weights", "case", "limits", "deadline", "late", "snapshot")
    assert_holds(results(course)["settings"], {key: results(STORED)["settings"][key] for key in keys})


def test_an_override_moves_to_the_decisions_and_outlasts_the_results(course):
    run(course, "mark", "s01", "--seen")
    (course / "grades/results.json").unlink()
    run(course)
    assert students(course)["s02"]["override"] == {"score": 8, "reason": "Agreed at the oral."}


def test_the_snapshot_alone_is_graded_afresh(course):
    (course / "grades/results.json").unlink()
    run(course)
    scores = {student_id: student["score"] for student_id, student in students(course).items()}
    assert scores == {"s01": 9.5, "s02": 3, "s03": 8, "s04": 0}


def test_students_who_are_not_graded_again_keep_their_whole_results(course):
    run(course, "--only", "s04")
    assert_holds(students(course), students(STORED))
    assert "That is not twice 1." in (course / "grades/feedback/s02.txt").read_text("utf-8")


def test_a_new_snapshot_keeps_the_work_that_it_cannot_reach(course):
    assert "already holds a snapshot" in run(course, "snapshot", status=2).stderr
    write_files(course / "work/s04", {"double.py": (course / "double/solution.py").read_text()})
    run(course, "snapshot", "--replace")
    run(course)
    assert [student["score"] for student in students(course).values()] == [9.5, 8, 8, 9.5]


def test_the_marks_are_exported(course):
    (course / "canvas.csv").write_bytes(GRADEBOOK.format("", "", "", "").encode())
    run(course, "export", "canvas", "--gradebook", "canvas.csv", "-o", "upload.csv")
    assert (course / "upload.csv").read_bytes().decode() == GRADEBOOK.format(
        "19.00", "16.00", "16.00", "0.00"
    )


def test_the_assignment_is_verified(course):
    run(course, "verify", "double")


def test_fuzzing_tries_the_findings_first(course):
    run(course, "fuzz", "fuzzed", "--time", 0, "--findings", "none.toml")
    run(course, "fuzz", "fuzzed", "--time", 0, "--json", "found.json", status=1)
    (student,) = results(course, "found.json")["students"]
    failed = [check["command"] for check in student["checks"] if check["status"] == "fail"]
    assert failed == ["python double.py 617"]
    kept = tomllib.loads((course / "fuzzed/.fuzz-double.toml").read_text("utf-8"))
    assert kept["case"] == [{"args": ["617"]}]


@pytest.fixture
def second(tmp_path):
    return shutil.copytree(SECOND, tmp_path / "course")


def marks_and_reasons(course):
    keys = ("score", "max_score", "earned", "adjustment", "override", "comments", "own_settings", "review")
    return {
        (name, student["id"]): {key: student[key] for key in keys}
        | {"checks": [(check["id"], check["status"], check["decided"]) for check in student["checks"]]}
        for name in ("hw1", "hw2", "hw3")
        for student in results(course, f"grades/{name}/results.json")["students"]
    }


def assert_decisions_hold(course):
    for name in ("hw1", "hw2", "hw3"):
        now, then = (results(each, f"grades/{name}/decisions.json") for each in (course, SECOND))
        for kept, stored in zip(now["decisions"], then["decisions"], strict=True):
            assert_holds(kept, {key: value for key, value in stored.items() if key != "reasons"})
        assert now["history"] == then["history"]


def test_the_second_releases_course_opens_with_nothing_lost_or_reopened(second):
    for name in ("hw1", "hw2", "hw3"):
        run(second, "mark", "s01", "--assignment", name)
    assert marks_and_reasons(second) == marks_and_reasons(SECOND)
    assert_decisions_hold(second)


def test_the_second_releases_course_is_regraded_to_the_same_marks(second):
    said = run(second, status=1).stdout
    assert said.count("No marks changed") == 3
    assert marks_and_reasons(second) == marks_and_reasons(SECOND)
    assert_decisions_hold(second)
    for kept in ("hw1/drawn", "hw3/time-limits"):
        (stored,) = (SECOND / "grades" / kept).iterdir()
        assert [path.read_bytes() for path in (second / "grades" / kept).iterdir()] == [stored.read_bytes()]


def test_a_class_search_carries_on_from_the_second_releases_findings(second):
    done = grade("fuzz", "--roster", "roster.csv", "--assignment", "hw1", "--time", 0, cwd=second)
    assert "Breaks 2: s04 and s05" in done.stdout
