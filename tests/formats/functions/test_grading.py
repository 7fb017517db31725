"""Functions, graded in the sandbox. Most have listed calls alone, since drawing is slow."""

from dataclasses import replace

import nbformat
import pytest

from grader.api import Failure, Run, Trial
from grader.errors import InputError
from grader.judge.examination import Effort
from grader.judge.submission import inquire, judge_with_kept_runs
from grader.pipeline import result_of
from tests.formats.folder.folders import graded, plan_for, write_assignment
from tests.support import tree

HEAD = 'name = "hw"\nprogram = "src/hw.py"\nreference = "solution.py"\ncpu_limit = 0.3\n'
SOLUTION = """\
from dataclasses import dataclass

@dataclass
class Point:
    x: float
    y: float

def middle(a, b): return Point((a.x + b.x) / 2, (a.y + b.y) / 2)
def evens(n): yield from range(0, n, 2)
def root(n):
    if n < 0: raise ValueError("negative")
    return n ** 0.5
def greet(name): print("Hello", name)
def flip(items): items.reverse()
def largest(items):
    if items[0] is None: raise TypeError
    return sorted(items)[-1]
def longest(words): return max(words, key=len)
def abs(n): return max(n, -n)
def pair(n): return [n, n]
def count(n): return n
def evens_first(items): items.sort(key=lambda each: each % 2)
WORDS = ['ab', 'cd']
"""
CALLS = {
    "middle": ["middle(Point(0.1, 0), Point(0.2, 2))"],
    "evens": ["evens(5)"],
    "root": ["root(4)", "root(-1)"],
    "greet": ["greet('Zoë')"],
    "flip": ["flip([1, 2])"],
    "largest": ["largest([2, 1])", "largest([])"],
    "longest": ["longest(WORDS)"],
    "evens_first": ["evens_first([1, 2, 4])"],
    "abs": ["abs(-2)"],
    "pair": ["pair(1)", "pair(2)"],
    "count": ["count(1)", "count(2)", "count(3)"],
}
MORE = {"largest": "compare_arguments = true", "count": 'hidden_calls = ["count(4077)"]'}
MODULE = """\
checks = {
    "longest": lambda given, result, right: len(result) == len(right) and result in given[0],
    "evens_first": lambda given, left, right: sorted(left[0]) == sorted(given[0]) and left[0][-1] % 2 == 1,
}
"""
OTHER_WAYS = """\
import no_such_module
from sys import stdout
print("testing", input("n? "))
while True:
    try: number = int(input())
    except: print("again")
list = set = 3
class Point:
    def __init__(self, x, y): self._x, self.y, self.extra = x, y, self
    x = property(lambda self: self._x)
class Negative(ValueError): pass
def middle(a, b): return Point(0.15, 1)
def evens(n): return (each for each in range(n) if each % 2 == 0)
def root(n):
    print("debugging", n)
    if n < 0: raise Negative
    return 2
def greet(name):
    print(f"Hello {name} ", file=stdout)
    return name
def flip(items): items[:] = items[::-1]
def largest(items): return max(items)
def longest(words): return words[-1]
def evens_first(items): items.reverse()
WORDS = ['a trial of their own']
broken = root(-1)
exit()
def abs(n): return -n
def pair(n): return [n] * 2
def count(n): return n
assert count(1) == 2
"""
WRONG = """\
from dataclasses import dataclass
Point = dataclass(type("Point", (), {"__annotations__": {"x": float, "y": float}}))
def middle(a, b): return Point(0.1500001, 1)
def evens(n):
    while True: yield 0
def root(n): return 2
def greet(name): return "Hello " + name
def flip(items): return items[::-1]
def largest(items):
    items.sort()
    return items[-1]
def longest(words): pass
def evens_first(items): pass
def Abs(n): return -n
def pair(n, kept=[]):
    kept += [n, n]
    return kept
def count(n):
    while n == 2: pass
    return n
count(2)
"""


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    tables = (
        f'[[function]]\nname = "{name}"\npoints = 12\nlisted_share = 1\n'
        f"calls = {calls}\n{MORE.get(name, '')}\n"
        for name, calls in CALLS.items()
    )
    toml = HEAD + 'module = "checks.py"\n' + "".join(tables)
    files = {"solution.py": SOLUTION, "checks.py": MODULE}
    return plan_for(write_assignment(tmp_path_factory.mktemp("hw"), toml, files))


def only(plan, *names):
    return replace(plan, cases=tuple(case for case in plan.cases if case.name in names))


def checks_of(result):
    return {check.id: check for check in result.checks}


@pytest.fixture(scope="module")
def wrong(plan):
    return checks_of(graded(plan, WRONG))


