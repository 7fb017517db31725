"""Maze programs for tests: the samples, and variations on a right one."""

import json
from functools import cache

from grader.cli.isolation import choose_isolation
from grader.course.settings import Settings
from grader.grading.plan import make_plan
from grader.grading.submission import grade_submission
from grader.tree import Tree
from tests.support import ROOT

SAMPLES = ROOT / "student_repos" / "samples" / "maze"
PROGRAM = "assignment-2015-1/make_maze.py"


def sample(name):
    return (SAMPLES / name / PROGRAM).read_text(encoding="utf-8")


RIGHT = sample("right/recursive")
NOT_DEPTH_FIRST = sample("depth-first/breadth-first")
BROKEN = "def (:\n"  # graded in two runs, for tests that are about something else


def varied(*, before_search="", before_writing=""):
    """The right program with statements put in. They can use n, start, links, random and sys."""
    source = RIGHT.replace("links = []\n", f"{before_search}\nlinks = []\n")
    return source.replace("with open(", f"{before_writing}\nwith open(")


@cache
def _isolation():
    return choose_isolation(Settings(), required=False)


def plan_for(**settings):
    return make_plan(Settings(**{"examples": 0} | settings), _isolation())


def graded(source, **settings):
    """`source` is the program, or a whole tree by path."""
    files = source if isinstance(source, dict) else {PROGRAM: source}
    tree = Tree({path: text.encode() if isinstance(text, str) else text for path, text in files.items()})
    return grade_submission(plan_for(**settings), tree)


def failed(result):
    return {check.id: check.cause for check in result.failures}


def check_of(result, check_id):
    return next(check for check in result.checks if check.id == check_id)


def students(out):
    return {each["id"]: each for each in json.loads((out / "results.json").read_bytes())["students"]}
