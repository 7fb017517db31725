"""Why something happened, as a code and its values, and the one place where that becomes a sentence.

The sentences are in `en/`. A code such as "output.missing" is the table `[missing]` of `en/output.toml`:

    text = "{count:,} files were not written: {names:and}."
    one = "{names} was not written."  # optional: in place of `text` when `count` is 1
    hint = "What to try."  # optional

A value is text, a number, another reason, or a tuple of those. A tuple is joined by commas, or as its format
says: `{names:and}`, `{names:or}`, `{sentences:words}` or `{rows:lines}`. `{who:capital}` starts a sentence.
"""

import hashlib
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any, Literal, Self, Union

from grader.text import listed

Audience = Literal["student", "staff"]

Atom = Union[str, int, float, "Reason", None]
Value = Atom | tuple[Atom, ...]


@dataclass(frozen=True)
class Reason:
    code: str
    values: Mapping[str, Value] = field(default_factory=dict)
    staff_values: Mapping[str, Value] = field(default_factory=dict)  # left out of what a student reads

    def for_staff(self, **values: Value) -> Self:
        """With further values, which only staff may see."""
        return replace(self, staff_values={**self.staff_values, **values})

    def __hash__(self) -> int:
        return hash(key_of(self))

    def __str__(self) -> str:
        return sentence(self)


# An instructor's own words, and what a program printed, are text already.
Words = Reason | str

Sentences = Mapping[str, str]
Catalogue = Callable[[str], Sentences]


def reason(code: str, /, **values: Value) -> Reason:
    return Reason(code, values)


def joined(*parts: Words) -> Reason:
    """Several sentences as one paragraph. Empty parts are left out."""
    return reason("common.sentences", parts=tuple(filter(None, parts)))


def stacked(*parts: Words) -> Reason:
    """One below the other, with an empty line between them."""
    return reason("common.paragraphs", parts=tuple(filter(None, parts)))


def key_of(words: Words) -> str:
    """What a stored decision calls it. It does not change when the sentence is reworded or translated."""
    if isinstance(words, str):
        words = Reason("text", {"text": words})

    def plain(value: Value) -> object:
        if isinstance(value, tuple):
            return list(map(plain, value))
        return key_of(value) if isinstance(value, Reason) else value

    values = sorted((name, plain(value)) for name, value in {**words.values, **words.staff_values}.items())
    return f"{words.code}#{hashlib.sha256(ascii(values).encode()).hexdigest()[:12]}"


@cache
def english(code: str) -> Sentences:
    area, _, name = code.partition(".")
    return _area(area)[name]


def has_code(code: str) -> bool:
    area, _, name = code.partition(".")
    return name in _area(area)


@cache
def _area(name: str) -> Mapping[str, Sentences]:
    return tomllib.loads((files(__name__) / "en" / f"{name}.toml").read_text("utf-8"))


def sentence(words: Words, audience: Audience = "student", catalogue: Catalogue = english) -> str:
    if isinstance(words, str):
        return words
    entry = catalogue(words.code)
    is_singular = "one" in entry and words.values.get("count") == 1
    return _Filler(words, audience, catalogue).format(entry["one" if is_singular else "text"]).rstrip(" ")


def hint(words: Words, audience: Audience = "student") -> str:
    """A reason with no hint of its own has that of the first reason within it that has one."""
    if isinstance(words, str):
        return ""
    if template := english(words.code).get("hint"):
        return _Filler(words, audience, english).format(template)
    return next(filter(None, (hint(each, audience) for each in _within(words))), "")


def _within(words: Reason) -> Iterator[Reason]:
    for value in words.values.values():
        yield from (
            each for each in (value if isinstance(value, tuple) else [value]) if isinstance(each, Reason)
        )


_JOINERS: dict[str, Callable[[list[str]], str]] = {
    "": ", ".join,
    "and": listed,
    "or": " or ".join,
    "words": " ".join,
    "lines": "\n".join,
    "paragraphs": "\n\n".join,
}


class _Filler(Formatter):
    """A student's sentence is never given the values that are for staff, so it cannot show them."""

    def __init__(self, words: Reason, audience: Audience, catalogue: Catalogue) -> None:
        withheld = words.staff_values if audience == "staff" else dict.fromkeys(words.staff_values)
        self._values, self._audience, self._catalogue = {**words.values, **withheld}, audience, catalogue

    def get_value(self, key: int | str, args: Any, kwargs: Any) -> Value:
        return self._values[str(key)]

    def format_field(self, value: Value, format_spec: str) -> str:
        if isinstance(value, tuple):
            return _JOINERS[format_spec]([self.format_field(each, "") for each in value])
        if value is None:
            return ""
        if isinstance(value, Reason):
            value = sentence(value, self._audience, self._catalogue)
        if format_spec == "capital":
            return str(value)[:1].upper() + str(value)[1:]
        return format(value, format_spec)
