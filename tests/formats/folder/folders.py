"""Assignment folders for tests, and grading against them."""

from functools import cache

from grader.cli.isolation import choose_isolation
from grader.course.settings import Settings
from grader.model.tree import Tree
from grader.pipeline import grade_submission
from grader.plan.plan import make_plan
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
_READS_DATA = """\
from pathlib import Path
from hypothesis import strategies as st
from grader.api import Case, check

HERE = Path(__file__).parent
strategy = st.sampled_from((HERE / "numbers.txt").read_text().split()).map(lambda n: Case(stdin=n))

@check(points=5)
def times(case, run):
    assert run.text.strip() == str(int((HERE / "tables" / "factor.txt").read_text()) * int(case.stdin))
"""
DATA = {"checks.py": _READS_DATA, "numbers.txt": "3 5 8", "tables/factor.txt": "2"}
STRATEGY = """\
from hypothesis import strategies as st
from grader.api import Case, check

strategy = st.integers(0, 1000).map(lambda n: Case(stdin=f"{n}\\n"))
"""


def generated_assignment(folder, more="", solution=DOUBLE):
    toml = f'{HEAD}module = "inputs.py"\n{more}\n[generated]\npoints = 7\n'
    return write_assignment(folder, toml, {"inputs.py": STRATEGY, "solution.py": solution})


def case(name, stdin, more=""):
    return f'[[case]]\nname = "{name}"\nstdin = "{stdin}"\n{more}\n'


def write_assignment(folder, toml, files=None):
    return write_files(folder, {"assignment.toml": toml, "solution.py": DOUBLE} | (files or {}))


def assignment_with_data(folder):
    return write_assignment(folder, HEAD + 'module = "checks.py"\n', DATA)


@cache
def _usual_isolation():
    return choose_isolation(Settings(), required=True)


def plan_for(folder, **options):
    """Plans share one isolation where they can, so that the sandbox and each compiler are tried only once."""
    settings = Settings(assignment=folder, **{"examples": 0} | options)
    is_usual = options.keys().isdisjoint({"sandbox", "python", "readable", "run_as"})
    return make_plan(settings, _usual_isolation() if is_usual else choose_isolation(settings, required=True))


def graded(plan, program, files=None):
    texts = {plan.assignment.program: program} | (files or {})
    return grade_submission(plan, Tree({path: text.encode() for path, text in texts.items()}))


def causes(result):
    assert result.status == "graded", result.message
    return {check.id: check.cause for check in result.failures}
