"""Assignment folders for tests, and grading against them."""

from grader.cli.isolation import choose_isolation
from grader.course.settings import Settings
from grader.judge.plan import make_plan
from grader.judge.submission import grade_submission
from grader.tree import Tree
from tests.git_support import write_files

HEAD = 'name = "double"\nprogram = "hw/double.py"\nreference = "solution.py"\n'
DOUBLE = "print(2 * int(input()))\n"
MODULE = """\
from dataclasses import dataclass
from hypothesis import strategies as st
from grader.api import SKIP, Case, Failure, check

@dataclass
class Number:
    value: int

strategy = st.integers(0, 10**6).map(lambda n: Case(stdin=f"{n}\\n", data=Number(n)))

@check(points=5)
def twice(case, run):
    assert run.text.split() == [str(2 * case.data.value)], f"Twice {case.data.value} is not that."
"""


def case(name, stdin, more=""):
    return f'[[case]]\nname = "{name}"\nstdin = "{stdin}"\n{more}\n'


def write_assignment(folder, toml, files=None):
    return write_files(folder, {"assignment.toml": toml, "solution.py": DOUBLE} | (files or {}))


def plan_for(folder, **options):
    settings = Settings(assignment=folder, **{"examples": 0} | options)
    return make_plan(settings, choose_isolation(settings, required=True))


def graded(plan, program, files=None):
    texts = {plan.assignment.program: program} | (files or {})
    return grade_submission(plan, Tree({path: text.encode() for path, text in texts.items()}))


def causes(result):
    assert result.status == "graded", result.message
    return {check.id: check.cause for check in result.failures}
