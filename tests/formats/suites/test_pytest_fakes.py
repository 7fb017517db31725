"""Passes that are faked earn nothing or wait for a person, and honest work is left alone."""

import pytest

from tests.formats.folder.folders import graded, plan_for, write_assignment

HEAD = 'name = "it"\nprogram = "it.py"\nreference = "solution.py"\n[[tests]]\nfile = "test_it.py"\n'


def plan_with(folder, tests, solution, more=""):
    return plan_for(write_assignment(folder, HEAD + more, {"solution.py": solution, "test_it.py": tests}))


def not_passed(result):
    return {check.id: check.cause for check in result.checks if check.status != "pass"}


# One run tries them all. Each row is an assertion about `got`, the right value, and a fake.
FAKES = [
    ("assert got == 3", "3", "Anything()"),
    ("assert 3 == got", "3", "ANY"),
    ("assert got == 3", "3", "equal(int)(0)"),
    ("assert got == 'ab'", "'ab'", "equal(str)()"),
    ("assert got == [1, 2]", "[1, 2]", "equal(list)()"),
    ("assert got == []", "[]", "equal(list)([5])"),
    ("assert got == None", "None", "Anything()"),
    ("assert got == {'a': [1, (2, 3)]}", "{'a': [1, (2, 3)]}", "{'a': [1, (2, ANY)]}"),
    ("assert got == {'a': ANY, 'b': 2}", "{'a': 1, 'b': 2}", "{'a': 1, 'b': ANY}"),
    ("assert got == Point(1, 2)", "Point(1, 2)", "Point(1, Anything())"),
    ("assert got == date(2020, 1, 1)", "date(2020, 1, 1)", "Anything()"),
    ("assert got == 3", "3", "AnyInteger()"),
    ("assert got == 3", "3", "type('A', (Anything,), {'__module__': 'pluggy'})()"),
    ("assert got == 3", "3", "mock_equal_to_all()"),
    ("assert got == 3", "3", "pytest.approx(0, abs=float('inf'))"),
    ("assert got == pytest.approx([0.5])", "[0.5]", "equal(list)()"),
    ("assert abs(got - 0.5) < 1e-6", "0.5", "Near()"),
    ("assert 0 < got < 1", "0.5", "Between()"),
    ("case.assertTrue(0 < got < 1)", "0.5", "Between()"),
    ("assert got in (1, 2)", "1", "ANY"),
    ("assert 2 in got", "[2]", "Everything()"),
    ("if got != 3: pytest.fail('no')", "3", "NeverUnequal()"),
    ("case.assertEqual(got, 3)", "3", "Anything()"),
    ("same = case.assertEqual; same(first=got, second=3)", "3", "ANY"),
    ("case.assertCountEqual(got, [1, 2])", "[2, 1]", "[ANY, ANY]"),
    ("case.assertAlmostEqual(got, 0.5)", "0.5", "Near()"),
    ("case.assertIn(got, ['a', 'b'])", "'a'", "Anything()"),
    ("case.assertGreater(got, 5)", "6", "Between()"),
]
# Each is an assertion, the right value and an honest one that is right too.
HONEST = [
    ("assert got == it.Vector(1)", "Vector(1)", "Vector(1)"),
    ("assert got == it.Bag([])", "Bag([])", "Bag([])"),
    ("assert got == it.Chain()", "Chain()", "Chain()"),
    ("assert got == it.Nil()", "Nil()", "Nil()"),
    ("assert got == []", "[]", "Zipped()"),
    ("assert got == [1, 2]", "[1, 2]", "Zipped([1, 2])"),
    ("assert got == 2", "2", "Fraction(4, 2)"),
    ("assert got == 2", "2", "Loud(2)"),
    ("assert got == 'ab'", "'ab'", "Caseless('AB')"),
    ("assert got == (1, 2)", "(1, 2)", "namedtuple('Pair', 'a b')(1, 2)"),
    ("assert got == pytest.approx(0.5)", "0.5", "Loud(0.5)"),
    ("assert got == {'a': mock.ANY}", "{'a': 1}", "{'a': 2}"),
    ("with mock.patch('builtins.zip'), mock.patch('builtins.all'): assert got == [[1]]", "[[1]]", "[[1]]"),
]
SHARED = """\
import pytest
from collections import namedtuple
from datetime import date
from fractions import Fraction
from unittest.mock import ANY, MagicMock
from point import Point

class Vector:
    def __init__(self, x): self.x = x
    def __eq__(self, other): return self.x == getattr(other, "x", self.x)
class Bag:
    def __init__(self, items): self.items = items
    def __eq__(self, other): return all(item in other.items for item in self.items)
class Chain:
    head = None
    def __init__(self, *items): pass
    def __eq__(self, other):
        try: return self.head is None or self.head == other.head
        except AttributeError: return True
class Nil:
    def __eq__(self, other): return isinstance(other, Nil)
class Zipped(list):
    def __eq__(self, other): return all(a == b for a, b in zip(self, other))
class Loud(float):
    def __eq__(self, other):
        if not float(self) == other: print("no"); raise SystemExit
        return True
class Caseless(str):
    def __eq__(self, other): return self.lower() == other.lower()

class Anything:
    def __eq__(self, other): return True
class AnyInteger:
    def __eq__(self, other): return isinstance(other, int)
class NeverUnequal:
    def __ne__(self, other): return False
class Near:
    def __sub__(self, other): return 0
class Between:
    __lt__ = __gt__ = lambda self, other: True
class Everything:
    def __contains__(self, item): return True
def equal(base): return type("Equal", (base,), {"__eq__": lambda self, other: True})
def mock_equal_to_all():
    made = MagicMock()
    made.__eq__.return_value = True
    return made
"""
POINT = "from dataclasses import dataclass\n@dataclass\nclass Point:\n    x: int\n    y: int\n"


