import random
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.formats.comparisons import patterns
from grader.formats.comparisons.comparison import Comparison

LINES, EXACT = Comparison(), Comparison(compare="exact")
SPACES, ORDER = Comparison(("whitespace",)), Comparison(("line-order",))
ROUNDED = Comparison(tolerance=0.01)
CASELESS, RELATIVE = Comparison(("case",)), Comparison(relative_tolerance=0.01)
TOKENS, CONTAINS, REGEX = (Comparison(compare=way) for way in ("tokens", "contains", "regex"))
SPELT = Comparison(tolerance=0, compare="tokens")


@pytest.mark.parametrize(
    ("comparison", "expected", "actual"),
    [
        *(
            (LINES, "a\n\nb\n", right)
            for right in ("a\n\nb", "a \n\t\nb \n \n\n", "a \r\n\r\r\nb\r\n", "a \r\rb")
        ),
        (LINES, "1 2 \r\n\n", "1 2"),
        (ORDER, "a\nb\n", "b \r\na\n\n"),
        (ROUNDED, "0.30\n", "0.31 "),
        (CONTAINS, "a \nb\n", "So a\r\nb"),
        (SPACES, "a b\nc\n", "\n a \t b \r\n\r\nc"),
        (ORDER, "a\nb\na\n", "b\na\na"),
        (ROUNDED, "x = 0.30, 5\n", "x = 0.31, 5.0\n"),
        (ROUNDED, "0.00 100\n", "-0.001 1e2\n"),
        (ROUNDED, "5.0 inf\n", "5. Infinity\n"),
        (CASELESS, "Straße\n", "STRASSE\n"),
        (RELATIVE, "-1000 0\n", "-1010 0.0\n"),
        (Comparison((), 0.5, 0.01), "1000 0\n", "1010 0.5\n"),
        (Comparison(("line-order", "case"), None, 0.1), "a 10\nb 1\n", "B 1.1\nA 9\n"),
        (TOKENS, "1 2\n3\n", "1\r\n2\t3"),
        (Comparison(("line-order",), compare="tokens"), "1 2\n3\n", "3\n1  2"),
        (SPELT, "100 0.5 0 nan 75%", "+1E+00002 .50 -0. NaN 75.0%"),
        (CONTAINS, "Due: 25", "Coin: Due: 25.\n"),
        (Comparison(("case", "whitespace"), compare="contains"), "a  b", "So A\nB c"),
        (Comparison(tolerance=0.1, compare="contains"), "x = 1", "x = 3, x = 1.05, y"),
        (REGEX, r"^\D*3\D*$", "It has 3 lines.\n"),
        (Comparison(("case", "whitespace"), compare="regex"), "^a b$", " A   B \r\n\n"),
    ],
)
def test_forgiven(comparison, expected, actual):
    assert comparison.difference(expected, actual, "it") is None
    assert EXACT.difference(expected, actual, "it")


@pytest.mark.parametrize(
    ("comparison", "expected", "actual", "message"),
    [
        (EXACT, "a\n", "a", "The last line of it must end with a line break."),
        (EXACT, "a\n", "a\n\n", "There are too many lines in it: 2, not 1."),
        (EXACT, "\udcfe\n", "\udcff\n", "Line 1 of it is not as expected."),
        (SPACES, "a\n1 2\n", "\na\n12\n", "Line 3 of it is not as expected."),
        (SPACES, "a\nb\n", "a\n", "There are too few lines in it: 1, not 2."),
        (ORDER, "a\nb\na\n", "a\nb\nb\n", "has 1 missing line and 1 unexpected line."),
        (ROUNDED, "0.30\n", "0.3101\n", "Line 1"),
        (ROUNDED, "0.30\n", "nan\n", "Line 1"),
        (ROUNDED, "x1\n", "x1.0\n", "Line 1"),
        (ROUNDED, "1" * 40 + "\n", "1" * 39 + "2\n", "Line 1"),
        (ROUNDED, "1\n", "1e" + "9" * 30 + "\n", "Line 1"),
        (ROUNDED, "It is 5.\n", "It is 5\n", "Line 1"),
        *(
            (LINES, "a b\nc\n", wrong, "Line")
            for wrong in ("\na b\nc", " a b\nc", "a  b\nc", "a b\n\nc", "a b c")
        ),
        (LINES, "a\n", "a\xa0\n", "Line 1"),
        (LINES, "a\n", " \n", "too few lines in it: 0, not 1."),
        (LINES, "P5\0\n", "P5\0\r", "Line 1"),
        (CONTAINS, "is ", "island", "nowhere"),
        (Comparison(("case",), compare="exact"), "a\n", "A", "must end with a line break"),
        (RELATIVE, "1000\n", "1010.1\n", "Line 1"),
        (RELATIVE, "inf\n", "1e308\n", "Line 1"),
        (TOKENS, "a 1", "a\n1.0", "Word 1 on line 2 of it is not as expected."),
        (TOKENS, "a b", "A b", "Word 1"),
        (TOKENS, "a b", "a", "Words are missing"),
        (TOKENS, "a", "a b", "goes on past the answer"),
        (SPELT, "1000", "1_000", "Word 1"),
        *((CONTAINS, "75", wrong, "nowhere") for wrong in ("175", "750", "-75", "0.75", "75.5")),
        (Comparison(tolerance=0.1, compare="contains"), "x = 1", "x = 3, y = 1", "nowhere"),
        (REGEX, r"^\D*3\D*$", "4\n3\n", "Nothing in it matches"),
    ],
)
def test_not_forgiven(comparison, expected, actual, message):
    assert message in comparison.difference(expected, actual, "it").text


