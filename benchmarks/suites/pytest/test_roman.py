import pytest
from roman import to_roman


def test_one():
    assert to_roman(1) == "I"


def test_four():
    assert to_roman(4) == "IV"


def test_nine():
    assert to_roman(9) == "IX"


def test_forty():
    assert to_roman(40) == "XL"


def test_many():
    assert to_roman(1987) == "MCMLXXXVII"


def test_zero():
    with pytest.raises(ValueError, match="numeral"):
        to_roman(0)
