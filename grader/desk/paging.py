"""A long list, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

_SIZE = 40


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    last: int


def page_of(items: Sequence[T], number: int) -> Page[T]:
    """The nearest page that there is, since a list shrinks as it is worked through."""
    last = max(1, -(-len(items) // _SIZE))
    number = min(max(number, 1), last)
    return Page(items[(number - 1) * _SIZE : number * _SIZE], number, last)
