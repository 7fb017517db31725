from dataclasses import replace
from zipfile import ZipFile

import pytest

from grader.model.results import Override, Results, StudentResult
from tests.support import grade

GRADEBOOK = """Student,ID,SIS User ID,Section,Essay (12)
    Points Possible,,,,10.00
"Ένα, Δείγμα",501,007,A,{}
"Two, Sample",502,008,A,{}
"Three, Sample",503,009,A,
"Four, Sample",504,010,A,
"""
STUDENTS = (
    StudentResult(id="007", name="Δείγμα Ένα", score=72.5, max_score=100),
    StudentResult(id="two", name="Sample Two", score=100, max_score=100),
    StudentResult(id="009", name="Sample Three", status="unreachable", max_score=100),
    StudentResult(id="011", name="Sample Five", score=40, max_score=100),
)
SUMMARY = """Wrote 2 marks to upload.csv, under "Essay (12)", out of 10.

Marks that replace another (1):
  007 (Δείγμα Ένα): 5.00 is now 7.25

Matches to check (1):
  two (Sample Two) is row 4, Two, Sample (008): by name alone

Left as they were (1):
  009 (Sample Three): no score (unreachable); stays blank

Students not matched to a row (1):
  011 (Sample Five), 40 of 100: no row has this id or name

Rows not matched to a student (1):
  row 6, Four, Sample (010)
"""


@pytest.fixture
def course(tmp_path):
    (tmp_path / "grades").mkdir()
    (tmp_path / "grades/results.json").write_bytes(Results("essay", "none", {}, STUDENTS).to_json().encode())
    (tmp_path / "canvas.csv").write_bytes(GRADEBOOK.format("5.00", "").encode())
    return tmp_path


def test_export(course):
    done = grade(
        "export", "canvas", "--gradebook", "canvas.csv", "-o", "upload.csv", "--whole-sheet", cwd=course
    )
    assert (done.returncode, done.stdout) == (0, SUMMARY)
    assert "undo" in done.stderr
    assert "--only-ours" in done.stderr
    assert (course / "upload.csv").read_bytes().decode() == GRADEBOOK.format("7.25", "10.00")


def test_only_ours_by_default_from_the_folder_that_the_settings_name(course):
    (course / "grades").rename(course / "marks")
    (course / "grade.toml").write_text('out = "marks"')
    (course / "canvas.csv").write_text(
        "Student,ID,SIS User ID,Section,Notes,Quiz (11),Essay (12),Final Score\n,,,,,,Manual Posting,\n"
        "    Points Possible,,,,,5.00,10.00,(read only)\n"
        "One,501,007,A,shy,4.00,,40\nThree,503,009,A,,3.00,1.00,30\n"
    )
    done = grade("export", "canvas", "--gradebook", "canvas.csv", "-o", "up.csv", cwd=course)
    assert (done.returncode, done.stderr) == (0, "")
    assert (course / "up.csv").read_text() == (
        "Student,ID,SIS User ID,Section,Essay (12)\n    Points Possible,,,,10.00\nOne,501,007,A,7.25\n"
    )


def test_marks_that_need_a_look_are_named(course):
    doubtful = replace(STUDENTS[0], review=("Given out of 10.", "It fell."))
    students = (doubtful, replace(STUDENTS[1], provisional=True), STUDENTS[2])
    (course / "grades/results.json").write_bytes(Results("essay", "none", {}, students).to_json().encode())
    said = grade("export", "canvas", "--gradebook", "canvas.csv", "-o", "up.csv", cwd=course).stdout
    assert "need a look (1):\n  007 (Δείγμα Ένα), 72.5 of 100: Given out of 10. It fell.\n" in said
    assert "before the deadline (1):\n  two (Sample Two), 100 of 100\n" in said


def test_a_moodle_that_cannot_guard_newer_marks_gets_only_ours_and_no_comments(course):
    heading = "ID,Vollständiger Name,ID-Nummer,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)"
    (course / "sheet.csv").write_text(
        f"{heading},Feedback als Kommentar\n"
        "Teilnehmer/in31,Δείγμα Ένα,007,,10.00,-,\n"
        'Teilnehmer/in32,Sample Three,009,4.00,10.00,"Montag, 3. Mai 2027, 10:15",Gut\n',
        encoding="utf-8",
    )
    done = grade("export", "moodle", "--gradebook", "sheet.csv", "-o", "up.csv", cwd=course)
    assert "Allow updating records" in done.stderr
    assert (course / "up.csv").read_text(
        "utf-8"
    ) == f"{heading}\nTeilnehmer/in31,Δείγμα Ένα,007,7.25,10.00,-\n"


def test_moodle_feedback(course):
    copied = replace(STUDENTS[0], override=Override(72.5, "Shared with Sample Two."), review=("SECRET",))
    students = (copied, *STUDENTS[1:], StudentResult(id="012", name="Sample Six", score=1, max_score=100))
    (course / "grades/results.json").write_bytes(Results("essay", "none", {}, students).to_json().encode())
    (course / "sheet.csv").write_text(
        "Identifier,Full name,ID number,Grade,Maximum Grade\nParticipant 31,Δείγμα Ένα,007,,10.00\n"
        "Participant 32,Sample Three,009,,10.00\nParticipant 33,Sample Six,099,,10.00\n",
        encoding="utf-8",
    )
    done = grade("export", "moodle-feedback", "--gradebook", "sheet.csv", "-o", "up.zip", cwd=course)
    with ZipFile(course / "up.zip") as archive:
        names = archive.namelist()
        page = archive.read(names[0]).decode()
    assert names == [f"x_{number}_assignsubmission_file_/feedback.html" for number in (31, 33)]
    assert "Δείγμα Ένα" in page
    assert [word for word in ("Sample Two", "SECRET") if word in page] == []
    assert "need a look (1):\n  007 (Δείγμα Ένα), 72.5 of 100: SECRET" in done.stdout
    assert "009 (Sample Three): no score (unreachable)" in done.stdout
    assert "012 (Sample Six) is row 4, Sample Six (099): by name alone" in done.stdout
    assert "011 (Sample Five), 40 of 100: no row" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["canvas", "-o", "grades/../canvas.csv"], "would overwrite canvas.csv"),
        (["canvas", "-o", "grades/results.json"], "would overwrite"),
        (["canvas", "-o", "upload.csv", "--out", "elsewhere"], "Grade the class first"),
        (["canvas", "-o", "upload.csv", "--out", "elsewhere", "--out", "grades"], "elsewhere and grades"),
        (["moodle", "-o", "upload.csv"], "not a Moodle grading worksheet"),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(course, arguments, cause):
    def files():
        return {path: path.read_bytes() for path in course.rglob("*.*")}

    before = files()
    done = grade("export", *arguments, "--gradebook", "canvas.csv", cwd=course)
    assert (done.returncode, done.stderr.count("\n"), files()) == (2, 1, before)
    assert cause in done.stderr
