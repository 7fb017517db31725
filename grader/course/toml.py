"""Reading and writing TOML. A person's mistake names the file, the key and the cause."""

import codecs
import json
import math
import re
import tomllib
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import is_dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from grader.errors import InputError

FORMAT = 1
LARGEST_FILE = 2**20

T = TypeVar("T")
_KIND_NAMES = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    list: "a list",
    dict: "a table",
}


class Table:
    """Each getter gives `None` for a key that is absent."""

    def __init__(self, values: Mapping[str, Any], source: str, path: str = "") -> None:
        self.values, self._source, self._path = values, source, path

    def error(self, key: str, cause: str) -> InputError:
        return InputError(f"{self._source}: {self._path}{key}: {cause}.")

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                near = get_close_matches(key.lower(), keys, 1)
                advice = f"did you mean {near[0]}" if near else f"the keys here are {', '.join(sorted(keys))}"
                raise self.error(key, f"unknown key; {advice}")

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.values.get(key)
        if value is not None and type(value) is not kind:
            raise self.error(key, f"must be {_KIND_NAMES[kind]}, not {value!r}")
        return value

    def required(self, key: str) -> str:
        if value := self.get(key, str):
            return value
        raise self.error(key, "is missing")

    def number(self, key: str, least: float = 0, *, whole: bool = False) -> Any:
        value = self.get(key, int) if whole else self.values.get(key)
        if value is not None and not (type(value) in (int, float) and least <= value < math.inf):
            raise self.error(key, f"must be a number, at least {least:g}, not {value!r}")
        return value

    def choice(self, key: str, options: Collection[str]) -> str | None:
        value = self.get(key, str)
        if value is not None and value not in options:
            raise self.error(key, f"must be one of {', '.join(map(repr, options))}, not {value!r}")
        return value

    def words(self, key: str) -> tuple[str, ...] | None:
        """A list of text. A whole number stands for its digits."""
        items = self.get(key, list)
        if items is not None and not all(
            type(item) in (str, int) and "\0" not in str(item) for item in items
        ):
            raise self.error(key, f"must be a list of text in quotes, not {items!r}")
        return None if items is None else tuple(map(str, items))

    def table(self, key: str) -> "Table":
        return Table(self.get(key, dict) or {}, self._source, f"{self._path}{key}.")

    def texts(self, key: str) -> dict[str, str]:
        inner = self.table(key)
        return {name: inner.get(name, str) or "" for name in inner.values}

    def tables(self, key: str) -> "list[Table]":
        items = self.values.get(key, [])
        if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
            raise self.error(key, f"write each one under its own [[{key}]] line")
        return [Table(item, self._source, f"{key} {number}: ") for number, item in enumerate(items, 1)]


def parse_toml(data: bytes, source: str) -> Table:
    if len(data) > LARGEST_FILE:
        raise InputError(f"{source} is larger than the limit of 1 MB.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
        table = Table(tomllib.loads(text), source)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}: line {line} is not UTF-8. Save the file as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{source} is not valid TOML: {error}.{_advice(str(error), text)}") from None
    if table.get("format", int) not in (None, FORMAT):
        raise table.error("format", f"this grader reads format {FORMAT}")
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


def read_toml(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            return parse_toml(file.read(LARGEST_FILE + 1), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def toml_value(value: object) -> str:
    """A value on one line. A dataclass is written as a table."""
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{toml_value(key)} = {toml_value(each)}" for key, each in value.items()) + "}"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    # TOML writes plain values as JSON does, but forbids a bare DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
