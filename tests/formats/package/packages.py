"""Small problem packages for tests. The problem is to double a number."""

from grader.pipeline import grade_submission
from tests.git_support import write_files
from tests.support import tree

LEGACY = "limits:\n  time_limit: 2\n"
NEWER = "problem_format_version: 2025-09\n" + LEGACY
RIGHT = "print(2 * int(input()))\n"


def cases(numbers):
    """From each case's name to its input."""
    return {
        f"data/{name}.{ending}": f"{value}\n"
        for name, number in numbers.items()
        for ending, value in (("in", number), ("ans", 2 * number))
    }


CASES = cases({"sample/1": 1, "secret/1": 7171, "secret/2": 8282})


def write_package(parent, problem=LEGACY, files=CASES):
    return write_files(parent / "double", {"problem.yaml": problem} | files)


def wrong_on(*numbers):
    return f"n = int(input())\nprint(0 if n in {numbers} else 2 * n)\n"


def graded(plan, program):
    return grade_submission(plan, tree(program if isinstance(program, dict) else {"double.py": program}))
