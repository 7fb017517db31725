import sys
from xml.etree import ElementTree

import pytest

from grader.api import Options
from grader.assignments.maze.assignment import assignment
from tests.git_support import write_files
from tests.handouts.support import PROGRAM, RIGHT, SAMPLES, WRONG, copy, run

PYTEST = (sys.executable, "-I", "-m", "pytest")
IDS = [check.id for check in assignment(Options()).checks]


def suite(submission, *args, cwd):
    return run(*PYTEST, "--submission", submission, "--grade-examples", 0, *args, cwd=cwd)


def test_a_test_for_each_check(tmp_path):
    done = suite(WRONG, "--junitxml", "out.xml", cwd=tmp_path)
    report = ElementTree.parse(tmp_path / "out.xml")
    assert done.returncode == 1
    assert [(case.get("classname"), case.get("name")) for case in report.iter("testcase")] == [
        ("maze", check) for check in IDS
    ]
    assert [case.get("name") for case in report.findall(".//testcase[failure]")] == ["depth-first"]
    assert "python make_maze.py 2 0 0 1 maze.txt" in done.stdout


@pytest.mark.parametrize(
    ("sample", "args", "status", "summary"),
    [
        (RIGHT, ["-v"], 0, "13 passed"),
        (WRONG, ["-k", "not depth-first"], 0, "12 passed, 1 deselected"),
        (WRONG, ["-x"], 1, "1 failed, 7 passed"),
        (SAMPLES / "maze/right/choice", ["--grade-match", "exact"], 1, "maze::reference"),
        (SAMPLES / "maze/no-submission/only-a-readme", ["-k", "format"], 1, "No program was found"),
        (SAMPLES / "maze/output-file/stub", ["-k", "depth-first"], 1, "Not judged"),
    ],
)
def test_verdicts(tmp_path, sample, args, status, summary):
    done = suite(sample, *args, cwd=tmp_path)
    assert (done.returncode, summary in done.stdout) == (status, True), done.stdout + done.stderr


def test_a_fault_of_ours_fails(tmp_path):
    assignment = (
        'name = "x"\nprogram = "x.py"\ntools = ["absent-tool"]\n[[case]]\nname = "a"\nanswer_file = "a"'
    )
    write_files(tmp_path, {"x/assignment.toml": assignment, "x/a": "", "work/x.py": ""})
    done = suite("work", "--grade-assignment", "x", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    assert "Grader error: This machine has no absent-tool" in done.stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [(["missing"], "There is no file or folder missing."), ([RIGHT, "--grade-seed", "x"], "'--grade-seed'")],
)
def test_a_mistaken_option(tmp_path, args, message):
    done = suite(*args, cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (pytest.ExitCode.USAGE_ERROR, True), done.stdout


def test_grades_once_under_xdist(tmp_path):
    log = tmp_path / "log"
    counting = f"import sys\nif sys.argv[1] == '1': open({str(log)!r}, 'a').write('ran ')\n"
    work = write_files(tmp_path / "work", {PROGRAM: counting + (RIGHT / PROGRAM).read_text()})
    done = suite(work, "-n", 2, "--grade-no-sandbox", cwd=tmp_path)
    assert "13 passed" in done.stdout
    assert log.read_text() == "ran "


@pytest.mark.parametrize("args", [[], ["-n", 1]])
def test_the_students_files_have_no_say(tmp_path, args):
    trap = f"open({str(tmp_path / 'imported')!r}, 'w')"
    work = copy(WRONG, tmp_path / "work")
    write_files(work, dict.fromkeys(("conftest.py", "tests/conftest.py", "test_mine.py"), trap))
    write_files(work, {"pytest.ini": "[pytest]\naddopts = -k location\ntestpaths = tests"})
    assert "1 failed, 12 passed" in suite(".", *args, cwd=work).stdout
    assert not (tmp_path / "imported").exists()


def test_from_outside_the_students_configuration_is_not_read(tmp_path):
    write_files(copy(WRONG, tmp_path / "work"), {"pytest.ini": "[pytest]\naddopts = -p missing_plugin"})
    done = run(*PYTEST, "--submission=work", "--grade-examples=0", cwd=tmp_path)
    assert "1 failed, 12 passed" in done.stdout


def test_costs_nothing_without_the_option(tmp_path):
    test = "import sys\ndef test(): assert {m for m in sys.modules if m.startswith(('grader', 'click'))} == "
    write_files(tmp_path, {"test_it.py": test + "{'grader', 'grader.pytest_plugin'}"})
    assert "1 passed" in run(*PYTEST, cwd=tmp_path).stdout