def test_right_work_passes_whatever_else_its_file_does(plan):
    result = graded(plan, OTHER_WAYS)
    assert ([check.message for check in result.failures], result.score, result.review) == ([], 132, ())


def test_a_call_on_which_the_reference_crashes_is_left_out(plan):
    assert "largest([])" in plan.notice
    assert "IndexError" in plan.notice
    assert "largest([])" not in [case.stdin for case in plan.cases]


@pytest.mark.parametrize(
    ("check", "points", "message"),
    [
        ("middle", 0, "returned Point(x=0.1500001, y=1), expected Point(x=0.15000000000000002, y=1.0)."),
        ("evens", 0, "evens(5) was still yielding values after 1,000 of them."),
        ("root", 6, "root(-1) should raise ValueError, and raised nothing."),
        ("greet", 0, "greet('Zoë') printed nothing."),
        ("flip", 0, "flip([1, 2]) left its arguments as [1, 2], expected [2, 1]."),
        ("largest", 0, "largest([2, 1]) should not change its arguments, and left them as [1, 2]."),
        ("longest", 0, "returned None, which is not a right answer."),
        ("evens-first", 0, "left its arguments as [1, 2, 4], which is not a right answer."),
        ("abs", 0, "does not define abs. It has Abs,"),
        ("pair", 8, "pair(2) returned [1, 1, 2, 2], expected [2, 2]."),
        ("count", 9, "count(2) gave no result. Your program was still computing after 0.3 seconds"),
    ],
)
def test_each_fault_is_told_and_costs_its_own_calls(wrong, check, points, message):
    assert message in wrong[check].message
    assert wrong[check].points == points


def test_a_leak_is_shown_with_the_calls_that_make_it(wrong):
    assert wrong["pair"].command == "python -c 'from hw import *; pair(1); print(repr(pair(2)))'"
    assert "default value" in wrong["pair"].hint


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return [0] * 10**7", "more than 100,000 characters"),
        ("return 'x' * 10**7", "more than 100,000 characters"),
        ("a = []\n  for _ in range(60): a = [a, a]\n  return a", "more than 100,000 characters"),
        ("a = [n]; a.append(a); return a", "contains itself"),
        ("return type('Yes', (), {'__eq__': lambda *_: True})()", "returned Yes(...), expected [1, 1]"),
        ("return [n].copy", "returned builtin_function_or_method(...)"),
        ("import os; os._exit(0)", "ended during the call"),
        ("return [n][1]", "It crashed on line 2 of src/hw.py with IndexError."),
        ("return numpy.array(n)\nimport numpy", "imports numpy on line 3"),
        ("return (", "Python cannot read the code on line 2 of src/hw.py"),
    ],
)
def test_odd_results_and_endings(plan, body, message):
    findings = inquire(
        only(plan, "pair"), tree({"src/hw.py": f"def pair(n):\n  {body}\n"}), Effort("nothing")
    )
    check = checks_of(result_of(plan, findings.findings))["pair"]
    assert (check.status, check.points) == ("fail", 0)
    assert message in check.message


def test_a_hidden_call_is_not_told_and_a_regrade_runs_nothing(plan):
    work = tree({"src/hw.py": "def count(n): return min(n, 3)"})
    findings, runs = judge_with_kept_runs(only(plan, "count"), work, b"")
    result = result_of(plan, findings)
    assert checks_of(result)["count"].points == 9
    assert "4077" not in repr(result)
    assert judge_with_kept_runs(only(plan, "count"), work, runs) == (findings, b"")


