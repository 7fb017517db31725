"""Grading labyrinth submissions in the real sandbox, for the tests of the assignment and of building."""

from functools import cache

from grader.cli.isolation import choose_isolation
from grader.course.settings import Settings
from grader.pipeline import grade_submission
from grader.plan.plan import make_plan
from grader.repos.folder import read_folder
from tests.support import ROOT, tool, tree

SAMPLES = ROOT / "student_repos" / "samples" / "labyrinth"


@cache
def _isolation():
    return choose_isolation(Settings(), required=True)


def plan(**settings):
    return make_plan(Settings(**{"assignment": "labyrinth", "examples": 0} | settings), _isolation())


def sample(name):
    return {path: content.decode() for path, content in read_folder(SAMPLES / name).files.items()}


def graded(files, **settings):
    if "Makefile" in files:
        for name in ("make", "gcc", "g++"):
            tool(name)
    return grade_submission(plan(**settings), tree(files))


def failed(result):
    return {check.id: check for check in result.failures}
