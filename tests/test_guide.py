"""The instructor's guide, followed as it is written."""

import re
import shlex

from grader.model.results import read_results
from tests.git_support import commit, git, make_repo, write_files
from tests.support import ROOT, grade
from tests.term.course import DOUBLE, HALF_RIGHT, RIGHT, SHOUT, TASKS, rows

PAGE = (ROOT / "docs/start/instructors.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"`([\w.]+)`\S*:\n\n```(?:csv|toml)\n(.*?)```", PAGE, re.DOTALL))
COMMANDS = re.findall(r"^\$ grade(.*)$", PAGE, re.MULTILINE)
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (16),hw1 (17),hw2 (18),Term (19)
    Points Possible,,,,,5,10,10,100
"One, Sample",1,0041,one,A,4,,,
"Δύο, Δείγμα",2,0042,two,A,4,,,
"Three, Sample",3,0043,three,A,4,,,
"""
WRONG = 'print("hi")\n'


def test_the_term(tmp_path):
    forge = tmp_path / "forge"
    first = make_repo(forge / "algorithms-sample-one", RIGHT)
    second = make_repo(forge / "algorithms-sample-two", {SHOUT: WRONG})
    third = make_repo(forge / "algorithms-sample-three", {SHOUT: WRONG})
    course = write_files(tmp_path / "course", TASKS | FILES | {"canvas.csv": CANVAS})
    make_repo(course / "template")
    local_only = {"GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig")}
    (tmp_path / "gitconfig").write_text(
        f'[url "file://{forge}/"]\ninsteadOf = https://github.com/your-course/\n'
        '[protocol "https"]\nallow = never\n'
    )

    for command in COMMANDS:
        done = grade(*shlex.split(command), cwd=course, env=local_only)
        waits_for_the_rubric = command == ""
        assert done.returncode == waits_for_the_rubric, (command, done.stdout, done.stderr)
        if "snapshot" in command:
            commit(second, {SHOUT: RIGHT[SHOUT]}, amend=True)
            commit(second, {DOUBLE: HALF_RIGHT}, date="2025-05-16T12:00:00+03:00")
            commit(third, {SHOUT: RIGHT[SHOUT]}, date="2025-04-03T17:59:00+03:00")

    assert read_results(course / "grades/hw1/results.json").students[1].auto_score == 0
    assert [row[5:] for row in rows(course / "upload.csv")] == [
        ["hw1 (17)", "hw2 (18)", "Term (19)"],
        ["10", "10", "100"],
        ["10.00", "10.00", "100.00"],
        ["9.00", "4.50", "58.50"],
        ["10.00", "0.00", "30.00"],
    ]
    for repository in (first, second, third):
        assert git(repository, "ls-tree", "--name-only", "feedback").split() == ["hw1.md", "hw2.md"]
    assert "Name your variables" in git(second, "show", "feedback:hw2.md")
