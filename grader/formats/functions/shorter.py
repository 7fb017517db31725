"""Simpler sequences of calls, to try when one shows a fault.

Hypothesis shrinks a single call. For a sequence it takes hundreds of runs, where these can share a few.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

_FEW_LINES = 14
_LITERAL = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|(?<![\w.)\]])-?\d+(?:\.\d+)?(?![\w.])""")
_SIMPLEST = (("0", "1", "2", "3", "4"), ("0.0", "1.0", "2.0"), ("''", "'a'", "'b'", "'c'"))


def fewer_lines(count: int) -> Iterator[Sequence[int]]:
    """The places of the lines to keep: each beginning, and then all but a stretch or any two."""
    yield from map(range, range(1, count))
    inner = range(count - 1)
    stretches = (
        inner[start : start + (count >> halvings)]
        for halvings in range(1, count.bit_length())
        for start in inner[:: count >> halvings]
    )
    for dropped in (*stretches, *(combinations(inner, 2) if count <= _FEW_LINES else ())):
        yield [place for place in range(count) if place not in dropped]


def plainer_values(code: str) -> Iterator[str]:
    """With all its numbers renumbered in order, or with one value simpler, everywhere or in one place."""
    found = list(_LITERAL.finditer(code))
    whole = sorted({each[0] for each in found if each[0].lstrip("-").isdigit()}, key=int)
    renumbered = {value: str(place) for place, value in enumerate(whole)}
    if any(old != new for old, new in renumbered.items()) and len(whole) <= len(_SIMPLEST[0]):
        yield _replaced(code, renumbered)
    for value in dict.fromkeys(each[0] for each in found):
        yield from (_replaced(code, {value: simpler}) for simpler in _simpler_than(value))
    for each in found:
        yield from (code[: each.start()] + simpler + code[each.end() :] for simpler in _simpler_than(each[0]))


def _replaced(code: str, new: dict[str, str]) -> str:
    return _LITERAL.sub(lambda each: new.get(each[0], each[0]), code)


def _simpler_than(value: str) -> Sequence[str]:
    simplest = _SIMPLEST[2 if value[0] in "'\"" else "." in value]
    return simplest[: simplest.index(value)] if value in simplest else simplest
