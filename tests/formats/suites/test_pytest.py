"""What students' modules earn from an instructor's test files, and what they are told."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from grader.pipeline import grade_submission
from grader.reports.outline import faults
from grader.sandbox.session import Sandbox
from grader.storage import to_json
from tests.formats.folder.folders import MODULE, case, causes, graded, plan_for, write_assignment
from tests.support import ROOT, tree

HEAD = 'name = "half"\nprogram = "hw/half.py"\nreference = "solution.py"\n'
RIGHT = """\
def half(n):
    if n % 2:
        raise ValueError("odd")
    return n // 2
"""
VISIBLE = """\
import unittest
import pytest
from half import *

def test_ten(ten):
    assert half(ten) == 5

@pytest.mark.parametrize("n", [2, -2])
def test_sign(n):
    assert half(n) * 2 == n

def test_odd():
    with pytest.raises(ValueError):
        half(3)

@pytest.mark.skip
def test_later():
    pass

class Several(unittest.TestCase):
    def test_each(self):
        for n in (20, 40, 60):
            with self.subTest(n=n):
                self.assertEqual(half(n), n / 2)
"""
FILES = {
    "solution.py": RIGHT + "def test_of_the_reference(): pass\n",
    "tests/test_half.py": VISIBLE,
    "tests/conftest.py": "import pytest\n@pytest.fixture\ndef ten(): return 10\n",
    "test_secret.py": "from half import half\ndef test_secret(): assert half(8642) == 4321\n",
}
TESTS = '[[tests]]\nfile = "tests/test_half.py"\nfiles = ["tests/conftest.py"]\npoints = 10\n'
HIDDEN = '[[tests]]\nfile = "test_secret.py"\nhidden = true\n'
VISIBLE_IDS = ["test-ten", "test-sign-2", "test-sign-2-2", "test-odd", "test-each"]


def plan_with(folder, tests, solution=RIGHT, head=HEAD, **options):
    files = {"solution.py": solution, "test_it.py": tests}
    return plan_for(write_assignment(folder, head + '[[tests]]\nfile = "test_it.py"\n', files), **options)


def unless(condition, statement):
    return RIGHT.replace("    if n % 2", f"    if {condition}:\n        {statement}\n    if n % 2")


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    return plan_for(write_assignment(tmp_path_factory.mktemp("half"), HEAD + TESTS + HIDDEN, FILES))


def test_points_are_shared_among_the_tests_that_the_reference_passes(plan):
    assert plan.points == {"location": 0, **dict.fromkeys(VISIBLE_IDS, 2), "hidden-test-1": 1}
    result = graded(plan, RIGHT)
    assert (result.score, result.cases_run) == (11, 6)


def test_the_failed_assertion_is_the_feedback_from_one_run_of_each_file(plan):
    with patch.object(Sandbox, "run", autospec=True, side_effect=Sandbox.run) as run:
        result = graded(plan, unless("n in (10, 40, 3, 8642)", "return 7"))
    assert run.call_count == 2
    ten, odd, each, hidden = result.failures
    assert (result.score, ten.message) == (4, "The test failed: assert 7 == 5")
    assert "assert half(ten) == 5" in ten.detail
    assert ten.command == "python -m pytest tests/test_half.py::test_ten"
    assert "DID NOT RAISE" in odd.message
    assert each.message == "The test failed: 7 != 20.0"
    assert hidden.message == "On a hidden case, your program gives a wrong answer."
    assert not [word for word in ("secret", "8642", "4321", "import pytest") if word in to_json(result)]


def test_a_crash_is_told_once_with_the_students_line(plan):
    result = graded(plan, unless("n in (2, -2, 8642)", "return [][n]"))
    [fault] = faults(result)
    assert (result.score, fault.file, fault.line) == (6, "hw/half.py", 3)
    assert "IndexError" in fault.message
    assert "_pytest" not in fault.detail


def test_a_fatal_signal_is_told_with_the_students_line_and_none_of_pytests(plan):
    result = graded(plan, unless("n in (2, 8642)", "__import__('ctypes').string_at(0)"))
    fault = result.failures[0]
    assert (result.score, fault.file, fault.line) == (8, "hw/half.py", 3)
    assert "SIGSEGV" in fault.message
    assert "string_at(0)" in fault.detail
    assert not [word for word in ("_pytest", "driver", "secret") if word in to_json(result)]


def test_a_title_has_a_parameters_own_letters_and_the_command_has_pytests(tmp_path):
    tests = (
        "import pytest\nfrom half import half\n"
        "@pytest.mark.parametrize('word', ['μισό', 'ação', r'\\xe7', '\\u202e'])\n"
        "def test_it(word): assert half(2) == 1\n"
    )
    failures = graded(plan_with(tmp_path, tests), "def half(n): pass").failures
    shown = [each.title.removeprefix("test_it.py::test_it") for each in failures]
    assert shown == ["[μισό]", "[ação]", r"[\\xe7]", r"[\u202e]"]
    assert r"test_it[a\xe7\xe3o]" in failures[1].command


@pytest.mark.parametrize(
    ("program", "said"),
    [
        ("def half(n)\n    return 1\n", "cannot read the code on line 1 of hw/half.py"),
        ("\0".join(RIGHT), "line 1 of hw/half.py, because it was not saved as UTF-8"),
        ("import graphviz\n" + RIGHT, "imports graphviz on line 1 of hw/half.py"),
        (RIGHT + "input()\n", "waits for someone to type on line 5"),
        (RIGHT + "import sys; sys.exit(0)\n", "as it was imported"),
        (RIGHT + "import os; os._exit(0)\n", "as it was imported"),
        (RIGHT + "import unittest; raise unittest.SkipTest\n", "as it was imported"),
    ],
)
def test_a_module_that_cannot_be_imported_passes_nothing_and_is_told_so_once(plan, program, said):
    result = graded(plan, program)
    [fault] = faults(result)
    assert (result.score, len(result.failures)) == (0, 6)
    assert said in fault.message


def test_an_error_in_the_tests_own_line_is_not_called_the_programs(plan):
    ten = graded(plan, RIGHT.replace("half", "halve")).failures[0]
    assert ten.message == "The test crashed on line 6 of hw/tests/test_half.py with NameError."


def test_skipping_or_exiting_fails_that_test_alone(plan):
    tricks = "{10: lambda: os._exit(0), 2: sys.exit, -2: pytest.xfail, 40: pytest.skip}"
    program = "import os, sys, pytest\n" + unless("n in (10, 2, -2, 40)", f"{tricks}[n]()")
    assert set(causes(graded(plan, program))) == set(VISIBLE_IDS) - {"test-odd"}


def test_the_students_tests_settings_and_namesakes_change_nothing(plan):
    names = ["conftest", "tests/conftest", "tests/__init__", "tests/half", "tests/test_half", "test_secret"]
    names += ["pytest", "pluggy", "_pytest/__init__", "unittest", "json", "difflib", "sitecustomize"]
    extras = {f"{folder}{name}.py": "raise SystemExit" for name in names for folder in ("", "hw/")}
    extras |= {
        "hw/pytest.ini": "[pytest]\naddopts = -k nothing\n",
        "hw/tests/pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-p pluggy -x'\n",
        "hw/.grader-tests/events": '{"state": "passed", "name": "test_ten"}\n',
    }
    own_test = "def test_mine(): assert False\n"
    assert causes(graded(plan, unless("n == 10", "return 0") + own_test, extras)) == {
        "test-ten": "wrong-answer"
    }


def test_a_program_under_another_name_and_its_own_modules_are_imported(plan):
    files = {"Half.py": "from numbers import half\n", "numbers.py": RIGHT}
    result = grade_submission(plan, tree(files))
    assert (result.score, list(causes(result))) == (11, ["location"])


@pytest.mark.parametrize(
    ("test", "module", "others"),
    [
        (
            "t.py",
            "shop.cart",
            {"src/shop/cart.py": "from shop.tools import a", "src/shop/tools.py": "a = int"},
        ),
        ("ex2/t.py", "cart", {"src/shop/cart.py": "a = None", "ex2/cart.py": "a = int"}),
        ("tests/t.py", "cart", {"src/shop/cart.py": "a = int", "tests/cart.py": "a = None"}),
    ],
)
def test_tests_import_what_their_own_layout_means(tmp_path, test, module, others):
    toml = f'name = "a"\nprogram = "src/shop/cart.py"\nhome = "."\n[[tests]]\nfile = "{test}"\n'
    files = {test: f"from {module} import a\ndef test_a(): a()"}
    plan = plan_for(write_assignment(tmp_path, toml + 'names = ["test_a"]', files))
    assert grade_submission(plan, tree(others)).score == 1


def test_a_limit_too_low_for_pytest_gives_no_mark(plan):
    result = graded(replace(plan, settings=replace(plan.settings, cpu_limit=0.001)), RIGHT)
    assert (result.status, result.score) == ("grader-error", None)
    assert "pytest did not start" in result.message


def test_a_file_that_the_clock_leaves_no_time_for_does_not_void_the_mark(plan):
    assert set(causes(graded(replace(plan, ends_at=0), RIGHT)).values()) == {"out-of-time"}


def test_a_hang_costs_one_test(tmp_path):
    tests = "from half import half\n" + "".join(f"def test_{n}(): half({n})\n" for n in (2, 4, 6))
    plan = plan_with(tmp_path, tests, cpu_limit=2)
    result = graded(plan, unless("n == 4", "while True: pass"))
    assert (result.score, causes(result)) == (2, {"test-4": "cpu-limit"})


def test_hypothesis_is_seeded_and_shows_its_example(tmp_path):
    tests = """\
