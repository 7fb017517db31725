"""Finding where two texts first differ, and making the difference visible."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from string import ascii_letters

# Controls other than the tab and the line break, and what Unicode gives no shape: joiners, fillers and such.
INVISIBLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180b-\u180f\u200b-\u200f\u2028-\u202e"
    r"\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff]"
)
COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")

# Latin letters, and the Greek and Cyrillic ones that pass for one of them or for each other.
_SHARED_SHAPES = frozenset(
    ascii_letters
    + "\u0391\u0392\u0393\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a0\u03a1\u03a4\u03a5\u03a6\u03a7"
    + "\u03b1\u03b9\u03ba\u03bd\u03bf\u03c1\u03c5\u03c7"
    + "\u0405\u0406\u0408\u0410\u0412\u0413\u0415\u041a\u041c\u041d\u041e\u041f\u0420\u0421\u0422\u0424\u0425"
    + "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0455\u0456\u0458"
)

_SHOWN_BEFORE, _SHOWN_WIDTH = 30, 80
_BLOCK = 4096  # comparing a block at once is far quicker than comparing its characters
UNDECODED = range(0xDC80, 0xDD00)  # bytes that are not UTF-8, as "surrogateescape" keeps them


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """How many characters they begin with in common."""
    start = 0
    while start < len(first) and first[start : start + _BLOCK] == second[start : start + _BLOCK]:
        start += _BLOCK
    rests = first[start : start + _BLOCK], second[start : start + _BLOCK]
    return min(start, len(first)) + sum(takewhile(bool, map(eq, *rests)))


def excerpt(line: str, place: int = 0) -> str:
    """The part of a line around `place`, with every invisible character spelt out."""
    start = max(0, place - _SHOWN_BEFORE)
    end = start + _SHOWN_WIDTH
    return "…" * (start > 0) + "".join(map(_visible, line[start:end])) + "…" * (end < len(line))


def may_look_alike(first: str, second: str) -> bool:
    """Whether a reader could take one text's first character for the other's. An accent may follow each."""
    signs = first[:1] + second[:1]
    if signs.isascii():
        return False
    if any(not sign.isprintable() or INVISIBLE.match(sign) or unicodedata.combining(sign) for sign in signs):
        return True
    if len(signs) < 2:
        return False
    if not signs.isalpha():  # such as two kinds of dash, or a letter and a symbol made from it
        return not any(sign.isalnum() or sign == " " for sign in signs) or _same_shape(first, second)
    # Letters of two alphabets can be drawn alike: the Latin A, the Greek and the Cyrillic.
    alphabets = {unicodedata.name(sign, "").partition(" ")[0] for sign in signs}
    return _same_shape(first, second) or (len(alphabets) > 1 and set(signs) <= _SHARED_SHAPES)


def _same_shape(first: str, second: str) -> bool:
    """True, for example, of an accented letter and the same letter with a combining accent."""
    shapes = (unicodedata.normalize("NFKC", each)[:1] for each in (first, second))
    return len(set(shapes)) == 1


def _visible(sign: str) -> str:
    if ord(sign) in UNDECODED:
        return f"\\x{ord(sign) & 0xFF:02x}"
    return sign if sign.isprintable() and not INVISIBLE.match(sign) else ascii(sign)[1:-1]
