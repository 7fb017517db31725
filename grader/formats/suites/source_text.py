"""Changing a source file so that every line keeps its number, which messages quote."""

import re
from collections.abc import Iterable

Span = tuple[int, int]

_NOT_A_LINE_END = re.compile(r"[^\r\n]")


def spaces_for(text: str) -> str:
    return _NOT_A_LINE_END.sub(" ", text)


def cut(text: str, spans: Iterable[Span]) -> str:
    """Without these stretches, apart from their line ends."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        pieces += [text[done:start], _NOT_A_LINE_END.sub("", text[max(start, done) : end])]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def with_insertions(text: str, insertions: Iterable[tuple[int, str]]) -> str:
    """Each is a position, and text with no line end to put there."""
    pieces, done = [], 0
    for position, addition in sorted(insertions):
        pieces += [text[done:position], addition]
        done = position
    return "".join([*pieces, text[done:]])
