"""Lines whose numbers may be a little off, and pairing them whatever their order."""

import decimal
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

_NUMBER = re.compile(r"(?<![\w.])([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,4})?)", re.ASCII)
# With floats, 0.31 - 0.30 would be more than 0.01, and long whole numbers would all be equal.
_EXACT = decimal.Context(decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    words: tuple[str, ...]  # what stands around the values
    values: tuple[Decimal, ...]
    tolerance: Decimal

    @classmethod
    def read(cls, number: int, text: str, tolerance: float | None, *, tidy: bool) -> Self:
        plain = " ".join(text.split()) if tidy else text
        parts = [plain] if tolerance is None else _NUMBER.split(plain)
        return cls(
            number, text, tuple(parts[::2]), tuple(map(Decimal, parts[1::2])), Decimal(str(tolerance or 0))
        )

    def near(self, column: int) -> tuple[Decimal, Decimal]:
        value = self.values[column]
        return _EXACT.subtract(value, self.tolerance), _EXACT.add(value, self.tolerance)

    def matches(self, other: Self) -> bool:
        return self.words == other.words and all(
            low <= value <= high
            for column, value in enumerate(other.values)
            for low, high in [self.near(column)]
        )


def unpaired(expected: list[Line], actual: list[Line]) -> tuple[list[Line], list[Line]]:
    """What is left on each side once as many lines as possible have a match on the other."""
    groups: dict[tuple[str, ...], tuple[list[Line], list[Line]]] = defaultdict(lambda: ([], []))
    for side, lines in enumerate((expected, actual)):
        for line in sorted(lines, key=lambda line: line.values):
            groups[line.words][side].append(line)
    pairs = dict(pair for wanted, got in groups.values() for pair in _pairs(wanted, got))
    taken = set(pairs.values())
    return (
        [line for line in expected if line.number not in pairs],
        [line for line in actual if line.number not in taken],
    )


def _pairs(wanted: list[Line], got: list[Line]) -> list[tuple[int, int]]:
    """Both are sorted, and have the same words. One sweep is enough unless a line has several values."""
    pairs, waiting = [], got[::-1]
    for line in wanted:
        while waiting and not line.matches(waiting[-1]) and waiting[-1].values < line.values:
            waiting.pop()
        if waiting and line.matches(waiting[-1]):
            pairs.append((line.number, waiting.pop().number))
    if len(pairs) == min(len(wanted), len(got)) or len(wanted[0].values) < 2:
        return pairs
    return _largest_matching(wanted, got)


def _largest_matching(wanted: list[Line], got: list[Line]) -> list[tuple[int, int]]:
    import networkx

    column = max(
        range(len(wanted[0].values)), key=lambda column: len({line.values[column] for line in wanted})
    )
    got = sorted(got, key=lambda line: line.values[column])
    values = [line.values[column] for line in got]
    graph: networkx.Graph[int] = networkx.Graph()
    for line in wanted:
        low, high = line.near(column)
        nearby = got[bisect_left(values, low) : bisect_right(values, high)]
        graph.add_edges_from((line.number, -other.number) for other in nearby if line.matches(other))
    matching = networkx.bipartite.maximum_matching(graph, [node for node in graph if node > 0])
    return [(ours, -theirs) for ours, theirs in matching.items() if ours > 0]
