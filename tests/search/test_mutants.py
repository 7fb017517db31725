"""`grade verify --mutants`."""

import json

from grader.api import Case
from grader.search.cover import fewest_covering
from tests.formats.folder.folders import HEAD, case, write_assignment
from tests.support import grade, tool

SOLUTION = """\
n = int(open('n.txt').read())
if n > 5:
    print(n - 1)
elif n:
    print(n + 0)
"""
INPUTS = """
from hypothesis import strategies as st
from grader.api import Case
strategy = st.integers(0, 9).map(lambda n: Case(stdin="\\n", files={"n.txt": str(n)}))
"""
WEAK = (
    HEAD
    + 'module = "inputs.py"\n'
    + "".join(case(name, "\\n", 'file_texts = {"n.txt" = "9"}') for name in ("nine", "again"))
)


def mutate(folder):
    done = grade("verify", ".", "--examples", "10", "--mutants", "--json", "out.json", cwd=folder)
    return done, json.loads((folder / "out.json").read_bytes())


def test_pasting_the_offered_cases_leaves_no_survivor_that_can_be_told_apart(tmp_path):
    done, report = mutate(write_assignment(tmp_path, WEAK, {"inputs.py": INPUTS, "solution.py": SOLUTION}))
    told = {each["change"]: each["case"] for each in report["survivors"]}
    assert (done.returncode, report["caught"] + len(told)) == (1, report["mutants"])
    assert told["line 2: `n > 5` to `n >= 5`"] == {"args": [], "stdin": "\n", "files": {"n.txt": "5"}}
    assert told["line 5: `n + 0` to `n - 0`"] is None
    assert report["needless"] == ["nine", "again"]

    offered = done.stdout.partition("add this to assignment.toml:")[2]
    assert offered.count("[[case]]") == 2
    (tmp_path / "assignment.toml").write_text(WEAK + offered)
    done, after = mutate(tmp_path)
    assert done.returncode == 0, done.stdout
    assert after["survivors"] == [each for each in report["survivors"] if each["case"] is None]


def test_other_languages_have_no_mutants(tmp_path):
    tool("gcc")
    toml = 'name = "c"\nprogram = "a.c"\nreference = "a.c"\n' + case("one", 1)
    done, report = mutate(
        write_assignment(tmp_path, toml, {"a.c": '#include <stdio.h>\nint main() { puts("1"); }'})
    )
    assert (done.returncode, report["mutants"], "There are no mutants" in done.stdout) == (0, 0, True)


def test_the_fewest_cases_are_chosen_and_not_the_greediest():
    shown = [{1, 2, 3, 4}, {1, 2, 5}, {3, 4, 6}, {3, 4, 6}]
    assert fewest_covering([Case(stdin=text) for text in ("", "", "long", "")], shown) == [1, 3]
