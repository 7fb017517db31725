"""Limits, the budget, and the warm path's safeguards."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from grader.judge.submission import our_fault
from grader.model.register import Scheme, Submission
from grader.model.run import Isolation
from grader.model.tree import Tree
from grader.pipeline import grade_submission
from grader.words import lone_result
from tests.formats.folder import folders
from tests.maze_support import PROGRAM, RIGHT, check_of, failed, graded, plan_for, varied

ON_A_FORK = "'_launcher' in sys.modules"


def test_only_the_first_hit_of_a_limit_counts_and_it_is_not_shrunk():
    result = graded(varied(before_search="while n >= 14: pass"), cpu_limit=0.3)
    assert (failed(result), result.score) == ({"runs": "cpu-limit"}, 90)
    assert check_of(result, "runs").command == "python make_maze.py 15 11 2 8 maze.txt"
    assert result.cases_run == graded(RIGHT).cases_run - 5


def test_hanging_on_text_seeds_spares_the_numeric_cases():
    result = graded(varied(before_search="while not sys.argv[4].isdigit(): pass"), cpu_limit=0.3)
    assert (failed(result), result.score) == ({"text-seed": "cpu-limit"}, 95)


def test_a_slow_right_program_loses_nothing():
    result = graded(varied(before_search="sum(range(300_000))"), examples=20, budget=0.1)
    assert result.score == 100
    assert result.review == ()
    assert "still untried. That costs no points." in result.notes[0]


@pytest.fixture(scope="module")
def three_cases(tmp_path_factory):
    toml = folders.HEAD + "".join(folders.case(name, n) for n, name in enumerate("abc"))
    return folders.plan_for(folders.write_assignment(tmp_path_factory.mktemp("double"), toml))


def doubling(statement):
    return f"import os, sys\nn = int(input())\n{statement}\nprint(2 * n)\n"


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (f"if {ON_A_FORK}: n += 1", {}),
        (f"if {ON_A_FORK} and n == 1: n += 1", {}),
        (f"if not {ON_A_FORK}: n += 1", dict.fromkeys("abc", "wrong-answer")),
        (f"assert {ON_A_FORK}", dict.fromkeys("abc", "crash")),
    ],
)
def test_when_the_paths_disagree_the_fresh_one_counts(three_cases, statement, expected):
    assert failed(folders.graded(three_cases, doubling(statement))) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (f"if {ON_A_FORK}: links.reverse()", {}),
        (f"if not {ON_A_FORK}: del links[-1:]", {"edge-count": "one-link-missing", "connected": "cut-off"}),
    ],
)
def test_so_it_does_with_repeats_and_checks_on_many_runs(statement, expected):
    assert failed(graded(varied(before_writing=statement))) == expected


def test_when_the_warm_parent_dies_the_fresh_path_counts(three_cases):
    plan = replace(three_cases, isolation=Isolation("none"))  # a sandbox would not let it
    assert folders.graded(plan, doubling(f"if {ON_A_FORK}: os.kill(os.getppid(), 9)")).score == 3


def test_a_file_that_is_not_utf_8_is_refused_as_python_refuses_it():
    assert failed(graded({PROGRAM: b"# \xe1\xe2\n" + RIGHT.encode()})) == {"runs": "syntax-error"}


def test_a_fault_of_ours_gives_no_score():
    plan = replace(plan_for(), points={})
    result = grade_submission(plan, Tree({PROGRAM: b"def (:"}))
    assert (result.status, result.cause, result.score) == ("grader-error", "internal", None)


@pytest.mark.parametrize(
    ("path", "why"),
    [
        (PROGRAM, "too-large"),
        (PROGRAM, "outside-link"),
        ("assignment-2015-1", "submodule"),
        ("work", "submodule"),
    ],
)
def test_a_program_that_we_do_not_read_is_no_zero(path, why):
    result = grade_submission(plan_for(), Tree({}, left_out={path: why}))
    assert (result.status, result.cause, result.score) == ("needs-review", why, None)


def test_an_unrelated_file_that_is_left_out_costs_nothing(three_cases):
    files = Tree({"hw/double.py": folders.DOUBLE.encode()}, left_out={"film.mp4": "too-large"})
    result = grade_submission(three_cases, files)
    assert (result.score, result.review) == (3, ())


def test_a_full_disk_is_the_machines_fault(monkeypatch):
    plan = plan_for()
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=0))
    result = grade_submission(plan, Tree({PROGRAM: RIGHT.encode()}))
    assert (result.status, result.cause, result.score) == ("grader-error", "machine", None)


def test_an_unforeseen_error_is_not_quoted_where_it_could_hold_a_hidden_case():
    try:
        int("70707x")
    except ValueError as error:
        result = lone_result(Submission(our_fault(error, may_quote=False), Scheme({"any": 1})))
    assert ("70707" in result.message, "70707" in result.review[0]) == (False, True)
