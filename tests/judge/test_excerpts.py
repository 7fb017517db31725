import json

import pytest

from grader.course.settings import Settings
from grader.desk.books import Book
from grader.model.results import read_results
from tests.git_support import write_files
from tests.maze_support import RIGHT, make_class
from tests.support import grade

ASSIGNMENT = """
name = "many"
program = "p.py"
module = "checks.py"
reference = "solution.py"
generated = { points = 1 }
case = [
    { name = "short", args = ["short"], stdin = "in\\n", answer = "a\\nb\\n" },
    { name = "long", args = ["long"], answer_file = "long.txt", tolerance = 0.5 },
    { name = "wide", args = ["wide"], answer_file = "wide.txt" },
    { name = "file", args = ["file"], output = "out.txt", answer = "x" },
    { name = "search", args = ["search"], compare = "contains", answer = "needle" },
    { name = "crash", args = ["crash"], answer = "whole" },
    { name = "kept back", args = ["SECRET-INPUT"], answer = "SECRET-ANSWER", hidden = true },
]
"""
CHECKS = """
from hypothesis import strategies as st
from grader.api import Case, Failure, check
strategy = st.just(Case(["drawn"]))

@check(1)
def unsure(case, run):
    return Failure("Is this a poem?", needs_review=True)

@check(1)
def like_ours(case, run, ours):
    assert run.stdout == ours.stdout
"""
PROGRAM = """
import sys
mode = sys.argv[1]
if mode == "long":
    print("\\n".join("wrong" if n == 700 else f"{n}.1" for n in range(1, 5001)))
elif mode == "wide":
    print("a" * 5000 + "X" + "a" * 5000)
elif mode == "search":
    print("hay\\n" * 9000 + "the end")
elif mode == "crash":
    print("half")
    sys.exit("gave up")
else:
    print("a\\n" + mode)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {
        "task/assignment.toml": ASSIGNMENT,
        "task/checks.py": CHECKS,
        "task/solution.py": "print('ours')",
        "task/long.txt": "".join(f"{n}\n" for n in range(1, 5001)),
        "task/wide.txt": "a" * 10001 + "\n",
        "work/p.py": PROGRAM,
        "roster.csv": "id,repo\ns1,work\n",
        "grade.toml": 'assignment = "task"\nroster = "roster.csv"\nexamples = 1\njobs = 1',
    }
    folder = write_files(tmp_path_factory.mktemp("excerpts"), files)
    done = grade(cwd=folder)
    assert done.returncode == 1, done.stderr
    return folder


@pytest.fixture(scope="module")
def runs(folder):
    sheet = Book(Settings(out=folder / "grades")).sheet()
    return {check.id: check.run for check in sheet.for_staff(sheet.marks.results.students[0]).checks}


def test_the_input_and_both_outputs_are_kept(runs):
    run = runs["short"]
    assert [(each.name, each.text) for each in run.inputs] == [("-", "in\n")]
    assert [(each.text, each.expected) for each in run.outputs] == [("a\nshort\n", "a\nb\n")]
    assert (runs["file"].outputs[0].text, runs["file"].outputs[1].text) == (None, "a\nfile\n")
    assert (runs["crash"].outputs[0].expected, runs["crash"].errors) == ("whole\n", "gave up\n")


def test_the_references_output_is_the_expected_one_and_a_check_that_waits_has_none(runs):
    assert [runs[check].outputs[0].expected for check in ("generated", "like-ours", "unsure")] == [
        *("ours\n", "ours\n", None)
    ]
    assert runs["unsure"].outputs[0].text == "a\ndrawn\n"


def test_a_long_output_is_cut_around_the_first_difference_that_counts(runs):
    long, wide, search = (runs[check].outputs[0] for check in ("long", "wide", "search"))
    assert long.text.split("\n")[700 - long.first_line] == "wrong"
    assert long.expected.split("\n")[700 - long.first_line] == "700"
    assert long.goes_on
    assert "aXa" in wide.text
    assert (search.heading, search.text[-8:]) == ("Must contain", "the end\n")
    assert max(len(each.text) for each in (long, wide, search)) <= 3000


def test_a_hidden_case_is_kept_for_staff_in_the_cache_alone(folder, runs):
    output = runs["kept-back"].outputs[0]
    assert (output.text, output.expected) == ("a\nSECRET-INPUT\n", "SECRET-ANSWER\n")
    telling = [
        path for path in folder.glob("grades/**/*") if path.is_file() and b"SECRET" in path.read_bytes()
    ]
    assert {path.parent.name for path in telling} == {".cache"}


def test_grade_check_makes_no_excerpts(folder):
    grade("check", "work", "--config", "grade.toml", "--json", "checked.json", cwd=folder)
    text = (folder / "checked.json").read_text("utf-8")
    assert "SECRET" not in text
    assert {check["run"] for check in json.loads(text)["students"][0]["checks"]} == {None}


def test_the_sample_run_is_the_one_that_is_pictured(tmp_path):
    make_class(tmp_path, 1, [RIGHT])
    grade("--roster", "roster.csv", "--examples", "0", cwd=tmp_path)
    (student,) = read_results(tmp_path / "grades/results.json").students
    assert student.run.command.startswith("python make_maze.py 10 5 5 ")
    assert "(5, 5)" in student.run.outputs[0].text
