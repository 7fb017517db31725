"""`grade import`, from each command in the table of docs/set-work/README.md to marks."""

import json
import re
import shutil

import pytest

from tests.git_support import write_files
from tests.importer.sources import classroom
from tests.support import ROOT, grade

PAGE = (ROOT / "docs/set-work/README.md").read_text("utf-8")
COMMANDS = re.findall(r"(?m)^\|.*\| `grade ([^`]+)`", PAGE)

RIGHT = """\
def is_leap(year):
    return year % 4 == 0 and year != 1900

if __name__ == "__main__":
    print(is_leap(int(input())))
"""
WRONG = RIGHT.replace(" and year != 1900", "")
TESTS = """\
import unittest
from leap import is_leap

class Leap(unittest.TestCase):
    def test_leap(self):
        self.assertIs(is_leap(2024), True)

    def test_century(self):
        self.assertIs(is_leap(1900), False)
"""
WEIGHED = "from gradescope_utils.autograder_utils.decorators import weight\n" + TESTS.replace(
    "    def", "    @weight(4)\n    def"
)
STARTER = {"leap.py": "def is_leap(year):\n    pass\n", "tests/test_leap.py": TESTS}
YEARS = {"2024": "True", "1900": "False"}
IO_TEST = {"type": "io", "run": "python3 leap.py", "comparison": "exact", "points": 2}
SOURCES = {
    "starter": STARTER,
    "classroom": STARTER
    | classroom(
        {"run": "pytest -k century", "points": 3},
        {"run": "pytest tests/test_leap.py::Leap::test_leap", "points": 1},
    ),
    "classroom50": {
        "leap.py": "",
        "tests.json": json.dumps([IO_TEST | {"name": n, "input": n, "expected": YEARS[n]} for n in YEARS]),
    },
    "autograder": {"run_autograder": "cp /autograder/submission/leap.py .", "tests/test_leap.py": WEIGHED},
    "cases": {f"{n}.{ending}": text for n in YEARS for ending, text in (("in", n), ("out", YEARS[n]))},
    "package": {
        "problem.yaml": "name: Leap\n",
        "data/secret/1.in": "1900\n",
        "data/secret/1.ans": "False\n",
        "submissions/accepted/leap.py": RIGHT,
    },
    "solved": {"leap.py": RIGHT},
    "wrong": {"leap.py": WRONG, "tests/test_leap.py": "def test_nothing(): pass"},
}
# What the work that forgets the centuries earns, and out of what.
MARKS = {
    "starter": (1, 2),
    "classroom": (1, 4),
    "classroom50": (2, 4),
    "autograder.zip": (4, 8),
    "cases": (1, 2),
}


@pytest.fixture
def folder(tmp_path):
    for name, files in SOURCES.items():
        write_files(tmp_path / name, files)
    shutil.make_archive(tmp_path / "autograder", "zip", tmp_path / "autograder")
    return tmp_path


def test_the_table_has_every_kind_of_source():
    assert {command.split()[1] for command in COMMANDS} == {*MARKS, "package"}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_of_the_table_leads_to_right_marks(folder, command):
    done = grade(*command.split(), cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert ("The reference gets full marks" in done.stdout) != ("not verified" in done.stdout)
    if mark := MARKS.get(command.split()[1]):
        assert "{} / {}".format(*mark) in grade("check", "wrong", "--assignment", "FOLDER", cwd=folder).stdout


def test_python_tests_of_a_program_in_c_need_no_solution(folder):
    test = "import subprocess\ndef test_ends():\n    assert subprocess.call('./leap') == 3"
    script = "cp /autograder/submission/leap.c .\ngcc leap.c -o leap"
    write_files(
        folder, {"c/run_autograder": script, "c/test_leap.py": test, "leap.c": "int main() {return 3;}"}
    )
    done = grade("import", "c", "-o", "out", cwd=folder)
    assert "1 / 1" in grade("check", "leap.c", "--assignment", "out", cwd=folder).stdout, done.stderr


def test_a_wrong_solution_is_reported_and_nothing_is_overwritten(folder):
    command = "import", "cases", "-o", "out", "--solution", "wrong/leap.py"
    done = grade(*command, cwd=folder)
    assert (done.returncode, "does not pass 1900" in done.stdout) == (1, True)
    written = (folder / "out/assignment.toml").read_text()
    assert "# Assumed:\n# - Each of the 2 cases has one point." in written
    assert '\nname = "out"\n' in written
    again = grade(*command, cwd=folder)
    assert (again.returncode, "nothing is ever overwritten" in again.stderr) == (2, True)
    assert (folder / "out/assignment.toml").read_text() == written


def test_nothing_of_the_source_runs_outside_the_sandbox(folder):
    canary = folder / "canary"
    escape = f"import contextlib\nwith contextlib.suppress(OSError):\n    open({str(canary)!r}, 'w')\n"
    steps = classroom({"setup": f"touch {canary}", "run": "pytest"})
    write_files(folder / "starter", {"leap.py": ""})  # the tests cannot even load this one
    write_files(folder / "starter", {"conftest.py": escape, "grade.toml": 'sandbox = "none"'} | steps)
    done = grade("import", ".", "-o", "../out", cwd=folder / "starter")
    assert "The starter gets 0 of 2" in done.stdout, done.stderr
    assert not canary.exists()


def test_a_file_whose_tests_are_all_switched_off_is_left_out(tmp_path):
    later = "import pytest\n\n@pytest.mark.skip\ndef test_later(): pass\n"
    write_files(tmp_path / "source", STARTER | {"tests/test_later.py": later})
    done = grade("import", "source", "-o", "leap", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "test_later.py that are switched off" in done.stdout
    assert "It has 2 checks" in done.stdout