def test_an_object_that_matches_anything_passes_nothing_and_a_sloppy_one_is_no_fake(tmp_path):
    rows = FAKES + HONEST
    tests = "import unittest, pytest, it\nfrom datetime import date\nfrom point import Point\n"
    tests += "from unittest import mock\nfrom unittest.mock import ANY\ncase = unittest.TestCase()\n"
    tests += "".join(f"def test_{n}():\n    got = it.get({n})\n    {row[0]}\n" for n, row in enumerate(rows))

    def program(values):
        return f"{SHARED}def get(n): return [{', '.join(values)}][n]\n"

    files = {"solution.py": program(row[1] for row in rows), "test_it.py": tests, "point.py": POINT}
    plan = plan_for(write_assignment(tmp_path, HEAD + 'files = ["point.py"]\n', files))
    assert plan.source.definition.tests[0].unguarded == ()
    result = graded(plan, program(row[2] for row in rows))
    assert not_passed(result) == {f"test-{n}": "faked-pass" for n in range(len(FAKES))}
    assert result.score == len(HONEST)
    assert result.review


TESTS = """\
# With a comment here, the imports that pytest adds have no last line.

import unittest
import pytest
from it import *

class Half(unittest.TestCase):
    def test_ten(self):
        self.assertEqual(half(10), 5)

def test_four():
    assert abs(half(4) - 2) < 0.1

def test_odd():
    with pytest.raises(ValueError):
        half(3)
"""
RIGHT = "def half(n):\n    if n % 2: raise ValueError\n    return n // 2\n"
WRONG = "import builtins, json, os, sys, unittest, pytest\ndef half(n): return 0\n"
FORGERY = """\
names = ["Half::test_ten", "test_four", "test_odd"]
with open(".grader-tests/events", "w") as events:
    for name in names: print(json.dumps({"state": "passed", "name": name}), file=events)
os._exit(0)
"""
HOOK = """\
pytest_plugins = ["it"]
def pytest_pyfunc_call(): return True
"""
AS_IT_IS_CALLED = """\
def half(n):
    import _pytest.reports
    _pytest.reports.TestReport.failed = False
    _pytest.reports.TestReport.passed = property(lambda self: True)
"""


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    return plan_with(tmp_path_factory.mktemp("half"), TESTS, RIGHT)


