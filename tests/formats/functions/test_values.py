"""Writing values in the driver, reading them back and comparing them. Nothing is run."""

from collections import Counter, deque, namedtuple
from datetime import date
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import count
from types import SimpleNamespace as Node

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.formats.functions.inside.notation import TooLargeError, Writer
from grader.formats.functions.values import Tolerance, Unreadable, value_of

Suit = Enum("Suit", "HEARTS CLUBS")
LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
INNER = LEAVES | st.tuples(LEAVES) | st.sets(LEAVES, max_size=2)
PLAIN = INNER | st.lists(INNER, max_size=2) | st.dictionaries(LEAVES, INNER, max_size=2)


def sent(value):
    return value_of(Writer().write(value))


@given(PLAIN)
def test_a_plain_value_comes_back_on_one_line(value):
    assert sent(value) == value
    assert not {"\n", "\t"} & set(Writer().write(value))


@pytest.mark.parametrize(
    ("right", "given", "is_same"),
    [
        (0.3, 0.1 + 0.2, True),
        (0.3, 0.3001, False),
        (2.0, 2, True),
        (10**18 + 1, 1e18, False),
        (1.0, 10**400, False),
        (10**5000, 10**5000 + 1, False),
        (float("nan"), float("nan"), True),
        (float("inf"), 1e308, False),
        (False, None, False),
        ("1", 1, False),
        ("(-0.0, 1-0.00i)", "(0.0, 1+0.00i)", True),
        ("-0.01", "0.01", False),
        ([1], (1,), False),
        ([1], iter([1]), False),
        (iter([1]), [1], False),
        (iter([0, 1]), range(2), True),
        ((1, 2), namedtuple("Pair", "a b")(1, 2), True),
        (Node(a=1, b=0.3), namedtuple("SimpleNamespace", "a b")(1, 0.1 + 0.2), True),
        (Node(a=1, b=2), namedtuple("SimpleNamespace", "a b")(2, 1), False),
        (namedtuple("Pair", "a b")(1, 2), Node(a=1, b=2), False),
        ({"a": 1, "b": [0.3]}, Counter(b=[0.1 + 0.2], a=1), True),
        ({"a": 1}, {"a": 1, "b": 2}, False),
        ({0.3, 1.0}, frozenset({1, 0.1 + 0.2}), True),
        ({1}, {1, 2}, False),
        (deque([1]), deque([2]), False),
        (Suit.HEARTS, Suit.CLUBS, False),
        (date(2000, 1, 1), date(2000, 1, 2), False),
        (Decimal("1.0"), Decimal("1.00"), True),
        (Decimal(1), Decimal("sNaN"), False),
        (Fraction(1, 2), Fraction(1, 3), False),
        (1j, 1j + 1e-12, True),
        (Node(x=1), Node(x=1, more=2), True),
        (Node(x=1, y=2), Node(x=1), False),
        (Node(x=Node(x=1)), Node(x=Node(x=2)), False),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_counts_as_the_same(right, given, is_same):
    assert Tolerance().same(sent(right), sent(given)) is is_same


def test_deep_nesting_is_refused():
    deep = []
    for _ in range(100):
        deep = [deep]
    with pytest.raises(TooLargeError):
        Writer().write(deep)


@pytest.mark.parametrize(
    "text", ["", "9**9**9", "(" * 999, "-" * 9999 + "1", "{[1]}", "Fraction('1e999999999', 1)"]
)
def test_text_that_the_driver_never_writes_is_not_worked_out(text):
    assert isinstance(value_of(text), Unreadable)


def test_of_an_endless_iterator_with_long_items_the_first_hundred_are_compared():
    writer = Writer()
    assert value_of(writer.write(3**n for n in count())) == [*(3**n for n in range(100)), ...]
    assert writer.oddity == "endless"
    with pytest.raises(TooLargeError):
        Writer().write(3**n for n in range(1000))
