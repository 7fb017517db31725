"""Which calls are drawn from a reference's annotations. Nothing enters a sandbox."""

import pytest
from hypothesis import Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from grader.errors import InputError
from grader.formats.functions.drawn_calls import DrawnCalls
from grader.formats.functions.outline import Outline
from grader.formats.functions.targets import ClassKeys, FunctionKeys, Target

SOURCE = """\
import enum, no_such_module
from dataclasses import dataclass
from typing import Callable, Literal, Optional
number = int(input())
raise SystemExit
PASS_MARK = 437
Row = list[int]
class Suit(enum.Enum): HEARTS = 1
@dataclass
class Card:
    suit: Suit
class Node:
    def __init__(self, value: int, rest: Optional["Node"] = None): ...
def passes(mark: int): return mark >= PASS_MARK
def brackets(text: str): return text.count("(")
def ordered(row: Row):
    assert len(row) > 2 and row == sorted(row)
def play(card: Card, node: Node, *, way: Literal["up"] = "up"): ...
def apply(function: Callable[[int], int]): ...
def bare(x): ...
def odd(array: no_such_module.Array): ...
class Set:
    def add(self, item: bool): ...
    def __contains__(self, item: bool) -> bool: ...
    def merged(self, other: "Set") -> "Set": ...
    def _helper(self, x): ...
class Point:
    def __init__(self): self.x = self._moves = 0
    def __add__(self, step: bool): return Point()
class Box:
    def __init__(self): self.items = []
    def __le__(self, other): return True
class Safe:
    def lock(self): ...
Nested = list["int | Nested"]
def flatten(items: Nested): ...
def trace(grid: list[list[bool]]):
    assert len(grid) > 2 and {len(row) for row in grid} == {len(grid)}
def is_leap_day(year: int, month: int): return year % 400 == 0 and month == 12
def digits(n: int):
    assert 0 <= n < 10**6
def balanced(text: str): return "()" in text or "[]" in text
def reaches(graph: dict[str, list[str]], start: str): ...
class Purse:
    def pay(self, to: "Purse"): to.take(1)
    def take(self, coins: bool): ...
    def coins(self) -> int: ...
class Shape:
    def area(self): raise NotImplementedError
class Square(Shape):
    def __init__(self, side: bool): ...
def total(shapes: list[Shape]): ...
def anagrams(one: str, other: str):
    assert len(set(one)) > 5 and one != other and sorted(one.lower()) == sorted(other.lower())
class Names:
    def add(self, name: str) -> int:
        assert len(name) > 3
"""
QUICKLY = settings(max_examples=300, phases=[Phase.generate], derandomize=True, database=None)


def calls(name, **given):
    keys = ClassKeys(name) if name[0].isupper() else FunctionKeys(name)
    return DrawnCalls(Outline(SOURCE), Target(keys), given).strategy()


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("passes", "passes(437)"),
        ("brackets", "(("),
        ("play", "play(Card(Suit.HEARTS), Node("),
        ("play", "way='up')"),
        ("play", ", Node(0))"),
        ("apply", "lambda x:"),
        ("Set", "my_set = Set()\nmy_set.add(False)"),
        ("Set", "True in my_set"),
        ("Point", "point.x"),
        ("Point", "point = point + True"),
        ("Box", "box <= Box()"),
        ("flatten", "[[["),
        ("trace", "True"),
        ("is_leap_day", "(400, 12)"),
        ("digits", "99999"),
        ("Set", "my_set = my_set.merged(Set())"),
        ("balanced", "([])"),
        ("balanced", "([)]"),
        ("reaches", "'a': ['b'], 'b': ["),
        ("Purse", "purse.pay(other)\nother.coins()"),
        ("Set", "given.add(True)\nmy_set = my_set.merged(given)"),
        ("total", "[Square("),
        ("anagrams", "', '"),
        ("Names", "names.add('a"),
    ],
)
def test_such_a_call_is_drawn(name, wanted):
    assert wanted in find(calls(name), lambda call: wanted in call, settings=QUICKLY)


def test_an_opening_assert_holds_for_what_is_drawn():
    row = eval(find(calls("ordered"), bool, settings=QUICKLY).removeprefix("ordered"))
    assert len(row) > 2
    assert row == sorted(row)


def test_an_attribute_is_left_alone_if_a_method_shows_the_state():
    with pytest.raises(NoSuchExample):
        find(calls("Box"), lambda call: "items" in call, settings=settings(QUICKLY, max_examples=20))


def test_a_class_that_shows_nothing_is_refused():
    with pytest.raises(InputError, match="Nothing public shows what the reference's Safe holds"):
        calls("Safe")


def test_the_module_can_give_the_arguments():
    assert find(calls("bare", bare=st.just(({2, 1},))), bool, settings=QUICKLY) == "bare({1, 2})"


@pytest.mark.parametrize(
    ("name", "cause"), [("bare", "x, which has no annotation"), ("odd", "no_such_module")]
)
def test_what_cannot_be_drawn_is_named(name, cause):
    with pytest.raises(InputError, match=f'{cause}.*arguments = {{"{name}"'):
        calls(name)
