"""Reading TOML by a schema. A person's mistake names the file, the key and the cause.

A schema is a dataclass. Its fields are the keys that a table may have, and msgspec holds each value to the
field's type. We go through the tables ourselves, because msgspec's messages can leave out the key.
"""

import re
import sys
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import MISSING, fields, is_dataclass
from difflib import get_close_matches
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta

from grader.errors import InputError
from grader.text.encodings import decode

FORMAT = 1
LARGEST_FILE = 2**20
LARGEST_NUMBER = sys.float_info.max  # TOML can write inf

T = TypeVar("T")

# A type's description finishes the sentence "must be ...".
Name = Annotated[str, Meta(min_length=1, description="some text in quotes")]
Word = Annotated[str, Meta(pattern=r"^[^\x00]*$")]
Words = Annotated[tuple[Word, ...], Meta(description="a list of text in quotes")]
_PLAIN_TYPES = {
    str: Annotated[str, Meta(description="text in quotes")],
    bool: Annotated[bool, Meta(description="true or false")],
    int: Annotated[int, Meta(ge=0, description="a whole number, at least 0")],
    float: Annotated[float, Meta(ge=0, le=LARGEST_NUMBER, description="a number, at least 0")],
    dict: Annotated[dict[str, Any], Meta(description="a table")],
}


def mistake(key: str, cause: str) -> InputError:
    return InputError(f"{key}: {cause}.")


def checked_command(key: str, words: tuple[str, ...]) -> tuple[str, ...]:
    if words and len(words[0].split()) != 1:
        raise mistake(key, f'give each word by itself, as in ["make", "all"], not {words[0]!r}')
    return words


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put `place` before the message of a mistake, to say which file or table it is in."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}{error}") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return parse_toml(file.read(LARGEST_FILE + 1), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def parse_toml(data: bytes, source: str) -> dict[str, Any]:
    """The file's keys, other than `format`."""
    if len(data) > LARGEST_FILE:
        raise InputError(f"{source} is larger than the limit of 1 MB.")
    text = decode(data, source, instead_of_guess="utf-8").content  # a wrong guess would change a value
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{source} is not valid TOML: {error}.{_advice(str(error), text)}") from None
    with within(f"{source}: "):
        if _convert("format", table.pop("format", FORMAT), int) != FORMAT:
            raise mistake("format", f"this grader reads format {FORMAT}")
    return table


def _advice(complaint: str, text: str) -> str:
    if "'\\'" in complaint or "hex" in complaint:
        return " Write a Windows path in single quotes."
    if place := re.search(r"line (\d+), column (\d+)", complaint):
        line, column = map(int, place.groups())
        character = text.split("\n")[line - 1][column - 1 : column]
        if not character.isascii():  # such as a curly quote or a no-break space, pasted from a document
            return f" It has a {unicodedata.name(character, 'special character').lower()} there."
    return ""


def convert_table(table: Mapping[str, Any], schema: type[T]) -> T:
    """A key that Python keeps for itself, such as `class`, is the field with an underscore after it."""
    hints = get_type_hints(schema, include_extras=True)
    values = convert_values(table, {name.removesuffix("_"): kind for name, kind in hints.items()})
    values = {key if key in hints else f"{key}_": value for key, value in values.items()}
    for field in fields(schema):  # type: ignore[arg-type]
        if field.name not in values and field.default is MISSING and field.default_factory is MISSING:
            raise mistake(field.name, "is missing")
    return schema(**values)


def convert_values(table: Mapping[str, Any], types: Mapping[str, Any]) -> dict[str, Any]:
    for key in table:
        if key not in types:
            near = get_close_matches(key.lower(), types, 1)
            advice = f"did you mean {near[0]}" if near else f"the keys here are {', '.join(sorted(types))}"
            raise mistake(key, f"unknown key; {advice}")
    return {key: _convert(key, value, types[key]) for key, value in table.items()}


def _convert(key: str, value: Any, kind: Any) -> Any:
    parts = get_args(kind)
    if NoneType in parts:  # TOML has no None
        return _convert(key, value, parts[0])
    if isinstance(kind, type) and is_dataclass(kind):
        table = _convert(key, value, dict)
        with within(f"{key}: "):
            return convert_table(table, kind)
    if get_origin(kind) is Mapping:
        entries = _convert(key, value, dict).items()
        return {name: _convert(f"{key}.{name}", entry, parts[1]) for name, entry in entries}
    if get_origin(kind) is tuple and is_dataclass(parts[0]):
        return tuple(_convert_tables(key, value, parts[0]))
    return _convert_plain(key, value, _PLAIN_TYPES.get(kind, kind))


def _convert_tables(key: str, tables: Any, schema: Any) -> Iterator[Any]:
    if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise mistake(key, f"write each one under its own [[{key}]] line")
    for number, table in enumerate(tables, 1):
        with within(f"{key} {number}: "):
            yield convert_table(table, schema)


def _convert_plain(key: str, value: Any, kind: Any) -> Any:
    written = value
    if isinstance(value, list):  # in a list, a whole number stands for its digits
        value = [str(item) if type(item) is int else item for item in value]
    try:
        converted = msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise mistake(key, f"must be {_description(kind)}, not {written!r}") from None
    return value if isinstance(value, int) else converted  # 8 stays 8 where 8.5 is allowed


def _description(kind: Any) -> str:
    parts = get_args(kind)
    return f"one of {', '.join(map(repr, parts))}" if get_origin(kind) is Literal else parts[-1].description
