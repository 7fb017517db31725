"""Quoting an instructor's files back to them."""

import re
from collections.abc import Iterable

from grader.text import listed, one_line

_ADDRESS = re.compile(r"://|:[^\s:@]*@|@[^\s@]*[:/]|\?[^\s?]*=")


def is_address(text: str) -> bool:
    return _ADDRESS.search(text) is not None


def shown(cell: str) -> str:
    """A cell for a message. An address may hold a token anywhere, so none of it is shown."""
    return "(an address)" if is_address(cell) else f'"{one_line(cell, 60)}"'


def rows_named(numbers: Iterable[int]) -> str:
    rows = list(numbers)
    return f"{'row' if len(rows) == 1 else 'rows'} {listed(rows)}"