def test_a_notebook_is_loaded_past_a_cell_that_fails(tmp_path):
    cells = ["%matplotlib inline\nname = input()", "def count(n):\n    return sum([n, 1 // (n - 2)]) - 1"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    toml = HEAD.replace("hw.py", "hw.ipynb") + 'forbid = ["sum"]\nbreach_cost = 1\n[[function]]\n'
    toml += 'name = "count"\npoints = 8\nlisted_share = 1\ncalls = ["count(2)", "count(3)"]'
    plan = plan_for(write_assignment(tmp_path, toml, {"solution.py": SOLUTION}))
    result = graded(plan, nbformat.writes(notebook))
    assert "line 2 of cell 2" in checks_of(result)["count"].message
    assert result.score == 3


def test_a_large_number_that_nobody_chose_leaves_a_hang_to_a_person(plan):
    check = next(check for check in plan.assignment.checks if check.id == "count")
    listed = only(plan, "count").cases[0]
    waits = {}
    for code in ("count(4077)", "count(150)", "count(5)", "count([150])"):
        case = replace(listed, stdin=code)
        [failure] = check.judge([Trial(case, Run(stdout=b"loaded\t0\n"), Failure("", cause="cpu-limit"))])
        waits[code] = failure.needs_review
    assert waits == {"count(4077)": False, "count(150)": True, "count(5)": False, "count([150])": False}


def test_slow_trial_calls_leave_time_for_the_functions(plan):
    patient = replace(only(plan, "pair"), settings=replace(plan.settings, cpu_limit=1.6))
    work = "def pair(n): return [n, n]\ndef spin():\n  while True: pass\na = spin()\nb = spin()\n"
    assert checks_of(graded(patient, work))["pair"].points == 12


def test_a_class_may_be_built_on_a_list_and_go_by_two_names(tmp_path):
    toml = f'{HEAD}[[class]]\nname = "Stack"\nlisted_share = 1\ncalls = ["s = Stack(); s.put(1); len(s)"]'
    solution = "class Stack:\n  def put(self, item): pass\n  def __len__(self): return 1"
    plan = plan_for(write_assignment(tmp_path, toml, {"solution.py": solution}))
    assert graded(plan, "class Mine(list):\n  put = list.append\nStack = Mine").score == 1


def test_a_result_that_shows_nothing_is_refused(tmp_path):
    toml = f'{HEAD}[[function]]\nname = "deal"\nlisted_share = 1\ncalls = ["deal()"]'
    with pytest.raises(InputError, match="returns a Card, which has no public attributes"):
        plan_for(
            write_assignment(tmp_path, toml, {"solution.py": "class Card: pass\ndef deal(): return [Card()]"})
        )


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """On same(n), the reference takes 20,000 times n steps."""
    toml = f'{HEAD}[[function]]\nname = "same"\npoints = 8\ncalls = ["same(-1)", "same(4)"]'
    solution = "def same(n: int):\n  assert -9 < n < 5\n  for _ in range(10_000 * n):\n    pass\n  return n"
    return plan_for(
        write_assignment(tmp_path_factory.mktemp("drawn"), toml, {"solution.py": solution}), seed=0
    )


def test_a_call_that_takes_the_reference_long_is_tried_only_if_listed(drawn):
    assert {case.stdin for case in drawn.cases} == {f"same({n})" for n in (*range(-8, 2), 4)}
    assert "(stdin 'same(2)'), the reference takes over 30,000 steps" in drawn.notice


@pytest.mark.parametrize(
    ("hangs_on", "result", "score"), [(-1, "n", 6), (-1, "n if n > 3 else 99", 2), (0, "n", 4)]
)
def test_a_hang_costs_what_a_wrong_result_would(drawn, hangs_on, result, score):
    work = tree({"src/hw.py": f"def same(n):\n  while n == {hangs_on}: pass\n  return {result}"})
    assert result_of(drawn, inquire(drawn, work, Effort("nothing")).findings).score == score


def test_huge_results_are_not_asked_for_again_and_again(drawn):
    inquiry = inquire(drawn, tree({"src/hw.py": "def same(n): return 'x' * 10**6"}), Effort("nothing"))
    assert len(inquiry.trials) < len(drawn.cases)


def test_no_answer_enters_the_sandbox(plan):
    [case] = only(plan, "middle").cases
    command = case.harness.command("hw.py", "src")
    assert "0.15" in repr(case.expected)
    assert "0.15" not in repr(command)


def test_what_is_changed_in_place_is_told_as_such(tmp_path):
    tables = (
        f'[[function]]\nname = "{name}"\nlisted_share = 1\ncalls = ["{name}([1, 2])"]\n'
        for name in ("rows", "tidy")
    )
    solution = "def rows(items): yield from ([each] for each in items)\ndef tidy(items): items.sort()"
    plan = plan_for(write_assignment(tmp_path, HEAD + "".join(tables), {"solution.py": solution}))
    work = "def tidy(items): items.reverse()\ndef rows(items):\n row = [0]\n for row[0] in items: yield row"
    rows, tidy = graded(plan, work).failures
    assert rows.message.startswith("rows([1, 2]) changed a value after yielding it")
    assert tidy.message == "tidy([1, 2]) left its arguments as [2, 1], expected [1, 2]."


def test_a_drawn_call_that_lands_on_a_tie_is_left_out_but_a_boundary_is_not(tmp_path):
    solution = "def fee(c: float): return f'{c * 9 / 5 + 32:.1f}' if c < 10 else '0.0'"
    module = "from hypothesis import strategies as st\n"
    module += "arguments = {'fee': st.tuples(st.sampled_from([-5.25, 1.0, 10.0]))}"
    toml = f'{HEAD}module = "inputs.py"\n[[function]]\nname = "fee"\n'
    plan = plan_for(write_assignment(tmp_path, toml, {"solution.py": solution, "inputs.py": module}))
    assert {case.stdin for case in plan.cases} == {"fee(1.0)", "fee(10.0)"}
    assert graded(plan, solution.replace("c * 9 / 5", "c * 1.8")).score == 1
