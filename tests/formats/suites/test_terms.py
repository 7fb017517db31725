"""Points, titles, time and visibility for single tests, whatever the framework."""

from dataclasses import replace

import pytest

from grader.api import Assignment
from grader.errors import InputError
from grader.formats.folder.kit_folder import kit_folder
from grader.formats.folder.reader import read_definition
from grader.formats.suites.checks import with_tests
from grader.formats.suites.known_tests import with_names
from grader.formats.suites.pytest.adapter import Pytest
from grader.formats.suites.pytest.hidden_tests import without_tests
from grader.formats.suites.report import Terms
from grader.formats.suites.suite import Suite
from grader.formats.suites.terms import points_of
from tests.formats.folder.folders import HEAD, causes, graded, plan_for, write_assignment

NAMES = ("Sums::test_add[1]", "Sums::test_add[2]", "Sums::test_adds_all", "test_zero")
SOURCE = b"""\
class Sums:
    def test_add(self): pass
    def test_adds_all(self): pass
def test_zero(): pass
"""
SUITE = Suite(Pytest(), "test_it.py", {"test_it.py": SOURCE}, "it.py", names=NAMES)


def settled(*others, **fields):
    return with_names([replace(SUITE, **fields), *others], None, None, usual_seconds=10)


@pytest.mark.parametrize(
    ("points", "weights", "expected"),
    [
        (None, (), [1, 1, 1, 1]),
        (None, (2, 0, 0.5), [2, 0, 0.5, 1]),
        (8, (), [2, 2, 2, 2]),
        (8, (2, 0, 1, 1), [4, 0, 2, 2]),
        (8, (0, 0, 0, 0), [2, 2, 2, 2]),
        ({"test_zero": 5}, (2,), [2, 1, 1, 5]),
        ({"test_add": 6}, (), [3, 3, 1, 1]),
        ({"Sums": 4, "test_add[2]": 7}, (), [2, 7, 2, 1]),
    ],
)
def test_points_come_from_the_table_or_else_from_the_tests(points, weights, expected):
    terms = dict(zip(NAMES, map(Terms, weights), strict=False))
    assert list(points_of(replace(SUITE, points=points, terms=terms)).values()) == expected


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"points": {"test_zer": 2}}, "points: it has no test test_zer that counts. Did you mean test_zero"),
        ({"hidden_names": ("x",)}, "hidden: it has no test x that counts. It has Sums::test_add"),
        ({"titles": {"Sums": "Sums"}}, "titles: it has no test Sums"),
    ],
)
def test_a_name_of_no_test_is_refused(fields, said):
    with pytest.raises(InputError, match=said):
        settled(**fields)


def test_numbered_titles_set_the_order():
    titles = {NAMES[3]: "1.2) Zero", NAMES[1]: "1.10) Two"}
    checks = with_tests(Assignment(checks=()), settled(titles=titles)).checks
    assert [check.title for check in checks][:3] == [
        "1.2) Zero",
        "1.10) Two",
        "test_it.py::Sums::test_add[1]",
    ]


def test_a_long_timeout_raises_the_files_limit_and_a_short_one_does_not():
    limits = [settled(terms={"test_zero": Terms(seconds=each)})[0].cpu_limit for each in (1, 60)]
    assert limits == [None, 62]


def test_hidden_tests_are_cut_from_every_visible_copy_of_their_file():
    other = replace(SUITE, path="other.py", files={"other.py": b"", **SUITE.files})
    shown, hidden, other = settled(other, hidden_names=("Sums",), points=8)
    assert (shown.hidden, points_of(shown)) == (False, {"test_zero": 2})
    assert (hidden.hidden, hidden.names, hidden.files) == (True, NAMES[:3], SUITE.files)
    assert shown.files["test_it.py"] == b"class Sums:\n    pass\ndef test_zero(): pass\n"
    assert other.files["test_it.py"] == shown.files["test_it.py"]


