"""The instructor's guide, followed as it is written."""

import csv
import re
import shlex

from tests.git_support import commit, make_repo, write_files
from tests.maze_support import BROKEN, NOT_DEPTH_FIRST, PROGRAM, RIGHT, students
from tests.support import ROOT, grade

PAGE = (ROOT / "docs" / "instructors.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"`([\w.]+)`\S*:\n\n```(?:csv|toml)\n(.*?)```", PAGE, re.DOTALL))
COMMANDS = re.findall(r"^\$ grade(.*)$", PAGE, re.MULTILINE)
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Maze (17)
    Points Possible,,,,,10
"One, Sample",1,0041,one,A,
"Δύο, Δείγμα",2,0042,two,A,
"Three, Sample",3,0043,three,A,
"""


def test_the_week(tmp_path):
    forge = tmp_path / "forge"
    make_repo(forge / "algorithms-sample-one", {PROGRAM: RIGHT})
    second = make_repo(forge / "algorithms-sample-two", {PROGRAM: NOT_DEPTH_FIRST})
    third = make_repo(forge / "algorithms-sample-three", {PROGRAM: BROKEN})
    course = write_files(tmp_path / "course", FILES | {"canvas.csv": CANVAS})
    make_repo(course / "template")
    local_only = {"GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig")}
    (tmp_path / "gitconfig").write_text(
        f'[url "file://{forge}/"]\ninsteadOf = https://github.com/your-course/\n'
        '[protocol "https"]\nallow = never\n'
    )

    for command in COMMANDS:
        done = grade(*shlex.split(command), cwd=course, env=local_only)
        assert done.returncode == 0, (command, done.stdout, done.stderr)
        if "snapshot" in command:
            commit(second, {PROGRAM: BROKEN}, amend=True)
            commit(third, {PROGRAM: RIGHT}, date="2026-04-03T17:59:00+03:00")

    assert students(course / "grades")["0042"]["auto_score"] == 80
    with (course / "upload.csv").open(encoding="utf-8-sig") as file:
        assert [row[-1] for row in csv.reader(file)][2:] == ["10.00", "9.00", "10.00"]
