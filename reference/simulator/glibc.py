"""glibc's `rand()`, number for number, on every platform."""

from array import array
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain

_LONG_LAG, _SHORT_LAG = 31, 3
_DISCARDED = 310
_BLOCK = 4096

_State = tuple[int, ...]  # the last 31 terms of the recurrence


def rand_after_srand(seed: int) -> Iterator[int]:
    """What successive calls of `rand()` return after `srand(seed)`, for 0 < seed < 2**31."""
    return chain.from_iterable(_blocks(_seeded(seed)))


@cache
def _seeded(seed: int) -> _State:
    terms = [seed]
    while len(terms) < _LONG_LAG:
        terms.append(16807 * terms[-1] % (2**31 - 1))
    terms += terms[:_SHORT_LAG]
    return tuple(_next_terms(terms, _DISCARDED)[-_LONG_LAG:])


def _blocks(state: _State) -> Iterator[Sequence[int]]:
    while True:
        numbers, state = _block(state)
        yield numbers


# A classic game starts the same sequence afresh in every matrix, so its beginning is worth keeping.
@lru_cache(maxsize=128)
def _block(state: _State) -> tuple[Sequence[int], _State]:
    terms = _next_terms(state, _BLOCK)
    return array("I", [term >> 1 for term in terms]), tuple(terms[-_LONG_LAG:])


def _next_terms(earlier: Sequence[int], count: int) -> list[int]:
    terms = list(earlier)
    for _ in range(count):
        terms.append((terms[-_LONG_LAG] + terms[-_SHORT_LAG]) & 0xFFFF_FFFF)
    return terms[-count:]
