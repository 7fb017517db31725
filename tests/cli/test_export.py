import pytest

from grader.results import Results, StudentResult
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
    done = grade("export", "canvas", "--gradebook", "canvas.csv", "-o", "upload.csv", cwd=course)
    assert (done.returncode, done.stdout, done.stderr) == (0, SUMMARY, "")
    assert (course / "upload.csv").read_bytes().decode() == GRADEBOOK.format("7.25", "10.00")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["canvas", "-o", "grades/../canvas.csv"], "would overwrite canvas.csv"),
        (["canvas", "-o", "grades/results.json"], "would overwrite"),
        (["canvas", "-o", "upload.csv", "--out", "elsewhere"], "Grade the class first"),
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
