"""The samples are the suite's own tests: each gets its verdict, and a message that a beginner can act on."""

import csv
from dataclasses import replace

import pytest

from grader.assignments.maze.cases import COURSE_EXAMPLE, SEED_SERIES, SEED_ZERO
from grader.pipeline import grade_submission
from grader.reports.lines import feedback_text
from grader.repos.folder import read_folder
from tests.maze_support import SAMPLES, check_of, plan_for
from tests.support import ROOT

SAYS = {
    "right/recursive": "byte for byte",
    "right/choice": "choice among the unvisited neighbours",
    "right/integer-seed": "the seed as an integer; shuffle over all four",
    "right/border-orders": "left border: (x+1, y), (x, y+1), (x, y-1)",
    "right/from-the-end": "shuffle over unvisited neighbours, taken from the end",
    "right/two-files": "sample over in-bounds neighbours, taken from the end",
    "right/sorted-lines": "That alone costs nothing",
    "right/windows-lines": "That alone costs nothing",
    "right/chatty": "given your own choices",
    "right/slow": "given your own choices",
    "location/at-the-root": "is at make_maze.py, but it belongs at assignment-2015-1/make_maze.py",
    "location/in-src": "the likeliest of 2 candidates (also: drafts/maze_notes.py)",
    "location/misspelt-folder": "is at assigment-2015-1/make_maze.py",
    "location/another-name": "is at assignment-2015-1/labyrinth.py",
    "location/file-named-like-folder": "is a file, and must be a folder",
    "no-submission/only-a-readme": "No program was found",
    "text-seed/int-of-seed": "python make_maze.py 2 0 0 abc maze.txt",
    "text-seed/text-ignored": "the same as with every other text",
    "single-cell/crashes": "With n = 1: Your program crashed on line 27",
    "runs/syntax-error": "cannot read the code on line 17",
    "runs/python-2": "This looks like Python 2",
    "runs/shell-transcript": "a pasted terminal session",
    "runs/pseudocode": "Pseudocode must become Python",
    "runs/asks-for-input": "not with input()",
    "runs/missing-module": "No module named 'helpers'",
    "runs/crashes-at-start": "TypeError: unsupported operand",
    "runs/partial-file": "It left maze.txt unfinished",
    "runs/recursion-overflow": "with RecursionError. The seed was",
    "runs/endless-loop": "still computing after",
    "output-file/stub": "no file was written",
    "output-file/appends-txt": "but wrote maze.txt.txt",
    "format/no-spaces": "one space after each comma",
    "format/floats": "3, not 3.0",
    "edge-count+connected/never-backtracks": "stopped at a dead end, (0, 2), after 7 of 9 cells",
    "edge-count+connected/last-link-missing": "The cell (0, 1) is cut off",
    "edge-count/both-directions": "repeats the link on line 3",
    "edge-count/loops": "These cells form a loop",
    "adjacent/consecutive-visits": "Line 7, (2, 0), (0, 2), jumps",
    "depth-first/breadth-first": "(1, 0) and (1, 1) are side by side",
    "depth-first/swapped-start": "python make_maze.py 5 1 0 1 maze.txt",
    "repeatable/unseeded": "Call random.seed",
    "repeatable/hash-of-seed": "when Python was started anew",
    "runs/press-enter": "The maze was written by then",
    "runs/draws-it": "needs a screen on line",
    "runs/exits-with-a-message": "exit() reports failure when given a message",
    "runs/small-grids-only": "only for n = 2, 3, 4, 5, 6, 7, 8",
    "runs/unused-import": "If you do not use it, delete the import",
    "runs/greek-code-page": "Save it as UTF-8",
    "format/half-cells": "Start with format, which cost you most: 78 of 100",
    "no-submission/another-week": "No program was found",
    "seed-matters/coin-toss": "it never went",
    "seed-matters/part-of-seed": "only a part of the seed is used",
    "seed-matters/shuffles-once": "Shuffle the neighbours anew at every cell",
}


@pytest.fixture
def result_of(sample_result):
    return lambda name: sample_result(SAMPLES / name)


def test_every_sample_is_tested_and_all_that_end_are_in_the_roster():
    assert {path.relative_to(SAMPLES).as_posix() for path in SAMPLES.glob("[!.]*/*") if path.is_dir()} == set(
        SAYS
    )
    with (ROOT / "student_repos" / "roster.csv").open(encoding="utf-8") as file:
        listed = {row["repo"].removeprefix("samples/maze/") for row in csv.DictReader(file)}
    assert set(SAYS) - listed == {"runs/endless-loop"}


@pytest.mark.parametrize(
    ("name", "different"),
    [("repeatable/unseeded", 1), ("seed-matters/part-of-seed", 2), ("seed-matters/shuffles-once", 2)],
)
def test_a_fault_that_takes_two_runs_to_see_has_both_commands(name, different, result_of):
    first, between, second = result_of(name).failures[0].command.splitlines()
    assert (between, len({first, second})) == ("cp maze.txt maze.txt.first", different)


@pytest.mark.parametrize("name", SAYS)
def test_verdict_and_message(name, result_of):
    result, verdict = result_of(name), name.partition("/")[0]
    if verdict == "right":
        assert (result.score, result.failures) == (100, ())
    else:
        assert ("+".join(check.id for check in result.failures) or result.status) == verdict
    assert all(check.message and check.hint for check in result.failures)
    assert SAYS[name] in " ".join(feedback_text(result, "maze").split())


def one_of_each_kind(cases):
    """Starting Python anew for all the fixed cases would take minutes, and their number is not the point."""
    names = ("smallest grid", COURSE_EXAMPLE, SEED_ZERO, "largest grid, first corner")
    return (
        *(case for case in cases if case.name in names),
        *{case.family: case for case in cases if case.family}.values(),
        *[case for case in cases if case.name == SEED_SERIES][:2],
    )


@pytest.mark.parametrize("name", SAYS)
def test_a_fresh_interpreter_gives_the_same_result(name):
    plans = (plan_for(warm=warm, cpu_limit=0.3 if "endless" in name else 10) for warm in (True, False))
    result, fresh = (
        grade_submission(replace(plan, cases=one_of_each_kind(plan.cases)), read_folder(SAMPLES / name))
        for plan in plans
    )
    if "unseeded" in name:  # its mazes, which the evidence quotes, are new each time
        assert [(c.id, c.status, c.cause) for c in fresh.checks] == [
            (c.id, c.status, c.cause) for c in result.checks
        ]
    else:
        assert fresh == result


@pytest.mark.parametrize("name", ["right/recursive", "runs/recursion-overflow"])
def test_a_fresh_interpreter_recurses_as_deep_on_every_fixed_case(name, result_of):
    assert grade_submission(plan_for(warm=False, cpu_limit=10), read_folder(SAMPLES / name)) == result_of(
        name
    )


def test_marks_rise_with_how_much_is_right(result_of):
    order = [
        "output-file/stub",
        "edge-count+connected/never-backtracks",
        "edge-count+connected/last-link-missing",
        "depth-first/breadth-first",
        "single-cell/crashes",
    ]
    assert [result_of(name).score for name in order] == [18, 58, 78, 80, 99]


def test_a_traceback_shows_the_students_frames_alone_and_a_recursion_once(result_of):
    detail = check_of(result_of("runs/recursion-overflow"), "runs").detail
    files = {line.split('"')[1] for line in detail.splitlines() if line.startswith("  File")}
    assert files == {"assignment-2015-1/make_maze.py"}
    assert len(detail.splitlines()) < 25