def test_data_that_only_hidden_tests_name_is_hidden_unless_a_visible_test_needs_it(tmp_path):
    def table(name, visible):
        return f"def test_shown(): {visible}\ndef test_secret(): open('{name}.txt'), open('words.txt')\n"

    toml = 'name = "a"\nprogram = "a.py"\nreference = "solution.py"\n' + "".join(
        f'[[tests]]\nfile = "test_{name}.py"\nhidden = ["test_secret"]\nfiles = ["{name}.txt", "words.txt"]\n'
        for name in ("big", "in1")
    )
    files = {
        "solution.py": "def words(): return open('words.txt')",
        "test_big.py": table("big", "pass"),
        "test_in1.py": table("in1", "open(f'in{1}.txt')"),
    } | dict.fromkeys(["big.txt", "in1.txt", "words.txt"], "1")
    plan = plan_for(write_assignment(tmp_path, toml, files))
    kit = kit_folder(plan.source.definition)
    assert {path for path in kit if path.endswith(".txt")} == {"in1.txt", "words.txt"}
    assert "students get in1.txt, which only hidden tests name" in plan.assignment.notice


def test_a_file_is_hidden_whole_if_a_hidden_test_shares_its_code():
    [suite] = settled(hidden_names=("test_add[2]",))
    assert (suite.hidden, suite.names) == (True, NAMES)
    assert "all are hidden" in with_tests(Assignment(checks=()), [suite]).notice


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_cut_takes_the_tests_decorators_and_comments(newline):
    before, after = (
        b'class A:\n    text = """\n    # kept"""\n',
        b"\n    # the next\n    def test_b(self): ...\n",
    )
    hidden = (
        b"\n    # secret\n    @mark(\n      1)\n    def test_a(self):\n        x = 1\n\n        # secret\n"
    )
    whole, rest = (each.replace(b"\n", newline) for each in (before + hidden + after, before + after))
    assert without_tests(whole, ["A::test_a"], ["A::test_b"]) == rest
    assert without_tests(whole, ["B::test_a"], ["A::test_b"]) is None


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('file = "test_it.py"\npoints = {a = -1}', "points: must be a number, at least 0, or a table"),
        ('file = "test_it.py"\npoints = nan', "points: must be a number"),
        ('file = "test_it.py"\nhidden = "yes"', "hidden: must be true, false or a list"),
        ('file = "test_it.py"\ndoctest = true', "give exactly one of"),
        ("points = 2", "give exactly one of"),
        ("doctest = true", "no docstring of the reference or the starter has an example"),
        ("notebook = true", "neither the reference nor the starter has tests"),
    ],
)
def test_a_mistake_in_a_table_is_named(tmp_path, keys, said):
    with pytest.raises(InputError, match=f"tests 1: .*{said}"):
        read_definition(write_assignment(tmp_path, f"{HEAD}[[tests]]\n{keys}", {"test_it.py": ""}))


def test_the_starter_gives_the_list_of_tests_and_a_test_has_its_own_timeout(tmp_path):
    tests = """\
import pytest
from double import double
@pytest.mark.timeout(0.1)
def test_two(): assert double(2) == 4
def test_three(): assert double(3) == 6
@pytest.mark.skip
def test_later(): pass
"""
    toml = HEAD.replace("reference", "starter") + '[[tests]]\nfile = "test_it.py"\npoints = {test_two = 4}'
    starter = "import os\ndef double(n): return n == 2 and os._exit(1)"
    plan = plan_for(write_assignment(tmp_path, toml, {"test_it.py": tests, "solution.py": starter}))
    assert plan.points == {"location": 0, "test-two": 4, "test-three": 1}
    assert not plan.surroundings.is_written(starter.encode())
    assert "skipped with the starter: test_later" in plan.notice
    result = graded(plan, "def double(n):\n    while n == 2:\n        pass\n    return 2 * n")
    assert (result.score, causes(result)) == (1, {"test-two": "cpu-limit"})
    assert result.failures[0].message == "The test took longer than the 0.1 seconds that it allows."
