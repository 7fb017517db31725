"""A word, a sign or a space of the output, or a stray line of it, in any language.

The new text comes from an answer that the student may see. It is never a number, and never more than a word
or two, so no edit can write the answer into the program.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import islice

from grader.reasons import Reason, reason
from grader.search.edits.python_names import spellings
from grader.search.edits.source import CALLED_FOR, LIKELY, Clues, Edit, SourceText

_NUMBER = r"-?\d+(?:\.\d+)?"
_PRINTED = re.compile(rf"{_NUMBER}|[^\W\d]+|.", re.DOTALL)
_WORD = re.compile(r"[^\W\d]{2,}")
_FIELD = r"%[-+0 ]?\d*(?:\.\d+)?l{0,2}[a-z]|\{[^{}]*\}"
_WRITTEN = re.compile(rf"(?P<field>{_FIELD})|\\.|{_NUMBER}|[^\W\d]+|.")
_DECIMALS = re.compile(r"(?:\.\d+)?(?=l?f\}?$)")
_ESCAPES = str.maketrans({"\n": r"\n", "\t": r"\t", "\\": r"\\", '"': r"\"", "'": r"\'"})
_MOST_TOKENS, _MOST_DIFFERENCES, _LONGEST_NEW = 200, 4, 16

Span = tuple[int, int]


@dataclass(frozen=True)
class _Difference:
    """In tokens, as a string would spell them."""

    before: str
    old: tuple[str, ...]
    new: str
    after: str

    @property
    def is_slight(self) -> bool:
        """Whether it only removes, or is a matter of spacing, signs, capitals or spelling."""
        old, new = (re.sub(r"\\.|\W", "", each) for each in ("".join(self.old), self.new))
        return not new or old == new or bool(spellings(old, [new]))


def text_edits(source: SourceText, strings: Iterable[Span], clues: Clues) -> Iterator[Edit]:
    """`strings` are the spans within the quotes."""
    if clues.is_hidden:
        return
    differences = list(islice(_differences(clues), _MOST_DIFFERENCES))
    told = set(_WORD.findall(clues.error) if clues.expected is None else ())  # as by a test's assertion
    for start, end in strings:
        tokens = list(_WRITTEN.finditer(source.text, start, end))
        for difference in differences:
            yield from _applied(source, difference, tokens, end)
            yield from _decimals(source, difference, tokens)
        for word in (each for each in tokens if each[0] in told):
            for other in spellings(word[0], told):
                yield _edit(source, word.span(), other).called_for()


def as_stray(edit: Edit, what: Reason, strings: Iterable[str], clues: Clues) -> Edit:
    """`edit` stops some printing, and `strings` are the texts in what it removes."""
    edit = replace(edit, what=what, is_guess=False)
    if not clues.prints_more:
        return edit
    words = [word for each in strings for word in _WORD.findall(re.sub(rf"{_FIELD}|\\.", " ", each))]
    if any(clues.printed.count(word) > (clues.expected or "").count(word) for word in words):
        return replace(edit, odds=2 * CALLED_FOR)
    return edit if words else edit.called_for()


def _differences(clues: Clues) -> Iterator[_Difference]:
    if clues.expected is None:
        return
    printed, expected = (
        [each[0].translate(_ESCAPES) for each in islice(_PRINTED.finditer(text), _MOST_TOKENS)]
        for text in (clues.printed, clues.expected)
    )
    padded = ["", *printed, ""]
    for kind, start, end, *right in SequenceMatcher(None, printed, expected, autojunk=False).get_opcodes():
        if kind != "equal":
            new = "".join(expected[slice(*right)])
            yield _Difference(padded[start], tuple(printed[start:end]), new, padded[end + 1])


def _applied(
    source: SourceText, change: _Difference, tokens: list[re.Match[str]], end: int
) -> Iterator[Edit]:
    empties_it = not change.new and len(change.old) == len(tokens)  # better to remove the statement
    if empties_it or len(change.new) > _LONGEST_NEW or re.search(r"\d", change.new):
        return

    def may_print(place: int, text: str) -> bool:
        return not 0 <= place < len(tokens) or bool(tokens[place]["field"]) or tokens[place][0] == text

    starts, length = [*(each.start() for each in tokens), end], len(change.old)
    for place in range(len(starts) - length):
        is_there = tuple(each[0] for each in tokens[place : place + length]) == change.old
        if is_there and may_print(place - 1, change.before) and may_print(place + length, change.after):
            edit = _edit(source, (starts[place], starts[place + length]), change.new)
            yield edit.called_for() if change.is_slight else edit


def _decimals(source: SourceText, change: _Difference, tokens: list[re.Match[str]]) -> Iterator[Edit]:
    old, new = (text.partition(".")[2] for text in ("".join(change.old), change.new))
    if re.fullmatch(r"-?\d+\.\d+", change.new) and len(old) != len(new):
        for field in (each for each in tokens if each["field"]):
            if found := _DECIMALS.search(source.text, *field.span()):
                yield source.swap(*found.span(), f".{len(new)}").called_for()


def _edit(source: SourceText, span: Span, new: str) -> Edit:
    return Edit(*span, new, reason("slip.output-text", old=source.text[slice(*span)][:40], new=new), LIKELY)