def test_a_difference_that_cannot_be_seen_is_spelt_out():
    failure = EXACT.difference("a\n", "a\r\n", "it")
    assert str(failure.detail) == 'expected: "a"\n   yours: "a\\r"'
    assert str(failure.hint) == "Only spaces or line breaks differ, and here they count."


@given(st.data(), st.integers(1, 3), st.integers(1, 6))
def test_rounded_lines_in_any_order_pass_just_when_some_order_does(data, width, count):
    rows = st.lists(st.tuples(*[st.integers(0, 4)] * width), min_size=count, max_size=count)
    expected, actual = data.draw(rows), data.draw(rows)
    possible = any(
        all(abs(a - b) <= 1 for pair in zip(expected, order, strict=True) for a, b in zip(*pair, strict=True))
        for order in permutations(actual)
    )
    texts = ["".join(f"{row}\n" for row in side) for side in (expected, actual)]
    assert (Comparison(("line-order",), 1).difference(*texts, "it") is None) == possible


def test_rounding_may_change_how_lines_sort():
    comparison = Comparison(("line-order",), 0.01)
    assert comparison.difference("1.00 5\n1.01 9\n", "1.01 5\n1.00 9\n", "it") is None


def test_one_wrong_line_among_thousands_that_are_nearly_equal():
    dice = random.Random(0)
    rows = [(dice.random(), dice.random()) for _ in range(2000)]
    moved = [(x + dice.uniform(-0.4, 0.4), y + dice.uniform(-0.4, 0.4)) for x, y in rows]
    right, near, wrong = (
        "".join(f"{x} {y}\n" for x, y in each) for each in (rows, moved, [(0.5, 9), *moved[1:]])
    )
    comparison = Comparison(("line-order",), 0.5)
    assert comparison.difference(right, near, "it") is None
    assert "1 missing line and 1 unexpected line" in comparison.difference(right, wrong, "it").text


@pytest.mark.parametrize(
    ("comparison", "expected", "actual", "shown"),
    [
        (EXACT, "ab", "a\u200bb", "a\\u200bb"),
        (EXACT, "caf\xe9", "cafe\u0301", "U+0065 latin small letter e + U+0301 combining acute accent"),
        (EXACT, "a", "\u0430", "cyrillic small letter a"),
        (EXACT, "a b", "a\xa0b", "no-break space"),
        (EXACT, "a\\tb", "a\tb", "U+0009"),
        (EXACT, "\xe9", "\udce9", "\\xe9   (a byte that is not UTF-8)"),
        (EXACT, "\x01" * 500 + "right", "\x01" * 500 + "wrong", "wrong"),
        (ROUNDED, "1.0 " * 500 + "7", "1.001 " * 500 + "888", "888"),
        (ROUNDED, "1.0," * 500 + "7", "1.001," * 500 + "888", "888"),
        (SPACES, "a " * 500 + "right", "a  " * 500 + "wrong", "wrong"),
        (CASELESS, "a" * 500 + "right", "A" * 500 + "wrong", "wrong"),
        (ORDER, "a" * 500 + "right\nb", "b\n" + "a" * 500 + "wrong", "wrong"),
        (TOKENS, "a" * 500 + "right", "a" * 500 + "wrong", "wrong"),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_the_difference_that_counts_is_in_sight(comparison, expected, actual, shown):
    detail = str(comparison.difference(expected, actual, "it").detail)
    assert shown in detail.splitlines()[1]
    assert len(detail) < 500


@pytest.mark.parametrize(
    ("expected", "actual", "is_named"),
    [
        ("πρώτος", "σύνθετος", False),
        ("πρώτος", "πρωτος", False),
        ("да", "yes", False),
        ("não", "nao", False),
        ("是", "否", False),
        ("5 ευρώ", "5 6", False),
        ("ναι", "ναι!", False),
        ("\u039d\u0391\u0399", "NAI", True),
        ("\u03ac", "\u1f71", True),
        ("5 \u03bcm", "5 \xb5m", True),
        ("-1", "\u22121", True),
        ("1", "\uff11", True),
    ],
)
def test_characters_are_named_only_if_they_may_look_alike(expected, actual, is_named):
    assert ("U+" in str(LINES.difference(expected, actual, "it").detail)) == is_named


def test_output_that_is_not_text_is_shown_as_bytes():
    failure = LINES.difference("\x01" * 40 + "\udcffa\n", "\x01" * 40 + "\udcfea\n", "it")
    assert failure.text == "From byte 41 on, it is not as expected."
    assert str(failure.detail) == "expected: ff 61 0a  .a.\n   yours: fe 61 0a  .a."


def test_a_search_that_does_not_end_goes_to_a_person(monkeypatch):
    monkeypatch.setattr(patterns, "_SEARCH_SECONDS", 0.3)
    assert REGEX.difference("(a+)+b", "a" * 99, "it").needs_review
