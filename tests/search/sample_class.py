"""A class whose programs add up the numbers from 1 to n, each with its own slip."""

from grader.cli import fixes
from tests.classroom.support import Class, ThreadPool
from tests.git_support import write_files

RIGHT = """\
n = int(input())
total = 0
for i in range(1, n + 1):  # up to n
    total += i
print("Total:", total)
"""
BOUND = RIGHT.replace("n + 1", "n")
PROGRAMS = {
    "right": RIGHT,
    "bound": BOUND,
    **dict.fromkeys(["also1", "also2"], f"# Sample 1\n{BOUND}"),
    "import": f"import no_such_package\n{RIGHT}",
    "prompt": RIGHT.replace("input()", 'input("How many? ")').replace(
        "    total +=", "    print(i, total)\n    total +="
    ),
    "two": BOUND.replace("n):", "n)"),
    "word": RIGHT.replace("Total", "Totl"),
    "lucky": "n = int(input())\nprint('Total:', n * 2 + 1)\n",  # one edit from passing the listed case
    "stub": "n = int(input())\nprint('Total:', 0)\n",
    "empty": "",
}
FILES = {
    "grade.toml": 'assignment = "sum"\nroster = "roster.csv"\nexamples = 0\nseed = 0\n',
    "sum/assignment.toml": """
        name = "sum"
        program = "sum.py"
        reference = "solution.py"
        module = "inputs.py"
        case = [{ name = "three", stdin = "3", points = 4 }]
        generated = { points = 6 }
    """,
    "sum/solution.py": "n = int(input())\nprint('Total:', n * (n + 1) // 2)\n",
    "sum/inputs.py": (
        "from hypothesis import strategies as st\nfrom grader.api import Case\n"
        "strategy = st.integers(0, 59).map(lambda n: Case(stdin=str(n)))\n"
    ),
}


class SumClass(Class):
    def __init__(self, folder, monkeypatch):
        self.folder, self.out = folder, folder / "grades"
        monkeypatch.chdir(folder)
        monkeypatch.setattr("grader.classroom.run.LocalPool", ThreadPool)

    def hand_in(self, programs):
        write_files(self.folder, {f"work/{id}/sum.py": text for id, text in programs.items()})
        self.roster(*sorted(path.name for path in (self.folder / "work").iterdir()))

    def fixes(self, *args):
        return self._run(fixes.command, *args)