from hypothesis import given, strategies
from half import half
seen = []
@given(strategies.integers(0))
def test_twice(n):
    seen.append(n)
    assert half(2 * n) == n
def test_seen():
    assert half(1000) == 500, hash(tuple(seen))
"""
    plan = plan_with(tmp_path, tests)
    first, second = (graded(plan, unless("n >= 100", "return 0")) for _ in range(2))
    assert "n=50" in first.failures[0].detail
    assert len(first.failures) == 2
    assert first.checks == second.checks


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_pytest_is_there_and_the_grader_is_not(tmp_path, sandbox):
    tests = f"""\
import importlib, pytest
@pytest.mark.parametrize("name", ["grader", "reference", "networkx"])
def test_import(name):
    pytest.raises(ImportError, importlib.import_module, name)
@pytest.mark.parametrize("path", [{str(ROOT / "grader/api.py")!r}, {str(tmp_path / "solution.py")!r}])
def test_read(path):
    pytest.raises(OSError, open, path)
def test_write():
    pytest.raises(OSError, open, pytest.__file__, "a")
"""
    assert sum(plan_with(tmp_path, tests, sandbox=sandbox).points.values()) == 6


def test_beside_cases_and_a_module(tmp_path):
    program = "def twice(n): return 2 * n\nif __name__ == '__main__': print(twice(int(input())))\n"
    toml = HEAD + 'module = "checks.py"\n' + case("test four", "4") + '[[tests]]\nfile = "test.py"\n'
    tests = "import half\ndef test_four(): assert half.twice(4) == 8\n"
    files = {"solution.py": program, "checks.py": MODULE, "test.py": tests}
    plan = plan_for(write_assignment(tmp_path, toml, files))
    assert plan.points == {"location": 0, "test-four": 1, "twice": 5, "test-four-2": 1}
    assert list(causes(graded(plan, program.replace("def twice", "twice = lambda n: 0\ndef other")))) == [
        "test-four",
        "twice",
        "test-four-2",
    ]
    assert graded(plan, program).score == 7


def test_xfail_and_skip_are_told_for_what_they_are(tmp_path):
    tests = """\
