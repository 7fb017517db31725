"""A course of two tiny assignments."""

import csv

from tests.git_support import write_files
from tests.support import grade

SHOUT, DOUBLE = "hw1/shout.py", "hw2/double.py"
RIGHT = {
    SHOUT: "import sys\nprint(sys.argv[1].upper())\n",
    DOUBLE: "import sys\nprint(2 * int(sys.argv[1]))\n",
}
HALF_RIGHT = "print(4)\n"
STARTER = "import sys\n# Print twice the number.\n"
TASKS = {
    "tasks/shout/assignment.toml": f"""
        name = "shout"
        program = "{SHOUT}"
        case = [{{ name = "word", args = ["hi"], answer = "HI\\n", points = 10 }}]
    """,
    "tasks/double/assignment.toml": f"""
        name = "double"
        program = "{DOUBLE}"
        case = [
            {{ name = "two", args = ["2"], answer = "4\\n", points = 2 }},
            {{ name = "three", args = ["3"], answer = "6\\n", points = 2 }},
        ]
    """,
    "tasks/double/starter/double.py": STARTER,
}


def settings(top="", hw1="", hw2=""):
    return f"""
        roster = "class.csv"
        timezone = "UTC"
        {top}
        [assignments.hw1]
        assignment = "tasks/shout"
        weight = 30
        {hw1}
        [assignments.hw2]
        assignment = "tasks/double"
        starter = "tasks/double/starter"
        weight = 70
        {hw2}
    """


def make_course(folder, roster="", **keys):
    return write_files(folder, TASKS | {"grade.toml": settings(**keys), "class.csv": roster})


def run(*args, cwd, status=0):
    done = grade(*args, cwd=cwd)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))
