"""Showing where two texts first differ, so that the difference can be seen."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile, zip_longest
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

_SIDES = ("expected", "yours")
_SHOWN_BEFORE, _SHOWN_WIDTH, _BYTES_SHOWN = 30, 80, 16
_NOT_PLAIN = re.compile(rb"[^ -~]")
_BLOCK = 4096  # comparing a block at once is far quicker than comparing its characters
_UNDECODED = range(0xDC80, 0xDD00)  # bytes that are not UTF-8, as "surrogateescape" keeps them


def first_difference(
    expected: Sequence[str], actual: Sequence[str], labels: tuple[str, str] = _SIDES
) -> tuple[int, str]:
    """The line's number, and both versions of it. The sequences must differ."""
    number, (wanted, got) = next(
        (number, pair) for number, pair in enumerate(zip_longest(expected, actual), 1) if pair[0] != pair[1]
    )
    return number, side_by_side(wanted, got, labels)


def side_by_side(
    wanted: str | None, got: str | None, labels: tuple[str, str] = _SIDES, starts: tuple[int, int] = (0, 0)
) -> str:
    """Two lines, one above the other, from a little before the first difference past `starts`."""
    lines = wanted or "", got or ""
    shared = shared_length(lines[0][starts[0] :], lines[1][starts[1] :])
    places = [start + shared for start in starts]
    texts = list(map(excerpt, lines, places))
    rests = [line[place : place + 2] for line, place in zip(lines, places, strict=True)]
    needs_quotes = lines[0].split() == lines[1].split() or " " in (text[-1:] for text in texts)
    shown = [
        "(no more lines)" if line is None else f'"{text}"' if needs_quotes or not text else text
        for line, text in zip((wanted, got), texts, strict=True)
    ]
    if all(lines) and (texts[0] == texts[1] or _may_look_alike(*rests)):
        shown = [
            f"{text}   ({_described(line[place:])})"
            for text, line, place in zip(shown, lines, places, strict=True)
        ]
    width = max(map(len, labels))
    return "\n".join(f"{label:>{width}}: {text}" for label, text in zip(labels, shown, strict=True))


def bytes_side_by_side(wanted: bytes, got: bytes, start: int) -> str:
    """A few of each, in hexadecimal and as the letters among them."""
    rows = (data[start : start + _BYTES_SHOWN] for data in (wanted, got))
    shown = (
        f"{row.hex(' ')}  {_NOT_PLAIN.sub(b'.', row).decode()}" if row else "(it ends here)" for row in rows
    )
    return "\n".join(f"{label:>{len(_SIDES[0])}}: {text}" for label, text in zip(_SIDES, shown, strict=True))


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


def _may_look_alike(first: str, second: str) -> bool:
    """Of the two characters at which the texts part, each given with the one after it."""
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
    """As an accented letter has when it is stored whole and when it is stored in two parts."""
    shapes = (unicodedata.normalize("NFKC", each)[:1] for each in (first, second))
    return len(set(shapes)) == 1


def _visible(sign: str) -> str:
    if ord(sign) in _UNDECODED:
        return f"\\x{ord(sign) & 0xFF:02x}"
    return sign if sign.isprintable() and not INVISIBLE.match(sign) else ascii(sign)[1:-1]


def _described(rest: str) -> str:
    """The first character's name, and that of an accent that is stored apart from it."""
    if not rest:
        return "it ends here"
    if ord(rest[0]) in _UNDECODED:
        return "a byte that is not UTF-8"
    signs = rest[:2] if rest[1:] and unicodedata.combining(rest[1]) else rest[:1]
    return " + ".join(f"U+{ord(sign):04X} {unicodedata.name(sign, '').lower()}".strip() for sign in signs)
