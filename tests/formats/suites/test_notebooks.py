"""A notebook as the program, and the tests that an instructor's notebook holds."""

import pytest

from grader.classroom.code import lexed
from grader.classroom.kept_work import readable_files
from grader.errors import InputError
from grader.formats.suites.examples.otter import question_tests
from grader.formats.suites.examples.sources import notebook_tests
from grader.pipeline import grade_submission
from grader.text.notebooks import CodeCell, as_read, parsable_code
from tests.formats.folder.folders import case, causes, graded, plan_for, write_assignment
from tests.formats.suites.notebooks import graded_cell, notebook, ok_question
from tests.support import tree

HEAD = 'name = "hw"\nprogram = "hw.ipynb"\n'
HALF, TWICE = "def half(n):\n    return n // 2", "def twice(n):\n    return 2 * n"
TESTS = """\
from hw import half, twice
import hw
def test_half(): assert half(10) == 5
def test_twice(): assert twice(2) == 4
def test_total(): assert hw.total == 8
"""


def otter(**question):
    return {"tests": {"q": {"name": "q", **question}}}


@pytest.mark.parametrize(
    ("source", "python"),
    [
        ("%matplotlib inline\nx = 1", "pass\nx = 1"),
        ("if x:\n    !ls \\\n -l\ny", "if x:\n    pass\n\ny"),
        ("files = !ls\nlen?\npip install x", "pass\npass\npass"),
        ("%time x = f(1,\n 2)\ny = %time g()", "x = f(1,\n 2)\ny = g()"),
        ("%%time\nx = 1", "\nx = 1"),
        ("%%bash\nls\nls", "\n\n"),
        ("  x = 1\n  y = 2", "x = 1\ny = 2"),
        *(
            (each, each)
            for each in ["x = (7\n% 2)", 'x = """\n%s "\n!"""', "x %= 2\nx != 1", "x = 7 \\\n% 2"]
        ),
        ("x = '(' # (\n%ls", "x = '(' # (\npass"),
    ],
)
def test_magics_are_dropped_and_lines_keep_their_numbers(source, python):
    assert CodeCell(1, source).python == python


def test_the_desk_and_similarity_see_code():
    content = notebook("%ls\n" + HALF, "print(")
    work, text = tree({"hw.ipynb": content}), f"# %% [2]\n%ls\n{HALF}\n\n# %% [3]\nprint(\n\n"
    assert readable_files(work, "hw.ipynb")["hw.ipynb"].content.decode() == text
    assert as_read("hw.ipynb", text.encode()) == text.encode()
    assert parsable_code(content.encode()) == f"\npass\n{HALF}\n\n\n\n\n"
    for encoding in ("utf-8-sig", "utf-16"):
        assert as_read("hw.ipynb", content.encode(encoding)) == text.encode()


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    toml = f'{HEAD}reference = "solution.py"\n[[tests]]\nfile = "test_hw.py"\n{case("shows", "")}'
    files = {"solution.py": f"{HALF}\n{TWICE}\ntotal = twice(4)\nprint(total)", "test_hw.py": TESTS}
    return plan_for(write_assignment(tmp_path_factory.mktemp("hw"), toml, files))


def test_similarity_compares_the_code_alone(plan):
    [file] = lexed(tree({"hw.ipynb": notebook(HALF)}), plan.assignment).code
    assert (file.path, file.text) == ("hw.ipynb", f"# %% [2]\n{HALF}\n\n")


def test_cells_that_no_test_needs_cost_nothing(plan):
    first = "%load_ext x\nimport absent\nabsent.use()\nimport asyncio\nawait asyncio.sleep(0)\nfour = 4"
    work = notebook(first, HALF, "1 +", "exit()", TWICE, "total = twice(four)\ndisplay(total)", "1 / 0")
    assert causes(graded(plan, work, {"hw.py": "raise SystemExit"})) == {}


def test_a_failing_cell_costs_what_depends_on_it_and_is_named(plan):
    work = notebook(HALF, "# twice\ndef twice(n)\n    return 2 * n", "total = twice(4)", "print(total)")
    result = graded(plan, work)
    assert causes(result) == dict.fromkeys(["shows", "test-twice", "test-total"], "syntax-error")
    for each in result.failures:
        assert "line 2 of cell 3 in hw.ipynb" in each.message
        assert as_read(each.file, work.encode()).decode().split("\n")[each.line - 1] == "def twice(n)"


def test_a_cell_that_never_ends_is_stopped(tmp_path):
    toml = f'{HEAD}cpu_limit = 2\n[[tests]]\nfile = "test_hw.py"\nnames = ["test_half", "test_total"]'
    plan = plan_for(write_assignment(tmp_path, toml, {"test_hw.py": TESTS}))
    [total] = graded(plan, notebook("while True: pass\ntotal = 8", HALF)).failures
    assert (total.id, total.message) == ("test-total", "Cell 2 of hw.ipynb took too long, and was stopped.")


def test_a_damaged_notebook_is_told_as_that(plan):
    result = graded(plan, notebook(HALF).replace('"cells"', '\n<<<<<<< HEAD\n"cells"'))
    assert {each.message for each in result.failures} == {"hw.ipynb cannot be opened as a notebook."}
    assert (result.score, result.review) == (0, ("The notebook is damaged, so none of its cells ran.",))


