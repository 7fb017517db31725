import json
import re
from xml.etree import ElementTree

import pytest

from tests.git_support import write_files
from tests.handouts.support import PROGRAM, RIGHT, SHOUT, WRONG, copy, student_in
from tests.support import grade

HOSTILE = r"""import sys
print("::error::forged\n##[error]forged\n</testsuite>\x00\x1b[2J", file=sys.stderr)
raise ValueError("\n::add-mask::forged ##[error]forged ]]> \x01")
"""


def check(*args, **options):
    return grade("check", "--examples", 0, *args, **options)


def commands_obeyed(log):
    """The lines that GitHub's runner would take as commands."""
    outside = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", log)
    return [line for line in outside.splitlines() if line.lstrip().startswith("::") or "##[" in line]


@pytest.mark.parametrize(
    ("folder", "path"),
    [(".", "."), ("assignment-2015-1", "."), ("assignment-2015-1", "make_maze.py"), (".", PROGRAM)],
)
def test_from_wherever_the_student_stands(tmp_path, folder, path):
    work = copy(RIGHT, tmp_path)
    before = set(work.rglob("*"))
    done = check(path, cwd=work / folder)
    assert done.returncode == 0, done.stdout
    assert "Mark: 100 / 100" in done.stdout
    assert set(work.rglob("*")) == before


def test_a_passing_check_imports_nothing_that_is_slow_and_not_needed():
    checked = grade("check", RIGHT, cwd=RIGHT, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in checked.stderr.splitlines()}
    assert (checked.returncode, "grader.judge.submission" in imported) == (0, True)
    assert not imported & {
        *("chardet", "flask", "hypothesis", "jinja2", "networkx", "openpyxl", "packaging", "PIL", "pytest"),
        *("reportlab", "yaml", "importlib.metadata", "multiprocessing", "pygments.lexers", "rich.progress"),
        *("grader.classroom", "grader.handouts", "grader.repos.git", "grader.assignments.maze.pictures"),
    }


def test_a_failure_in_the_terminal_json_and_junit(tmp_path):
    done = check(WRONG, "--json", "out.json", "--junit", "out.xml", cwd=tmp_path)
    student = student_in(tmp_path / "out.json")
    [failure] = [each for each in student["checks"] if each["status"] == "fail"]
    assert (done.returncode, student["score"], failure["cause"]) == (1, 80, "not-depth-first")
    assert failure["command"] in done.stdout
    [case] = ElementTree.parse(tmp_path / "out.xml").findall(".//testcase[failure]")
    assert case.get("name") == "depth-first"
    assert failure["command"] in case.findtext("failure")


def test_no_program_and_no_folder(tmp_path):
    empty, missing = check(cwd=tmp_path), check("missing", cwd=tmp_path)
    assert (empty.returncode, missing.returncode) == (1, 2)
    assert f"It belongs at {PROGRAM}" in " ".join(empty.stdout.split())
    assert missing.stderr.endswith("grade: There is no file or folder missing.\n")


def test_hostile_output_on_github(tmp_path):
    work = write_files(tmp_path / "work", {PROGRAM: HOSTILE})
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    done = check("--junit", tmp_path / "out.xml", cwd=work, env=github)
    [annotation] = commands_obeyed(done.stdout) + commands_obeyed(done.stderr)
    assert annotation.startswith(f"::error file={PROGRAM},line=3,title=runs")
    assert "##[" not in annotation
    assert (tmp_path / "summary.md").read_text().startswith("## Mark: 8 / 100")
    assert "forged" in ElementTree.parse(tmp_path / "out.xml").findtext(".//failure")


def test_hostile_settings_on_github(tmp_path):
    write_files(tmp_path, {"grade.toml": r'"\n::error::forged ##[error]forged" = 1'})
    done = check(cwd=tmp_path, env={"GITHUB_ACTIONS": "true"})
    assert done.returncode == 2
    assert "unknown key" in done.stdout
    assert commands_obeyed(done.stdout) + commands_obeyed(done.stderr) == []


@pytest.mark.parametrize("folder", [".", "assignment-2015-1"])
def test_a_students_settings_run_nothing_and_loosen_nothing(tmp_path, folder):
    here = copy(RIGHT, tmp_path / "work") / folder
    write_files(here / "shout", SHOUT)
    write_files(here, {"grade.toml": 'python = "mine"\nassignment = "shout"\nsandbox = "none"\nseed = 5'})
    done = check("--json", tmp_path / "out.json", cwd=here)
    results = json.loads((tmp_path / "out.json").read_bytes())
    assert "Ignoring assignment, python, sandbox in grade.toml" in done.stderr
    assert (results["assignment"], results["settings"]["python"], results["settings"]["seed"]) == (
        "maze",
        None,
        5,
    )
    assert results["sandbox"] != "none"
