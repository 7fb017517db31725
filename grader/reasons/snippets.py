"""Reasons that show a snippet of some data: where two texts differ, or how binary data begins."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

from grader.reasons import Reason, Words, reason
from grader.text.binary import ROW, as_bytes
from grader.text.differences import UNDECODED, excerpt, may_look_alike, shared_length

_EXPECTED_AND_YOURS = "compare.expected-and-yours"
_NOT_PLAIN = re.compile(rb"[^ -~]")


def first_difference(
    expected: Sequence[str], actual: Sequence[str], code: str = _EXPECTED_AND_YOURS
) -> tuple[int, Reason]:
    """The number of the first line that differs, and both versions of it. There must be one."""
    number, (wanted, got) = next(
        (number, pair) for number, pair in enumerate(zip_longest(expected, actual), 1) if pair[0] != pair[1]
    )
    return number, side_by_side(wanted, got, code)


def side_by_side(
    wanted: str | None, got: str | None, code: str = _EXPECTED_AND_YOURS, starts: tuple[int, int] = (0, 0)
) -> Reason:
    """Two lines, one above the other, from a little before the first difference past `starts`.

    The sentence of `code` labels them, as {first} and {second}. None stands for a line that is not there.
    """
    lines = wanted or "", got or ""
    shared = shared_length(lines[0][starts[0] :], lines[1][starts[1] :])
    places = [start + shared for start in starts]
    texts = list(map(excerpt, lines, places))
    rests = [line[place : place + 2] for line, place in zip(lines, places, strict=True)]
    needs_quotes = lines[0].split() == lines[1].split() or " " in (text[-1:] for text in texts)
    shown: list[Words] = [
        reason("compare.no-more-lines") if line is None else f'"{text}"' if needs_quotes or not text else text
        for line, text in zip((wanted, got), texts, strict=True)
    ]
    if all(lines) and (texts[0] == texts[1] or may_look_alike(*rests)):
        shown = [
            reason("compare.with-character", line=text, character=_character_name(rest))
            for text, rest in zip(shown, rests, strict=True)
        ]
    return Reason(code, {"first": shown[0], "second": shown[1]})


def bytes_side_by_side(wanted: bytes, got: bytes, start: int) -> Reason:
    """A row of each from `start` on, in hexadecimal and as letters."""

    def shown(data: bytes) -> Words:
        if row := data[start : start + ROW]:
            return f"{row.hex(' ')}  {_NOT_PLAIN.sub(b'.', row).decode()}"
        return reason("compare.no-more-bytes")

    return reason("compare.expected-and-yours", first=shown(wanted), second=shown(got))


def binary_data(content: bytes | str) -> Reason:
    data = as_bytes(content)
    return reason(
        "compare.binary-data", count=len(data), start=data[:ROW].hex(" ") + " …" * (len(data) > ROW)
    )


def _character_name(rest: str) -> Words:
    """The name of the first character, and of a combining accent that follows it."""
    if not rest:
        return reason("compare.no-character")
    if ord(rest[0]) in UNDECODED:
        return reason("compare.not-utf-8")
    signs = rest[:2] if rest[1:] and unicodedata.combining(rest[1]) else rest[:1]
    return " + ".join(f"U+{ord(sign):04X} {unicodedata.name(sign, '').lower()}".strip() for sign in signs)