def test_the_instructors_cells_run_in_their_places(tmp_path):
    checks = [{"code": f">>> x\n{each}", "hidden": False} for each in ("3", "3")]
    given = ("def close(a, b): return abs(a - b) < 1", {"grade_id": "tools", "locked": True})
    secret = "### BEGIN HIDDEN TESTS\nassert close(x, 8642)\n### END HIDDEN TESTS"
    cells = [
        given,
        *("x = 1", graded_cell("one", "limit = 5\nassert x == 1", 2)),
        *("x = 2", graded_cell("two", "assert close(x, 2) and limit")),
        *("x = 3", 'grader.check("q")'),
        *("x = 8642", graded_cell("secret", secret, 4)),
        ("why = 0", {"grade_id": "essay", "grade": True, "solution": True, "points": 9}),
    ]
    toml = f'{HEAD}reference = "source.ipynb"\n[[tests]]\nnotebook = true\n'
    source = notebook(*cells, otter=otter(suites=[{"cases": checks}]))
    plan = plan_for(write_assignment(tmp_path, toml, {"source.ipynb": source}))
    assert plan.points == {"location": 0, "one": 2, "two": 1, "q-1": 0.5, "q-2": 0.5, "hidden-test-1": 4}
    assert "no test to run: essay (9)" in plan.notice
    assert [name for name, content in plan.source.kit_files().items() if b"8642" in content] == []

    cells[:5] = [
        ("close = min", given[1]),
        "x = 7",
        graded_cell("one", "while True: pass"),
        "x = 9",
        cells[4],
    ]
    result = graded(plan, notebook(*cells))
    one, two = result.failures
    assert (result.score, one.message, one.command) == (5, "x should give 1, but gave 7.", "grade check")
    assert two.message == "The test failed: assert close(x, 2) and limit"


FUNCTIONS = """\
from otter.test_files import test_case
name = "q2"
@test_case(points=4)
def test_x(x, env):
    assert x == env["x"] == 4
"""


def test_questions_in_files_and_a_second_notebook(tmp_path):
    def first(x):
        return notebook("x = 3", "_ = ok.grade('q1')", f"x = {x}", 'check("tests/q2.py")', "x = 0")

    def second(formula, secret="# cut out of the students' version"):
        shown = graded_cell("shown", "y = f(2)\nsum(f(n) == 2 * n for n in (2, 5))", 2)
        return notebook(f"def f(n): return {formula}", shown, graded_cell("secret", secret, 8))

    toml = 'reference = "solved"\nstarter = "source"\n[[tests]]\nnotebook = "more.ipynb"\n'
    toml += '[[tests]]\nnotebook = true\nfiles = ["tests/q1.py", "tests/q2.py"]'
    files = {
        "tests/q1.py": ok_question("q1", ">>> x + 8639\n8642", hidden=True),
        "tests/q2.py": FUNCTIONS,
        **dict.fromkeys(["solved/hw.ipynb", "source/hw.ipynb"], first(4)),
        "solved/more.ipynb": second("2 * n"),
        "source/more.ipynb": second("...", "### BEGIN HIDDEN TESTS\nassert f(y) == 8"),
    }
    plan = plan_for(write_assignment(tmp_path, HEAD + toml, files))
    assert plan.points == {"location": 0, "shown": 2, "hidden-test-1": 8, "q2-1": 4, "hidden-test-2": 2}
    assert [name for name, content in plan.source.kit_files().items() if b"8642" in content] == []
    result = grade_submission(plan, tree({"hw.ipynb": first(5), "more.ipynb": second("2 + n")}))
    assert result.score == 3
    assert [each.message for each in result.failures if "hidden" not in each.id] == [
        "The test gave your program 50% of its points.",
        "The test failed: assert x == env['x'] == 4",
    ]
    alone = graded(plan, first(4))
    assert (alone.score, alone.failures[0].message) == (6, "more.ipynb is missing.")


def test_what_any_work_would_pass_or_none_could_is_left_out():
    blank = notebook(graded_cell("a", "assert f()"), graded_cell("b", '"""Hidden."""\nimport os'))
    assert [test.counts for test in notebook_tests("hw.ipynb", blank.encode())] == [True, False]
    quiz = ok_question("quiz", ">>> 1\n4f2a", type="wwpp")
    assert [test.counts for test in question_tests("quiz.py", quiz)] == [False]


@pytest.mark.parametrize(
    ("question", "own", "expected"),
    [
        ({"points": 4}, [1, None, None], [1, 1.5, 1.5]),
        ({}, [2, None], [2, 0]),
        ({}, [0, None], [0, 1]),
        ({"points": [1, 2]}, [None, None], [1, 2]),
        ({"points": 3, "all_or_nothing": True}, [None, None], [3]),
    ],
)
def test_points_are_shared_as_otter_does(question, own, expected):
    cases = [{"code": ">>> 1\n1", "points": each} for each in own]
    content = notebook(otter=otter(suites=[{"cases": cases}], **question)).encode()
    assert [test.points for test in notebook_tests("hw.ipynb", content)] == expected


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (notebook(graded_cell("a", "### AUTOTEST f(1)")), "The cell a has AUTOTEST lines"),
        (notebook(graded_cell("a", "assert f()", -1)), "not as nbgrader or Otter writes them"),
        (notebook(otter=otter()), "not as Otter or OK writes them"),
        ("{}", "cannot be opened as a notebook"),
    ],
)
def test_tests_that_cannot_be_used_are_refused(content, said):
    with pytest.raises(InputError, match=said):
        notebook_tests("hw.ipynb", content.encode())


def test_for_a_notebooks_own_tests_the_main_guard_holds_and_is_never_advised(tmp_path):
    toml = f'{HEAD}reference = "solution.ipynb"\n[[tests]]\nnotebook = true\n'
    test = graded_cell("nine", "assert total == 9")
    plan = plan_for(write_assignment(tmp_path, toml, {"solution.ipynb": notebook("total = 9", test)}))
    assert causes(graded(plan, notebook('if __name__ == "__main__":\n    total = 9', test))) == {}
    [failure] = graded(plan, notebook("total = int(input())", test)).failures
    assert failure.hint.endswith("Write the values in the code.")
