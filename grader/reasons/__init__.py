"""Why something happened, as a code and its values, and the one place where that becomes a sentence.

The sentences are in `en/`. A code such as "output.missing" is the table `[missing]` of `en/output.toml`:

    text = "{count:,} files were not written: {names:and}."
    one = "{names} was not written."  # optional: in place of `text` when `count` is 1
    hint = "What to try."  # optional

A value is text, a number, another reason, or a tuple of those. A tuple is joined by commas, or as its format
says: `{names:and}`, `{names:or}`, `{sentences:words}` or `{rows:lines}`. `{who:capital}` starts a sentence.

A student's sentences are English too, except within `with catalogue.in_use()`. See `translation.py`.
"""

import hashlib
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Literal, Self, Union

from msgspec import Struct, field, structs

from grader.text import MOST_LISTED

Audience = Literal["student", "staff"]

Atom = Union[str, int, float, "Reason", None]
Value = Atom | tuple[Atom, ...]


class Reason(Struct, frozen=True, omit_defaults=True, gc=False):
    code: str
    values: Mapping[str, Value] = field(default_factory=dict)
    staff_values: Mapping[str, Value] = field(default_factory=dict)  # left out of what a student reads

    def for_staff(self, **values: Value) -> Self:
        """With further values, which only staff may see."""
        return structs.replace(self, staff_values={**self.staff_values, **values})

    def __hash__(self) -> int:
        return hash(key_of(self))

    def __str__(self) -> str:
        return sentence(self, catalogue=ENGLISH)


# An instructor's own words, and what a program printed, are text already.
Words = Reason | str

Sentences = Mapping[str, str]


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


class Catalogue:
    """The sentences in one language. This one is English."""

    language = "en"

    def text(self, code: str, count: Value = None) -> str:
        entry = _entry(code)
        return entry["one" if "one" in entry and count == 1 else "text"]

    def hint(self, code: str, count: Value = None) -> str:
        return _entry(code).get("hint", "")

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)


ENGLISH = Catalogue()
_in_use = ContextVar("catalogue", default=ENGLISH)


def language() -> str:
    return _in_use.get().language


def has_code(code: str) -> bool:
    area, _, name = code.partition(".")
    return name in _area(area)


@cache
def all_sentences() -> Mapping[str, Sentences]:
    areas = sorted(path.name.removesuffix(".toml") for path in (files(__name__) / "en").iterdir())
    return {f"{area}.{name}": entry for area in areas for name, entry in _area(area).items()}


@cache
def _entry(code: str) -> Sentences:
    area, _, name = code.partition(".")
    return _area(area)[name]


@cache
def _area(name: str) -> Mapping[str, Sentences]:
    return tomllib.loads((files(__name__) / "en" / f"{name}.toml").read_text("utf-8"))


def sentence(words: Words, audience: Audience = "student", catalogue: Catalogue | None = None) -> str:
    if isinstance(words, str):
        return words
    catalogue = catalogue or (ENGLISH if audience == "staff" else _in_use.get())
    template = catalogue.text(words.code, words.values.get("count"))
    has_values = "{" in template or "}" in template  # most titles have none, and a class has thousands
    return (_filled(template, words, audience, catalogue) if has_values else template).rstrip(" ")


def say(code: str, /, **values: Value) -> str:
    """For a report's own words, which are never stored."""
    return sentence(Reason(code, values))


def hint(words: Words) -> str:
    """A reason with no hint of its own has that of the first reason within it that has one."""
    if isinstance(words, str):
        return ""
    if template := _in_use.get().hint(words.code, words.values.get("count")):
        return _filled(template, words, "student", _in_use.get())
    return next(filter(None, map(hint, _within(words))), "")


def with_local_marks(number: str, catalogue: Catalogue | None = None) -> str:
    """1,234.5 is 1.234,5 in many languages."""
    catalogue = catalogue or _in_use.get()
    marks = {",": catalogue.text("common.thousands-mark"), ".": catalogue.text("common.decimal-mark")}
    return number.translate(str.maketrans(marks))


def _within(words: Reason) -> Iterator[Reason]:
    for value in words.values.values():
        yield from (
            each for each in (value if isinstance(value, tuple) else [value]) if isinstance(each, Reason)
        )


def _with_and(items: list[str]) -> Words:
    named: list[Words] = [*items[:MOST_LISTED]]
    if len(items) > MOST_LISTED:
        named.append(reason("common.more", count=len(items) - MOST_LISTED))
    *others, last = named or [""]
    return reason("common.and", others=tuple(others), last=last) if others else last


def _with_or(items: list[str]) -> Words:
    if len(items) < 2:
        return "".join(items)
    return reason("common.or", others=_with_or(items[:-1]), last=items[-1])


JOINERS: Mapping[str, Callable[[list[str]], Words]] = {
    "": ", ".join,
    "and": _with_and,
    "or": _with_or,
    "words": " ".join,
    "lines": "\n".join,
    "paragraphs": "\n\n".join,
}


def _filled(template: str, words: Reason, audience: Audience, catalogue: Catalogue) -> str:
    """A student's sentence is never given the values that are for staff, so it cannot show them."""
    withheld = words.staff_values if audience == "staff" else dict.fromkeys(words.staff_values)
    values, parts = {**words.values, **withheld}, []
    for text, name, style, conversion in _parsed(template):
        parts.append(text)
        if name is not None:
            value = repr(values[name]) if conversion == "r" else values[name]
            parts.append(_written(value, style or "", audience, catalogue))
    return "".join(parts)


@cache
def _parsed(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(template))


def _written(value: Value, style: str, audience: Audience, catalogue: Catalogue) -> str:
    if style == "capital":
        text = _written(value, "", audience, catalogue)
        return text[:1].upper() + text[1:]
    if isinstance(value, tuple):
        parts = [_written(each, "", audience, catalogue) for each in value]
        return sentence(JOINERS[style](parts), audience, catalogue)
    if value is None:
        return ""
    text = format(sentence(value, audience, catalogue) if isinstance(value, Reason) else value, style)
    is_quantity = isinstance(value, float) or "," in style
    return with_local_marks(text, catalogue) if is_quantity else text
