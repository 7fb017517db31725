"""Values as text that reads like Python. `values.py` reads it back, without running it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, MappingView
from contextlib import suppress
from enum import Enum
from itertools import islice
from types import MemberDescriptorType

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from typing import Any

LONGEST_VALUE = 100_000  # characters
MOST_YIELDED, _FEW_YIELDED = 1000, 100
_DEEPEST = 90  # Python reads 200 brackets within each other, and a level may take two
_LARGEST_DECIMAL = 10_000  # bits; Python refuses to write a much larger number in decimal
_KNOWN_BY_REPR = ("decimal", "fractions", "datetime")


class TooLargeError(Exception):
    """The value is longer, or nested more deeply, than can be written."""


class Verbatim(str):
    """Code that is written as it is, such as the call of a constructor."""


class Writer:
    """Writes one value. Of an instance of the `opaque` class, it tells only the name given with that class.

    Without `iterates` that holds for iterators too, which writing would use up.
    """

    def __init__(self, opaque: tuple[str, type] | None = None, *, iterates: bool = True) -> None:
        self.oddity = ""  # "cyclic" or "endless", with ... at that place of the text; or "reused"
        self._opaque, self._iterates, self._room = opaque, iterates, LONGEST_VALUE
        self._around: list[int] = []

    def write(self, value: Any) -> str:
        if self._opaque and isinstance(value, self._opaque[1]):  # first, since it may be a kind of list
            value = Verbatim(f"{self._opaque[0]}(...)")
        text = self._scalar(value)
        self._spend(2 if text is None else len(text) + 2)
        if text is not None:
            return text
        if id(value) in self._around:
            self.oddity = "cyclic"
            return "..."
        if len(self._around) >= _DEEPEST:
            raise TooLargeError
        self._around.append(id(value))
        text = self._collection(value) or self._object(value)
        self._around.pop()
        return text

    def _spend(self, characters: int) -> None:
        self._room -= characters
        if self._room < 0:
            raise TooLargeError

    def _scalar(self, value: Any) -> str | None:
        if value is None or value is True or value is False:
            return repr(value)
        if isinstance(value, Enum):
            return f"{type(value).__name__}.{value.name}"
        if isinstance(value, int):
            return int.__repr__(value) if value.bit_length() < _LARGEST_DECIMAL else hex(value)
        if isinstance(value, float):
            return float.__repr__(value) if value - value == 0 else f"float('{float(value)}')"
        if isinstance(value, Verbatim):
            return str(value)
        if isinstance(value, (str, bytes, bytearray)):
            start = value[:LONGEST_VALUE]
            return repr(start if isinstance(start, str) else bytes(start))
        if isinstance(value, complex) or type(value).__module__ in _KNOWN_BY_REPR:
            return repr(value)
        return None

    def _collection(self, value: Any) -> str | None:
        if isinstance(value, list):
            return f"[{self._items(value)}]"
        if isinstance(value, tuple):
            name = type(value).__name__ if hasattr(value, "_fields") else ""
            return f"{name}({self._items(value)}{',' * (len(value) == 1)})"
        if isinstance(value, dict):
            return "{" + ", ".join([f"{self.write(key)}: {self.write(value[key])}" for key in value]) + "}"
        if isinstance(value, (set, frozenset)):
            items = "{" + ", ".join(sorted(map(self.write, value))) + "}" if value else ""
            return f"frozenset({items})" if isinstance(value, frozenset) else items or "set()"
        if isinstance(value, deque):
            return f"deque([{self._items(value)}])"
        return None

    def _object(self, value: Any) -> str:
        kind = type(value)
        if isinstance(value, Iterator) and not self._iterates:
            return f"{kind.__name__}(...)"
        if isinstance(value, (Iterator, MappingView, range)):
            return self._yielded(iter(value))  # type: ignore[arg-type]
        if kind.__module__ == "numpy":
            return self.write(value.tolist())
        attributes = _public_attributes(value)
        self._spend(len(kind.__name__) + sum(map(len, attributes)))
        fields = [f"{name}={self.write(each)}" for name, each in attributes.items()]
        return f"{kind.__name__}({', '.join(fields) or '...'})"

    def _items(self, items: Iterable[Any]) -> str:
        return ", ".join(map(self.write, items))

    def _yielded(self, items: Iterator[Any]) -> str:
        """Of an endless one with long items, such as the Fibonacci numbers, only the first few."""
        seen, texts, room, depth = [], [], self._room, len(self._around)
        try:
            for item in islice(items, MOST_YIELDED):
                seen.append(item)
                texts.append(self.write(item))
        except TooLargeError:
            if len(texts) < _FEW_YIELDED or not list(islice(items, MOST_YIELDED - len(seen), MOST_YIELDED)):
                raise
            del texts[_FEW_YIELDED:], self._around[depth:]
            self._room, items = room - sum(map(len, texts)), iter([...])
        if any(map(_has_changed, seen, texts)):
            self.oddity = "reused"
        for _ in islice(items, 1):
            self.oddity = "endless"
            texts.append("...")
        return f"iter([{', '.join(texts)}])"


def _has_changed(item: object, text: str) -> bool:
    """Since it was yielded, so that whoever collects the items gets something else."""
    is_plain = type(item) in (list, dict, set) and "iter(" not in text and "..." not in text
    return is_plain and Writer(iterates=False).write(item) != text


def _public_attributes(value: object) -> dict[str, object]:
    """With its slots, and the properties that can be read."""
    computed = [
        name
        for kind in type(value).__mro__
        for name, each in vars(kind).items()
        if isinstance(each, (property, MemberDescriptorType))
    ]
    attributes = {}
    for name in (*getattr(value, "__dict__", ()), *computed):
        if not name.startswith("_"):
            with suppress(Exception):
                attributes[name] = getattr(value, name)
    return attributes
