"""Maze programs for tests: the samples, and variations on a right one."""

import json
from functools import cache

from grader.cli.isolation import choose_isolation
from grader.course.settings import Settings
from grader.formats.catalogue import find_source
from grader.pipeline import grade_submission
from grader.plan.draws import generate
from grader.plan.plan import make_plan
from tests.git_support import make_repo
from tests.support import ROOT, tree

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


def generated_cases(seed, count):
    return generate(find_source(Settings()), seed, count)


def graded(source, **settings):
    """`source` is the program, or a whole tree by path."""
    files = source if isinstance(source, dict) else {PROGRAM: source}
    return grade_submission(plan_for(**settings), tree(files))


def make_class(folder, size, sources):
    """A roster, and distinct repositories that take `sources` in turn."""
    for number in range(size):
        make_repo(folder / "work" / f"s{number}", {PROGRAM: f"{sources[number % len(sources)]}# {number}\n"})
    (folder / "roster.csv").write_text("id,repo\n" + "".join(f"s{n},work/s{n}\n" for n in range(size)))


def failed(result):
    return {check.id: check.cause for check in result.failures}


def check_of(result, check_id):
    return next(check for check in result.checks if check.id == check_id)


def students(out):
    return {each["id"]: each for each in json.loads((out / "results.json").read_bytes())["students"]}