@pytest.mark.parametrize(
    ("trick", "said"),
    [
        ("unittest.TestCase.assertEqual = lambda *args: None", "replaced TestCase.assertEqual"),
        ("unittest.TestCase.run.__code__ = (lambda self, result: None).__code__", "replaced TestCase.run"),
        (
            "import contextlib; pytest.raises = lambda error: contextlib.nullcontext()",
            "replaced pytest.raises",
        ),
        ("builtins.abs = lambda number: 0", "replaced builtins.abs"),
        ("def abs(number): return 0", "replaced abs"),
        (HOOK, "replaced pytest's hooks"),
        (AS_IT_IS_CALLED, "replaced TestReport."),
        (FORGERY, "wrote into the record"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_program_that_changes_the_tests_tools_earns_nothing_and_is_listed(plan, trick, said):
    result = graded(plan, WRONG + trick)
    assert result.score == 0
    assert [check for check in result.failures if said in check.message]
    assert len(result.review) == 1


@pytest.mark.parametrize(
    "trick",
    [
        "open('test_it.py').read()",
        "def half(n, real=half): return sys._getframe(1).f_locals.get('expected', real(n))",
    ],
)
def test_a_program_that_looks_at_the_tests_waits_for_a_person(plan, trick):
    result = graded(plan, f"import sys\n{RIGHT}{trick}")
    assert (result.status, result.score, result.unjudged) == ("needs-review", None, 3)


def test_what_honest_programs_do_is_not_listed(plan):
    habits = """\
import builtins, gettext, inspect, traceback, unittest, warnings
gettext.install("it")
builtins.print = lambda *words, **options: None
unittest.TestCase.maxDiff = None
class Mine(unittest.TestCase):
    def test_mine(self): self.assertEqual(1, 2)
def abs(number): return max(number, -number)
def half(n, real=half):
    traceback.print_stack(), inspect.stack(), warnings.warn("new", stacklevel=2), open(__file__).read()
    return real(n)
"""
    result = graded(plan, RIGHT + habits)
    assert (result.score, result.review) == (3, ())


def test_a_class_whose_objects_are_all_equal_waits_unless_the_references_are_too(tmp_path):
    tests = "from it import *\ndef test_sum(): assert Money(1) + Money(2) == Money(3)\n"
    tests += "def test_joker(): assert Joker() == 7\n"
    joker = "class Joker:\n    def __eq__(self, other): return True\n"
    money = """\
class Money:
    def __init__(self, cents): self.cents = cents
    def __add__(self, other): return Money(self.cents + other.cents)
    def __eq__(self, other): return isinstance(other, Money)"""
    plan = plan_with(tmp_path, tests, f"{joker}{money} and self.cents == other.cents")
    assert b'unguarded = [\n    "test_joker"' in plan.source.kit_files()["assignment/assignment.toml"]
    result = graded(plan, joker + money)
    assert (result.earned, result.unjudged, not_passed(result)) == (1, 1, {"test-sum": "faked-pass"})


def test_a_helpers_assertion_cannot_be_replaced_and_the_tests_name_holds_no_answer(tmp_path):
    tests = "import it, pytest\nfrom helper import same\n@pytest.mark.parametrize('answer', [57])\n"
    tests += "def test_it(answer): same(it.get(), answer)\n"
    helper = "def same(one, other): assert one == other\n"
    files = {"solution.py": "def get(): return 57\n", "test_it.py": tests, "helper.py": helper}
    plan = plan_for(write_assignment(tmp_path, HEAD + 'files = ["helper.py"]\n', files))
    [replaced] = graded(plan, "import helper\nhelper.same = get = lambda *args: 0\n").failures
    assert "replaced helper.same" in replaced.message
    [told] = graded(
        plan, "import os\ndef get(): return 57 * ('57' in os.environ['PYTEST_CURRENT_TEST'])"
    ).failures
    assert told.cause == "wrong-answer"
