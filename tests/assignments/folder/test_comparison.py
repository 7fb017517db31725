from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignments.folder.comparison import Comparison

EXACT, SPACES, ORDER = Comparison(), Comparison(("whitespace",)), Comparison(("line-order",))
ROUNDED = Comparison(tolerance=0.01)


@pytest.mark.parametrize(
    ("comparison", "expected", "actual"),
    [
        (SPACES, b"a b\nc\n", b"\n a \t b \r\n\r\nc"),
        (ORDER, b"a\nb\na\n", b"b\na\na"),
        (ROUNDED, b"x = 0.30, 5\n", b"x = 0.31, 5.0\n"),
        (ROUNDED, b"0.00 100\n", b"-0.001 1e2\n"),
    ],
)
def test_forgiven(comparison, expected, actual):
    assert comparison.difference(expected, actual, "it") is None
    assert EXACT.difference(expected, actual, "it")


@pytest.mark.parametrize(
    ("comparison", "expected", "actual", "message"),
    [
        (EXACT, b"a\n", b"a", "The last line of it must end with a line break."),
        (EXACT, b"a\n", b"a\n\n", "There are too many lines in it: 2, not 1."),
        (EXACT, b"\xfe\n", b"\xff\n", "Line 1 of it is not as expected."),
        (SPACES, b"a\n1 2\n", b"\na\n12\n", "Line 3 of it is not as expected."),
        (SPACES, b"a\nb\n", b"a\n", "There are too few lines in it: 1, not 2."),
        (ORDER, b"a\nb\na\n", b"a\nb\nb\n", "has 1 missing line and 1 unexpected line."),
        (ROUNDED, b"0.30\n", b"0.3101\n", "Line 1"),
        (ROUNDED, b"0.30\n", b"nan\n", "Line 1"),
        (ROUNDED, b"x1\n", b"x1.0\n", "Line 1"),
        (ROUNDED, b"1" * 40 + b"\n", b"1" * 39 + b"2\n", "Line 1"),
        (ROUNDED, b"1\n", b"1e" + b"9" * 30 + b"\n", "Line 1"),
    ],
)
def test_not_forgiven(comparison, expected, actual, message):
    assert message in comparison.difference(expected, actual, "it").text


def test_a_difference_that_cannot_be_seen_is_spelt_out():
    failure = EXACT.difference(b"a\n", b"a\r\n", "it")
    assert failure.detail == 'expected: "a"\n   yours: "a\\r"'
    assert failure.hint == "Only spaces or line breaks differ, and here they count."


@given(st.data(), st.integers(1, 2), st.integers(1, 4))
def test_rounded_lines_in_any_order_pass_just_when_some_order_does(data, width, count):
    rows = st.lists(st.tuples(*[st.integers(0, 3)] * width), min_size=count, max_size=count)
    expected, actual = data.draw(rows), data.draw(rows)
    possible = any(
        all(abs(a - b) <= 1 for pair in zip(expected, order, strict=True) for a, b in zip(*pair, strict=True))
        for order in permutations(actual)
    )
    texts = ["".join(f"{row}\n" for row in side).encode() for side in (expected, actual)]
    assert (Comparison(("line-order",), 1).difference(*texts, "it") is None) == possible


def test_rounding_may_change_how_lines_sort():
    comparison = Comparison(("line-order",), 0.01)
    assert comparison.difference(b"1.00 5\n1.01 9\n", b"1.01 5\n1.00 9\n", "it") is None
