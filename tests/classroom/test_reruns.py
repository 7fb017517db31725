"""What a second run does again, and that it never gives a stale result."""

import os
import random
import shutil

import pytest
from hypothesis import settings

from grader.model.results import read_results
from grader.sandbox.session import Sandbox
from tests.classroom.support import ASSIGNMENT
from tests.git_support import commit, make_repo, write_files
from tests.support import tool

SPACED = "import sys; print(2 * int(sys.argv[1]), '')"
IN_C = r"""#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) { printf("%d\n", 2 * atoi(words[1])); }"""
ADDED = '[[case]]\nname = "third"\nargs = [7]\nanswer = "14"\n'


@pytest.fixture
def runs(monkeypatch):
    """The commands that reach a sandbox, other than the grader's test of the sandbox itself."""
    commands, run = [], Sandbox.run

    def noted(sandbox, command, *rest, **options):
        if command.argv != ("trial.py",):
            commands.append(command.argv)
        return run(sandbox, command, *rest, **options)

    monkeypatch.setattr(Sandbox, "run", noted)
    return commands


def graded_once(small_class, runs, program, toml=ASSIGNMENT):
    write_files(small_class.folder, {"double/assignment.toml": toml})
    small_class.push("a", program)
    small_class.roster("a")
    small_class.grade()
    assert runs
    runs.clear()


def regraded(small_class, toml, *flags):
    write_files(small_class.folder, {"double/assignment.toml": toml})
    small_class.grade(*flags)
    return small_class.scores["a"]


def test_weights_a_rubric_and_a_late_policy_run_nothing(small_class, runs):
    graded_once(small_class, runs, 4)
    assert regraded(small_class, ASSIGNMENT.replace("points = 4", "points = 3")) == 3
    small_class.settings("weights.small = 20", 'rubric = [{ id = "style", title = "Style", points = 5 }]')
    small_class.grade()
    assert (small_class.students["a"].earned, small_class.students["a"].max_score) == (20, 31)
    small_class.push("b", 4, date="2026-03-02T12:00:00Z")
    small_class.roster("b")
    small_class.settings('deadline = "2026-03-01 23:59"', "late = { share_per_day = 0.5 }")
    small_class.grade()
    assert (small_class.scores, runs) == ({"b": 1.5}, [])


def test_a_new_comparison_only_judges_again(small_class, runs):
    graded_once(small_class, runs, SPACED, f'compare = "exact"\n{ASSIGNMENT}')
    assert small_class.scores["a"] == 0
    assert (regraded(small_class, f'compare = "tokens"\n{ASSIGNMENT}'), runs) == (10, [])


def test_an_added_case_runs_alone_and_the_reference_too_is_spared(small_class, runs):
    toml = 'reference = "solution.py"\n' + ASSIGNMENT.replace('answer = "60"\n', "")
    write_files(small_class.folder, {"double/solution.py": "import sys; print(2 * int(sys.argv[1]))"})
    graded_once(small_class, runs, 10, toml)
    assert regraded(small_class, toml + ADDED) == 11
    assert {command[-1] for command in runs} == {"7"}
    runs.clear()
    assert (regraded(small_class, toml), runs) == (10, [])
    assert regraded(small_class, toml, "--no-cache") == 10
    assert {command[-1] for command in runs} == {"2", "30"}


def test_a_build_is_kept(small_class, runs):
    tool("gcc")
    toml = ASSIGNMENT.replace("double.py", "double.c")
    make_repo(small_class.folder / "work/a", {"double.c": IN_C})
    small_class.roster("a")
    assert regraded(small_class, toml) == 10
    runs.clear()
    assert regraded(small_class, toml + ADDED) == 11
    assert [command[-1] for command in runs] == ["7"]


def test_a_random_programs_mark_holds_while_the_marking_is_adjusted(small_class, runs):
    cases = "".join(f'[[case]]\nname = "toss {n}"\nargs = [{n}]\nanswer = "1"\n' for n in range(24))
    toml = f'name = "double"\nprogram = "double.py"\n{cases}'
    graded_once(small_class, runs, "import os; print(os.urandom(1)[0] % 2)", toml)
    passed = [check.status for check in small_class.students["a"].checks]
    regraded(small_class, f'compare = "tokens"\n{toml}')
    assert [check.status for check in small_class.students["a"].checks] == passed


def test_the_cache_stays_within_its_limit_and_gives_up_runs_first(small_class, runs):
    noisy = "import os, sys; open('noise', 'wb').write(os.urandom(150_000)); print(2 * int(sys.argv[1]))"
    for name in "abcd":
        small_class.push(name, f"{noisy} # {name}")
    small_class.roster(*"abcd")
    small_class.settings("cache_limit = 1")
    small_class.grade()
    assert 2**19 < sum(path.stat().st_size for path in (small_class.out / ".cache").iterdir()) <= 2**20
    runs.clear()
    small_class.grade()
    assert (set(small_class.scores.values()), runs) == ({10}, [])