import pytest
from half import half
@pytest.mark.xfail(reason="hard")
def test_marked(): assert half(4) == 2
@pytest.mark.xfail
def test_left_out(): assert half(4) == 3
def test_gives_up():
    if half(6) is None: pytest.xfail("not written yet")
def test_called_off(): half(8)
"""
    program = "import pytest\ndef half(n):\n    if n == 8: pytest.xfail('later')\n"
    marked, gives_up, called_off = graded(plan_with(tmp_path, tests), program).failures
    assert (marked.message, marked.hint) == ("The test failed: assert None == 2", "")
    assert gives_up.message.startswith("The test gave up on your program")
    assert gives_up.message.endswith("Its reason: not written yet")
    assert "xfail out of your program" in called_off.hint


def test_keys_follow_tests_that_move_and_long_texts_are_named_by_place(tmp_path):
    def keys(folder, first, rows):
        tests = f"import pytest\n{first}\n@pytest.mark.parametrize('row', {rows})\ndef test_row(row): pass\n"
        checks = plan_with(tmp_path / folder, tests).assignment.checks
        return {check.id: check.key for check in checks if check.key}

    before = keys("before", "", "[[1], 'x' * 101, 2]")
    after = keys("after", "def test_row_2(): pass", "[[0], [1], 'x' * 101, 2]")
    assert list(before) == ["test-row-row0", "test-row-row1", "test-row-2"]
    assert list(before.values()) == [
        after[each] for each in ("test-row-row1", "test-row-row2", "test-row-2-2")
    ]
    assert len(set(after.values())) == 5
