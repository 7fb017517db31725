"""Comparing word by word, however the words are spread over lines."""

import re
from dataclasses import replace
from itertools import zip_longest

from grader.api import Failure, Words, reason
from grader.formats.comparisons.leniency import LINE_ORDER, WHITESPACE, Leniency
from grader.formats.comparisons.lines import by_exact_lines
from grader.reasons.snippets import side_by_side
from grader.text.differences import shared_length

_TOKEN = re.compile(r"\S+", re.ASCII)


def by_tokens(expected: str, actual: str, leniency: Leniency, subject: Words) -> Failure | None:
    if expected == actual:
        return None
    if LINE_ORDER in leniency.ignore:
        return by_exact_lines(
            expected, actual, replace(leniency, ignore=(*leniency.ignore, WHITESPACE)), subject
        )
    shared = shared_length(expected, actual)
    start = max(expected.rfind(gap, 0, shared) for gap in " \n") + 1
    for wanted, got in zip_longest(_TOKEN.finditer(expected, start), _TOKEN.finditer(actual, start)):
        if got is None:
            message = reason("compare.too-few-words", subject=subject)
        elif wanted is None:
            message = reason("compare.too-many-words", line=_line_of(got), subject=subject)
        elif not leniency.same(wanted[0], got[0]):
            message = reason("compare.wrong-word", word=_place_of(got), line=_line_of(got), subject=subject)
        else:
            continue
        return Failure(message, detail=side_by_side(wanted[0] if wanted else "", got[0] if got else ""))
    return None


def _place_of(token: re.Match[str]) -> int:
    line_start = token.string.rfind("\n", 0, token.start()) + 1
    return sum(1 for _ in _TOKEN.finditer(token.string, line_start, token.end()))


def _line_of(token: re.Match[str]) -> int:
    return token.string.count("\n", 0, token.start()) + 1