# Each change gives the two forms of one part of a course. Any of them changes some student's result.
CHANGES = {
    "weight": ("", "weights.plain = 9"),
    "misplaced": ("", 'misplaced = "zero"'),
    "rubric": ("", 'rubric = [{ id = "style", title = "Style", points = 5 }]'),
    "limit": ("", "disk_limit = 1"),
    "added_input": ("", '[[case]]\nargs = ["13"]'),
    "compare": ('compare = "exact"', 'compare = "tokens"'),
    "output": ("-", "out.txt"),
    "answer": ("4", "5"),
    "argument": ("3", "13"),
    "stdin": ("", "1"),
    "data": ("0", "2"),
    "hidden": ("false", "true"),
    "added_case": ("", ADDED),
    "reference": ("2", "3"),
    "check": ("26", "27"),
    "readable": ("0", "10"),
    "push": ("2", "3"),
}
ACCIDENTS = ("delete", "cut", "lose half")
COURSE = {
    "grade.toml": """\
assignment = "double"
roster = "roster.csv"
examples = 0
readable = ["{folder}/tools"]
{weight}
{misplaced}
{rubric}
{limit}
{added_input}""",
    "tools/offset": "{readable}",
    "double/assignment.toml": """\
name = "double"
program = "hw/double.py"
reference = "solution.py"
module = "checks.py"
{compare}
[[case]]
name = "plain"
args = [2]
answer = "{answer}"
output = "{output}"
[[case]]
name = "by the reference"
args = [{argument}]
stdin = "{stdin}"
files = ["more.txt"]
hidden = {hidden}
{added_case}""",
    "double/more.txt": "{data}",
    "double/solution.py": "import sys; print({reference} * int(sys.argv[1]))",
    "double/checks.py": """\
from grader.api import check

@check(points=2)
def modest(case, run):
    assert len(run.text) < 4 and "{check}" not in run.text, f"{{run.text}} is too much."
""",
}
FUSSY = """\
import pathlib, sys
more = pathlib.Path("more.txt")
pathlib.Path("out.txt").write_text("5\\n")
pathlib.Path("filler").write_bytes(bytes(2**21 if more.exists() else 0))
offset = int(open("{folder}/tools/offset").read()) + int(sys.stdin.read() or 0)
print(2 * int(sys.argv[1]) + offset + int(more.read_text() if more.exists() else 0))
"""
MISPLACED = "import sys; print({push} * int(sys.argv[1]), '')"


def lay_out(folder, made):
    parts = {name: forms[made.count(name) % 2] for name, forms in CHANGES.items()} | {"folder": folder}
    for path, text in COURSE.items():
        if not (folder / path).exists() or (folder / path).read_text() != text.format(**parts):
            write_files(folder, {path: text.format(**parts)})
    if made[-1:] == ["push"]:
        commit(folder / "work/b", {"double.py": MISPLACED.format(**parts)})


def befall(cache, accident):
    """What a kill, a tidy user or a bad disk can leave."""
    if accident == "delete":
        shutil.rmtree(cache)
    for path in sorted(cache.glob("*.*")):
        if accident == "cut":
            os.truncate(path, path.stat().st_size // 2)
        elif random.Random(path.name).random() < 0.5:
            path.unlink()


# One order of the changes, and many more under the profile for fuzzing.
@pytest.mark.parametrize("seed", range(max(1, settings.default.max_examples // 100)))
def test_after_any_changes_the_results_are_those_of_no_cache(small_class, seed):
    chance, folder = random.Random(seed), small_class.folder
    changes = [*CHANGES, *ACCIDENTS, *chance.sample(sorted(CHANGES), 3)]  # a second time undoes it
    chance.shuffle(changes)
    folder.chmod(0o755)
    make_repo(folder / "work/a", {"hw/double.py": FUSSY.format(folder=folder)})
    make_repo(folder / "work/b", {"double.py": MISPLACED.format(push=2)})
    small_class.roster("a", "b")
    lay_out(folder, [])
    small_class.grade()
    shutil.copytree(small_class.out, folder / "anew")
    for step, change in enumerate(changes, 1):
        lay_out(folder, changes[:step])
        if change in ACCIDENTS:
            befall(small_class.out / ".cache", change)
        else:  # an accident to one cache cannot change what a run without any gives
            small_class.grade("--no-cache", "--out", "anew")
        small_class.grade()
        cached, anew = (read_results(folder / out / "results.json") for out in ("grades", "anew"))
        assert cached.students == anew.students, changes[:step]
        assert all(student.earned is not None for student in cached.students)
