"""From each platform's download, through a decision and a newer download, to the file that is uploaded."""

import csv
import re
import shlex
from zipfile import ZipFile

import pytest

from grader.model.results import read_results
from tests.git_support import write_files
from tests.support import ROOT
from tests.term.course import rows, run
from tests.uploads_support import (
    ASSIGNMENT,
    RIGHT,
    WRONG,
    eclass_index,
    gradescope_metadata,
    worksheet,
    zipped,
)

PACKED = zipped({"mine/double.py": WRONG, "__MACOSX/mine/._double.py": ""})
MENDED = zipped({"mine/double.py": RIGHT})
# The second student's SIS id is the first's Canvas id, and their names are the same.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,double (17)
    Points Possible,,,,,20
"Sample, A",101,s1,one,A,
"Sample, A",102,101,two,A,
"""
BY_LOGIN = CANVAS.replace(",101,two", ",s2,two")
TO_CANVAS = "canvas", "--gradebook", "gradebook.csv"
BLACKBOARD = """\
Last Name,First Name,Username,Student ID,Total [Total Pts: up to 20 Score] |6,HW [Total Pts: 20 Score] |7
"Sample","A","one","two","","Needs Grading"
"Sample","A","two","","","Needs Grading"
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,HW Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator
#0041,#one,Sample,A,,#
#0042,#two,Sample,B,,#
"""
UPLOADS = {
    "Blackboard": [["Sample", "A", "one", "18.00"], ["Sample", "A", "two", "20.00"]],
    "Brightspace": [["#0041", "#one", "18.00", "#"], ["#0042", "#two", "20.00", "#"]],
}
GRADESCOPE = gradescope_metadata(
    ("submission_9000001", "2025-03-31 10:00:00", ("A Sample", "s1")),
    ("submission_9000002", "2025-03-31 10:00:00", ("A Sample", "s2")),
)
ECLASS = eclass_index(("Δείγμα Ένα", "1", {"Deigma Ena 1 (one).py": "mine.py"}, "2025-03-31 10:00:00"))

# The first student's id and file, the second's archive, what else there is, the gradebook and the export.
PLATFORMS = {
    "Canvas": ("101", "samplea_101_9001_double-1.py", "samplea_102_9002_hw.zip", {}, CANVAS, TO_CANVAS),
    "eClass": (
        *("one", "work_7/Deigma Ena 1 (one).py", "work_7/Deigma Dyo 2 (two).zip"),
        *({"work_7/index.html": ECLASS}, "", ("eclass", "--out-of", "20")),
    ),
    "Gradescope": (
        *("s1", "export/submission_9000001/double.py", "export/submission_9000002/hw.zip"),
        *({"export/submission_metadata.yml": GRADESCOPE}, BY_LOGIN, TO_CANVAS),
    ),
    "Blackboard": (
        *("one", "HW_one_attempt_2025-03-31-10-00-00_double.py", "HW_two_attempt_2025-03-31-10-00-00_hw.zip"),
        *({}, BLACKBOARD, ("blackboard", "--gradebook", "gradebook.csv")),
    ),
    "Brightspace": (
        *(
            "71",
            "71-5 - A Sample - Mar 31, 2025 900 AM - double.py",
            "72-5 - B Sample - Mar 31, 2025 900 AM/hw.zip",
        ),
        *({"index.html": ""}, BRIGHTSPACE, ("brightspace", "--gradebook", "gradebook.csv")),
    ),
    "folders": ("s1", "s1/double.py", "s2.zip", {}, BY_LOGIN, TO_CANVAS),
}


def results(folder):
    return {each.id: each for each in read_results(folder / "results.json").students}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_there_and_back(tmp_path, platform):
    first, file, archive, rest, gradebook, export = PLATFORMS[platform]
    download = rest | {file: RIGHT, archive: PACKED, "notes.txt": ""}
    write_files(
        tmp_path,
        {"a.zip": zipped(download), "double/assignment.toml": ASSIGNMENT, "gradebook.csv": gradebook},
    )
    said = run("--submissions", "a.zip", "--assignment", "double", cwd=tmp_path)
    assert "belong to nobody (1):\n  notes.txt" in said
    assert "notes.txt" in (tmp_path / "grades/index.html").read_text()
    assert sorted((each.score, each.review) for each in results(tmp_path / "grades").values()) == [
        (4, ()),
        (10, ()),
    ]

    run("mark", first, "--adjust", "-1", "--comment", r"No <b>\"name", cwd=tmp_path)
    runs = {path: path.stat().st_ino for path in tmp_path.glob("grades/.cache/*.runs")}
    write_files(tmp_path / "newer", download | {archive: MENDED})
    run("--submissions", "newer", "--assignment", "double", cwd=tmp_path)
    now = {path: path.stat().st_ino for path in tmp_path.glob("grades/.cache/*.runs")}
    assert runs
    assert now == runs  # the mended work is the first student's, which has been run

    run("export", *export, "-o", "upload.csv", cwd=tmp_path)
    if platform == "eClass":
        with open(tmp_path / "upload.csv", newline="", encoding="utf-8") as upload:
            (*second, _), (*own, comment) = csv.reader(upload)
        assert (own, second) == (["one", "18.00"], ["two", "20.00"])
        assert 'No <\u2060b>\\\u2060"name' in comment
    elif platform in UPLOADS:
        assert rows(tmp_path / "upload.csv")[1:] == UPLOADS[platform]
    else:
        assert [(row[1], row[-1]) for row in rows(tmp_path / "upload.csv")[2:]] == [
            ("101", "18.00"),
            ("102", "20.00"),
        ]


def test_the_page_for_moodle(tmp_path):
    page = (ROOT / "docs/start/moodle.md").read_text("utf-8")
    write_files(tmp_path, dict(re.findall(r"`([\w./]+)`:\n\n```toml\n(.*?)```", page, re.DOTALL)))
    on_time, late = "Tuesday, 31 March 2026, 11:59 PM", "Wednesday, 1 April 2026, 9:00 AM"

    def download(second, time):
        files = {
            "One_101": {"double.py": RIGHT},
            "Two_102": {"hw.zip": second},
            "Three_103": {"hw.rar": "Rar!"},
        }
        sheet = worksheet(
            (101, "Sample One", "Submitted for grading", on_time),
            (102, "Sample Two", "Submitted for grading" + " - 9 hours late" * (time == late), time),
            (103, "Sample Three", "Submitted for grading", on_time),
            (104, "Sample Four", "No submission", "-"),
        )
        named = {
            f"Sample {who}_assignsubmission_file/{name}": text
            for who in files
            for name, text in files[who].items()
        }
        write_files(tmp_path, {"submissions.zip": zipped(named), "worksheet.csv": sheet})

    first, *commands = map(shlex.split, re.findall(r"^\$ grade(.*)$", page, re.MULTILINE))
    download(PACKED, on_time)
    assert "hw.rar" in run(*first, cwd=tmp_path, status=1)
    download(MENDED, late)
    for command in commands:
        run(*command, cwd=tmp_path)
    assert [row[4] for row in rows(tmp_path / "marks.csv")[1:]] == ["100.00", "90.00", "80.00", "0.00"]
    with ZipFile(tmp_path / "feedback.zip") as feedback:
        assert "costs 10%" in feedback.read("x_102_assignsubmission_file_/feedback.html").decode()


def test_a_copy_under_another_name_is_compared(tmp_path):
    copy = RIGHT + "".join(f"x = [{'1, ' * n}] + [({n},) * {n}] or {{{'(), ' * n}}}\n" for n in range(1, 9))
    files = {"double/assignment.toml": ASSIGNMENT, "class/a/double.py": copy, "class/b/ergasia.py": copy}
    write_files(tmp_path, files)
    options = "--submissions", "class", "--assignment", "double"
    assert "1.00  a  b" in run("similar", *options, cwd=tmp_path)
    run(*options, cwd=tmp_path)
    marks = results(tmp_path / "grades")
    assert marks["a"].fingerprint == marks["b"].fingerprint is not None


def test_a_course_and_the_other_commands(tmp_path):
    settings = "\n".join(
        f'[assignments.{name}]\nassignment = "double"\nsubmissions = "{name}.zip"\nroster = "class.csv"'
        for name in ("hw1", "hw2")
    )
    download = {
        "A (a_b).py": RIGHT,
        "B (b).zip": zipped({"v1/double.py": WRONG, "v2/double.py": WRONG + "\n"}),
    }
    files = {"double/assignment.toml": ASSIGNMENT, "grade.toml": settings, "hw1.zip": zipped(download)}
    write_files(tmp_path, files | {"class.csv": "id,username\n1,a.b\n2,b\n3,c\n"})
    assert "Recorded 2 of 3" in run("snapshot", "--assignment", "hw1", cwd=tmp_path)
    write_files(tmp_path, {"hw1.zip": zipped(download | {"A (a_b).py": WRONG})})
    assert "hw2 is left out" in run(cwd=tmp_path)
    marks = results(tmp_path / "grades/hw1")
    assert [each.score for each in marks.values()] == [10, 4, 0]
    assert "v2/double.py" in marks["2"].review[0]
    assert "Compared 2 programs" in run("similar", "--assignment", "hw1", cwd=tmp_path)
    assert "Left out 3" in run("fuzz", "--submissions", "hw1.zip", "--assignment", "hw1", cwd=tmp_path)
    assert "no repositories" in run("publish", cwd=tmp_path, status=2)
    assert "is for one assignment" in run("--submissions", "hw1.zip", cwd=tmp_path, status=2)
    said = run("export", "eclass", "--assignment", "hw1", "-o", "upload.csv", cwd=tmp_path)
    assert "no submission of theirs (1):\n  3, 0 of 10" in said
    assert re.findall(r'(?m)^"(.*?)","(.*?)"', (tmp_path / "upload.csv").read_text()) == [
        ("a.b", "10.00"),
        ("b", "4.00"),
    ]


def test_a_newer_download_lowers_no_mark_in_silence(tmp_path):
    def grade(files, late_time):
        rows = [(1, "Sample One", "Submitted", late_time), (2, "Sample Two", "Submitted", "2025-03-01 10:00")]
        named = {f"Sample {who}_assignsubmission_file/double.py": text for who, text in files.items()}
        write_files(tmp_path, named | {"sheet.csv": worksheet(*rows), "double/assignment.toml": ASSIGNMENT})
        options = "--roster", "sheet.csv", "--assignment", "double", "--deadline", "2025-03-31 23:59Z"
        assert "nobody" not in run("--submissions", ".", *options, cwd=tmp_path)
        return results(tmp_path / "grades").values()

    grade({"One_1": RIGHT, "Two_2": RIGHT}, "2025-03-01 10:00")
    replaced, gone = grade({"One_1": RIGHT + "\n", "Two_2": None}, "2025-04-01 10:00")
    assert (replaced.score, gone.score) == (0, 10)
    assert "The mark fell from the 10" in replaced.review[0]
    assert "the download does not have it" in gone.review[0]


def test_files_without_their_folders_can_import_one_another(tmp_path):
    task = 'name = "sums"\nprogram = "sums/calc.py"\nhome = "."\n'
    task += 'case = [{ name = "two", command = ["python", "-m", "sums.calc"], answer = "2" }]'
    download = {"a_101_91_calc-1.py": "from sums.two import N\nprint(N)\n", "a_101_92_two.py": "N = 2\n"}
    write_files(tmp_path, {"task/assignment.toml": task, "a.zip": zipped(download)})
    run("--submissions", "a.zip", "--assignment", "task", cwd=tmp_path)
    assert results(tmp_path / "grades")["101"].score == 1


def test_a_total_goes_to_canvas_by_its_ids_too(tmp_path):
    settings = '[assignments.double]\nassignment = "double"\nsubmissions = "a.zip"'
    gradebook = CANVAS.replace("(17)", "(17),Total (18)").replace(",20", ",20,100").replace("A,\n", "A,,\n")
    files = {"grade.toml": settings, "double/assignment.toml": ASSIGNMENT, "gradebook.csv": gradebook}
    write_files(tmp_path, files | {"a.zip": zipped({"samplea_101_9001_double.py": WRONG})})
    run(cwd=tmp_path)
    run("export", *TO_CANVAS, "-o", "upload.csv", "--total", cwd=tmp_path)
    assert [(row[1], *row[-2:]) for row in rows(tmp_path / "upload.csv")[2:]] == [("101", "8.00", "40.00")]
