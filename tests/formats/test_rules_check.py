"""`forbid` and `allow_imports`, on files alone."""

import pytest

from grader.api import Failure, Pass
from grader.formats.rules.check import Rules
from grader.model.findings import Finding, Findings
from grader.model.register import Scheme, Submission
from grader.words import lone_result
from tests.support import tree

FORBIDDEN = Rules(
    ("sorted", "sort", "heapq", "math.sqrt"),
    breach_cost=3,
    graded=("f", "g", "h", "x", "y", "A", "Bag", "order", "sort", "sorted"),
)
OWN_METHOD = "class Bag:\n  def sort(self): self.items = []\n  def tidy(self, other):\n    "


def verdict(code, rules=FORBIDDEN, **others):
    files = {"src/hw.py": code} | {f"src/{name}.py": text for name, text in others.items()}
    return rules.checks()[0].on_code(tree(files), "src/hw.py", ["src/given.py"])


@pytest.mark.parametrize(
    "code",
    [
        "x = 1\ndef f(xs): return sorted(xs)",
        "order = 0\norder = sorted",
        "sorted = sorted\ndef f(xs): return sorted(xs)",
        "x = 1\ndef f(xs, sorted=sorted): return sorted(xs)",
        "def f(sorted): pass\ndef g(xs): return sorted(xs)",
        "x = [sorted for sorted in 'a']\ny = sorted(x)",
        "class A:\n  sorted = lambda self: sorted(self)",
        "def sort(xs):\n  xs.sort()",
        "x = 1\ndef f(xs): getattr(xs, 'sort')()",
        "import builtins as b\nf = b.sorted",
        "x = 1\nfrom builtins import sorted as order",
        "x = 1\nf = __builtins__['sorted']",
        "x = 1\nimport heapq as h",
        "def f():\n  from heapq import merge",
        "x = 1\nh = __import__('heapq')",
        "import math as m\nx = m.sqrt(2)",
        "from math import *\nx = sqrt(2)",
        "if __name__ != '__main__':\n  order = sorted",
        "def f(xs): return helper(xs)\ndef helper(xs): return sorted(xs)",
        "def f(xs):\n  return sorted(xs)\nif __name__ == '__main__':\n  sorted = f([])",
        "# coding: latin-1\nx = sorted('é')".encode("latin-1"),
        b"\xef\xbb\xbfx = 1\r\ny = sorted('a')\r\n",
    ],
)
def test_a_breach_is_shown_on_its_line(code):
    failure = verdict(code)
    assert (failure.file, failure.line, failure.cost, failure.needs_review) == ("src/hw.py", 2, 3, False)
    assert failure.detail.startswith("src/hw.py:2: ")


@pytest.mark.parametrize(
    "code",
    [
        "# sorted(xs)\nx = 'xs.sort()'",
        "def f(xs): return sorted(xs)\ndef sorted(xs): return xs",
        "def f(xs):\n  sorted = []\n  return [x for x in sorted]",
        "def f(xs):\n  def sort(): pass\n  return sort()",
        OWN_METHOD + "self.sort()",
        "import math\ndef sqrt(x): return math.floor(x)",
        "import helper\nfrom helper import sort\nx = helper.sort([])",
        "import given",
        "def f(xs): return sort(xs)",  # it will crash, which is charged already
        "assert f([2, 1]) == sorted([2, 1])\nif __name__ == '__main__':\n  import heapq",
    ],
)
def test_this_is_no_breach(code):
    assert verdict(code, helper="def sort(xs): pass", given="import heapq", unused="import heapq") == Pass()


def test_a_constant_that_is_named_like_a_forbidden_function_is_no_breach():
    rules = Rules(("max",), breach_cost=3)
    assert verdict("import sys\nx = sys.float_info.max", rules) == Pass()
    assert verdict("def f(table): return table.values.max()", rules).cost == 3


def test_a_file_that_the_program_imports_is_read():
    assert verdict("import helper", helper="import heapq").file == "src/helper.py"


def test_a_file_cannot_stand_in_for_a_module_that_is_built_into_python():
    assert isinstance(verdict("import itertools", Rules(("itertools",)), itertools=""), Failure)


@pytest.mark.parametrize(
    "own_test", ["def test(): assert f([1]) == sorted([1])", "for xs in [[1]]: print(f(xs) == sorted(xs))"]
)
def test_a_person_decides_about_code_that_no_graded_function_leads_to(own_test):
    failure = verdict(f"def f(xs): return xs\n{own_test}")
    assert (failure.needs_review, failure.cost, failure.line) == (True, 0, 2)


def test_a_person_decides_without_a_cost_or_when_the_method_may_be_their_own():
    assert verdict("sorted([])", Rules(("sorted",))).needs_review
    assert verdict(OWN_METHOD + "other.sort()").needs_review
    assert verdict(OWN_METHOD + "self.items.sort()").cost == 3
    assert verdict("x = (sorted").review


@pytest.mark.parametrize(
    ("code", "allowed", "kind"),
    [
        ("import os.path, helper\nfrom typing import Any", ("os",), Pass),
        ("import os", ("os.path",), Failure),
        ("from random import choice", ("math",), Failure),
        ("import math", (), Failure),
    ],
)
def test_only_allowed_modules_may_be_imported(code, allowed, kind):
    assert isinstance(verdict(code, Rules(allow_imports=allowed), helper=""), kind)


@pytest.mark.parametrize(("share", "score"), [(1, 7), (0.2, 0)])
def test_the_cost_comes_off_the_mark_and_never_below_zero(share, score):
    checks = Finding("work", "", "pass", share), Finding("rules", "", "fail", 0, cause="forbidden", cost=3)
    result = lone_result(Submission(Findings(checks), Scheme({"work": 10, "rules": 0})))
    assert (result.score, result.max_score) == (score, 10)
