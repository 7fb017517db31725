import shutil
from types import SimpleNamespace

import pytest

from grader.model.results import read_results
from tests.browser import PHONE, chromium, fits_the_screen, watched_page
from tests.git_support import GitServer, commit, git, make_repo, write_files
from tests.term.course import DOUBLE, HALF_RIGHT, RIGHT, SHOUT, make_course, rows, run, settings

NAME = "=1+1<script>alert(1)</script>"
CANVAS = """\
Student,ID,SIS User ID,Quiz (1),HW 1 (2),Double (3),Term (4)
    Points Possible,,,5,20,8,10
One,1,s1,5,,,
Two,2,s2,5,,,
Three,3,s3,5,,,
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """s2 is a day late with hw1, s3 has not begun hw2, and s4 has no repository. hw2 is not due yet."""
    folder = tmp_path_factory.mktemp("term")
    make_repo(folder / "forge/s1", RIGHT)
    make_repo(folder / "forge/s2", RIGHT | {DOUBLE: HALF_RIGHT}, date="2025-03-03T12:00:00Z")
    make_repo(folder / "forge/s3", {SHOUT: RIGHT[SHOUT]}, date="2025-03-03T12:00:00Z")
    with GitServer(folder / "forge") as server:
        course = make_course(
            folder / "course",
            f"id,name,hw1 extension\ns1,One,\ns2,Two,\ns3,Three,2025-03-04\ns4,{NAME},\n",
            top=f'repo_template = "{server.url("{id}")}"',
            hw1='deadline = "2025-03-02 23:59"\nlate.share_per_day = 0.5',
            hw2='deadline = "2099-01-01"',
        )
        run(cwd=course, status=1)
        together = sorted(server.requests)
        server.requests.clear()
        run("--assignment", "hw1", "--out", "alone", "--repos", "fresh", cwd=course, status=1)
    return SimpleNamespace(course=course, together=together, alone=sorted(server.requests))


def test_each_assignment_has_its_own_rules_and_weight(graded):
    assert rows(graded.course / "grades/term.csv") == [
        ["id", "name", "hw1", "hw2", "total"],
        ["s1", "One", "10", "4", "100"],
        ["s2", "Two", "5", "2", "50"],
        ["s3", "Three", "10", "0", "30"],
        ["s4", f"'{NAME}", "", "", ""],
    ]


def test_two_assignments_ask_no_more_of_the_server_than_one(graded):
    assert graded.together == graded.alone != []


def test_an_assignment_that_was_not_graded_leaves_the_total_open(graded):
    assert rows(graded.course / "alone/term.csv")[1] == ["s1", "One", "10", "", ""]


def test_the_page(graded):
    out = graded.course / "grades"
    with chromium() as browser, watched_page(browser, out.as_uri()) as page:
        page.goto((out / "index.html").as_uri())
        assert ["provisional" in each for each in page.locator(".tiles p").all_inner_texts()] == [0, 1, 0]
        page.select_option("#group", "open")
        assert page.locator("tbody tr:visible td").all_inner_texts() == ["s4", NAME, "open", "open", "open"]
        page.select_option("#group", "")
        page.set_viewport_size(PHONE)
        assert fits_the_screen(page)
        page.click("td.provisional a")
        assert "graded before the deadline" in page.inner_text("body")


def test_one_export_fills_each_column_and_the_total(graded):
    course = write_files(graded.course, {"canvas.csv": CANVAS})
    export = ("export", "canvas", "--gradebook", "canvas.csv", "-o", "up.csv", "--only-ours")
    assert "hw2 was graded before its deadline" in run(*export, "--total", "Term", cwd=course)
    assert [row[3:] for row in rows(course / "up.csv")] == [
        ["HW 1 (2)", "Double (3)", "Term (4)"],
        ["20", "8", "10"],
        ["20.00", "8.00", "10.00"],
        ["10.00", "4.00", "5.00"],
        ["20.00", "", "3.00"],
    ]
    write_files(course, {"canvas.csv": "Student,ID,SIS User ID,hw1 (2)\nPoints Possible,,,20\nOne,1,s1,\n"})
    assert "set gradebook_column" in run(*export, "--assignment", "hw2", cwd=course, status=2)


def test_a_mark_reaches_the_total_at_once(graded, tmp_path):
    course = shutil.copytree(graded.course, tmp_path / "course")
    run("mark", "s2", "--assignment", "hw2", "--score", 4, cwd=course)
    assert rows(course / "grades/term.csv")[2] == ["s2", "Two", "5", "4", "85"]


def test_assignments_in_different_repositories_each_get_their_feedback(tmp_path):
    first = make_repo(tmp_path / "first/s1", {SHOUT: RIGHT[SHOUT]})
    second = make_repo(tmp_path / "second/s1", {DOUBLE: RIGHT[DOUBLE]})
    own = {"hw1": 'repo_template = "../first/{id}"', "hw2": 'repo_template = "../second/{id}"'}
    course = make_course(tmp_path / "course", "id\ns1\n", **own)
    run("snapshot", "--assignment", "hw1", cwd=course)
    commit(first, {SHOUT: "print()"})
    run(cwd=course)
    assert rows(course / "grades/term.csv")[1] == ["s1", "", "10", "4", "100"]
    assert read_results(course / "grades/hw2/results.json").students[0].review == ()
    run("publish", "--send", cwd=course)
    assert [git(each, "ls-tree", "--name-only", "feedback") for each in (first, second)] == [
        "hw1.md",
        "hw2.md",
    ]


@pytest.mark.parametrize("args", [["snapshot"], ["--deadline", "2025-03-02"]])
def test_what_could_change_the_wrong_assignments_marks_needs_its_name(tmp_path, args):
    assert "Give --assignment" in run(*args, cwd=make_course(tmp_path), status=2)
    assert not (tmp_path / "grades").exists()


def test_a_single_assignments_folder_is_not_graded_over(tmp_path):
    write_files(tmp_path, {"grade.toml": settings(), "grades/decisions.json": "{}"})
    assert "Move all that is in it to grades/NAME" in run(cwd=tmp_path, status=2)
