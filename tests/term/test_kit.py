import os
import shutil
from xml.etree import ElementTree

import pytest
import yaml

from grader.cli.options import load_term
from grader.model.results import read_results
from grader.student.survey import CourseSurvey
from tests.git_support import Link, git, make_repo, write_files
from tests.handouts import support
from tests.term.course import DOUBLE, HALF_RIGHT, RIGHT, SHOUT, STARTER, make_course, run


def survey(tmp_path, files, path="."):
    term = load_term({"config": make_course(tmp_path / "course") / "grade.toml"})
    return CourseSurvey(write_files(tmp_path / "work", {".git/HEAD": ""} | files) / path, term.chosen)


@pytest.mark.parametrize(
    ("files", "begun"),
    [
        ({}, []),
        ({SHOUT: "\n", DOUBLE: STARTER.replace("\n", "\r\n"), "hw2/notes.txt": "Soon"}, []),
        ({SHOUT: RIGHT[SHOUT] + "# Not the double."}, ["hw1"]),
        ({"double.py": HALF_RIGHT}, ["hw2"]),
        ({SHOUT: Link("/elsewhere/shout.py")}, ["hw1"]),
        (RIGHT, ["hw1", "hw2"]),
    ],
)
def test_what_has_been_begun(tmp_path, files, begun):
    assert [each.settings.name for each in survey(tmp_path, files).begun()] == begun


@pytest.mark.parametrize(
    ("path", "meant"),
    [(".", []), ("hw1", ["hw1"]), ("hw1/old", ["hw1"]), ("hw1/old/try.py", ["hw1"]), ("second", ["hw2"])],
)
def test_where_the_student_stands(tmp_path, path, meant):
    files = {SHOUT: RIGHT[SHOUT], "hw1/old/try.py": "", "second/double.py": HALF_RIGHT}
    assert [each.settings.name for each in survey(tmp_path, files, path).pointed_at()] == meant


def test_one_kit_and_one_pipeline_check_the_whole_course(tmp_path):
    course, work = make_course(tmp_path / "course"), make_repo(tmp_path / "work", {DOUBLE: STARTER})
    assert "does not check hw2" in run("init", "gitlab", work, "--assignment", "hw1", cwd=course)
    assert "The kit checks hw1 and hw2." in run("init", "gitlab", work, "--force", cwd=course)
    shutil.rmtree(course)
    [wheel] = work.glob(".grader/*.whl")
    kit = support.thrifty_install(wheel, tmp_path / "venv")
    check = yaml.safe_load((work / ".gitlab-ci.yml").read_text())["check"]["script"][-1]

    def push():
        done = support.run("bash", "-ec", check, cwd=work, path=kit)
        suites = ElementTree.parse(work / "grade-report.xml").getroot()
        return done.returncode, {suite.get("name"): suite.get("failures") for suite in suites}

    assert push() == (0, {})
    write_files(work, {SHOUT: RIGHT[SHOUT]})
    assert push() == (0, {"hw1": "0"})
    write_files(work, {DOUBLE: HALF_RIGHT})
    assert push() == (1, {"hw1": "0", "hw2": "1"})
    support.succeed(kit / "grade", "check", "--json", "../mine.json", cwd=work / "hw1")
    assert read_results(work / "mine.json").assignment == "shout"


def test_init_says_when_the_template_would_fail_every_push(tmp_path):
    work = make_repo(tmp_path / "work", {SHOUT: "# Shout here.", DOUBLE: STARTER})
    said = run("init", "github", work, cwd=make_course(tmp_path / "course"))
    assert (f"{SHOUT} counts as begun" in said, DOUBLE in said) == (True, False)


def test_a_single_assignments_pipeline_also_waits_until_it_is_begun(tmp_path):
    check = (
        "check",
        make_repo(tmp_path / "work"),
        "--assignment",
        make_course(tmp_path / "course") / "tasks/shout",
    )
    assert "shout: not begun" in run(*check, "--if-begun", cwd=tmp_path)
    assert "No program was found" in run(*check, cwd=tmp_path, status=1)


def test_an_instructor_picks_one_by_name_to_check_or_fuzz_and_verifies_all(tmp_path):
    course, work = (
        make_course(tmp_path / "course"),
        write_files(tmp_path / "work", RIGHT | {DOUBLE: HALF_RIGHT}),
    )
    assert "hw2" not in run("check", work, "--assignment", "hw1", cwd=course)
    assert "1 kind of failure" in run("fuzz", work, "--assignment", "hw2", "--time", 0, cwd=course, status=1)
    verified = run("verify", cwd=course)
    assert ("== hw1 ==" in verified, "== hw2 ==" in verified) == (True, True)


@pytest.mark.parametrize(
    ("path", "cause"), [("work/hw1", "only at a repository's top"), ("bare", "is a bare")]
)
def test_init_refuses_a_folder_where_the_service_would_never_look(tmp_path, path, cause):
    git(tmp_path, "clone", "--quiet", "--bare", make_repo(tmp_path / "work", RIGHT), "bare")
    before = os.listdir(tmp_path / path)
    assert cause in run("init", "github", path, cwd=tmp_path, status=2)
    assert os.listdir(tmp_path / path) == before
