"""A course with one of each thing that waits for a person, and a desk that is open on it."""

import csv
import html
import re

from click.testing import CliRunner

from grader.cli import roster
from grader.cli.options import load_term
from grader.desk.app import create_app
from grader.desk.desk import Desk
from grader.text import file_stem, file_stems
from tests.classroom.support import ThreadPool
from tests.git_support import make_repo, write_files

TOKEN = "sample-token"
MARKUP = "</code></textarea><img src=x onerror=alert(1)><script>alert(2)</script>{{ 7*7 }}"
ODD_ID = "../ü 5"
RIGHT = "import sys\n\nnumber = int(sys.argv[1])\nprint(2 * number)\n"
COPIED = RIGHT + "".join(f"unused = [{n}, '{n}'] * {n + 100}\n" for n in range(20))

FILES = {
    "grade.toml": """
        roster = "class.csv"
        examples = 0
        [assignments.hw1]
        assignment = "double"
        rubric = [{ id = "style", title = "Readable code", points = 5 }]
        [assignments.hw2]
        assignment = "poem"
        roster = "poets.csv"
    """,
    "double/assignment.toml": """
        name = "double"
        program = "double.py"
        case = [
            { name = "small", args = [2], answer = "4", points = 4 },
            { name = "kept back", args = [31415926], answer = "62831852", points = 6, hidden = true },
        ]
    """,
    "poem/assignment.toml": """
        name = "poem"
        program = "poem.py"
        module = "checks.py"
        case = [{ name = "ends", compare = "status", points = 0 }]
    """,
    "poem/checks.py": (
        "from grader.api import Failure, check\n"
        "@check(6)\ndef rhymes(case, run):\n    return Failure('Does it rhyme?', needs_review=True)\n"
        "@check(4)\ndef scans(case, run):\n    return Failure('Does it scan?', needs_review=True)\n"
    ),
    "class.csv": f"""id,name,repo,team
s1,Sample One,work/s1,
s2,Sample Two,work/wrong2,
s3,Sample Three,work/wrong3,
s4,Sample Four,work/wrong4,
{ODD_ID},{MARKUP},work/odd,
s6,Sample Six,work/copy6,
s7,Sample Seven,work/copy7,
t1,Sample Eight,work/team,red
t2,Sample Nine,work/team,red
gone,Sample Ten,work/nowhere,
""",
    "poets.csv": "id,name,repo\ns1,Sample One,work/s1\n",
    **{f"work/wrong{n}/double.py": f"print({n + 10})\n" for n in (2, 3, 4)},
    **{f"work/copy{n}/double.py": COPIED for n in (6, 7)},
    "work/odd/double.py": f"import sys  # {MARKUP}\u202e\nprint({MARKUP!r})\nsys.exit({MARKUP!r})\n",
    "work/odd/<img src=x onerror=alert(3)>.py": "pass\n",
    "work/odd/data.txt": MARKUP,
    "work/odd/app.bin": b"\0\1",
}


def make_course(folder):
    write_files(folder, FILES)
    make_repo(folder / "work/s1", {"double.py": RIGHT, "poem.py": "print('Roses are red')\n"})
    make_repo(folder / "work/team", {"double.py": f"# Ours\n{RIGHT}"})
    return folder


def run(command, *args):
    return CliRunner().invoke(command, list(args), catch_exceptions=False, standalone_mode=False).output


def grade_course(monkeypatch, *args):
    monkeypatch.setattr("grader.classroom.run.LocalPool", ThreadPool)
    run(roster.command, *args)


class OpenDesk:
    """On the course in the current folder."""

    def __init__(self, folder, by="Sample TA"):
        self.folder, self.desk = folder, Desk(load_term({}), by)
        self.app = create_app(self.desk, TOKEN)
        self.client = self.app.test_client()

    def get(self, path, **query):
        return self.client.get(path, query_string={"token": TOKEN, **query})

    def post(self, path, data, **query):
        return self.client.post(path, data=data, query_string={"token": TOKEN, **query})

    def decide(self, student, seen_on=None, book="hw1", **data):
        """As if from the page `seen_on`, or else from a fresh one."""
        path = address(student, book)
        return self.post(path, hidden_values(seen_on or self.get(path).text) | data)

    def student(self, id, book="hw1"):
        return self.desk.books[book].markbook.marks().results.everyone[id]

    def log(self, book="hw1"):
        return self.desk.books[book].markbook.marks().decisions.decisions

    def group_of(self, id):
        sheet = self.desk.books["hw1"].sheet()
        return f"/in/hw1/groups/{sheet.index.groups.of(self.student(id))[0].key}"

    def scores(self, file="hw1/grades.csv", column="score"):
        lines = (self.folder / "grades" / file).read_text("utf-8-sig").splitlines()
        return {row["id"]: row[column] for row in csv.DictReader(lines)}

    def feedback(self, id):
        return " ".join(
            (self.folder / f"grades/hw1/feedback/{file_stems([id])[id]}.txt").read_text("utf-8").split()
        )


def address(student, book="hw1"):
    return f"/in/{book}/students/{file_stem(student)}"


def hidden_values(page):
    def values(name):
        return sorted(set(re.findall(f'name="{name}" value="([^"]*)"', page)))

    return {name: values(name) for name in ("latest", "work", "reason", "edition")}


def words(reply):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", reply.text)).split())
