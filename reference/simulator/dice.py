"""The two sources of a game's random choices."""

import random
from collections.abc import Iterator
from itertools import chain, repeat
from operator import and_
from typing import Literal, Protocol

from reference.simulator.glibc import rand_after_srand

Seed = int | Literal["classic"]

_MODULO_8 = bytes(byte % 8 for byte in range(256))
_DIRECTIONS_DRAWN_AT_ONCE = 1024


class Dice(Protocol):
    directions: Iterator[int]  # endless, each from 0 to 7

    def below(self, bound: int) -> int:
        """A row or a column."""

    def enter_matrix(self) -> None:
        """Called once the entry is settled. May replace `directions`."""


class SeededDice:
    """One `random.Random` for the whole game."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        blocks = map(self._random.randbytes, repeat(_DIRECTIONS_DRAWN_AT_ONCE))
        self.directions: Iterator[int] = chain.from_iterable(block.translate(_MODULO_8) for block in blocks)

    def below(self, bound: int) -> int:
        return self._random.randrange(bound)

    def enter_matrix(self) -> None:
        pass


class ClassicDice:
    """The original's: glibc's `rand()` from seed 1, and `srand(42)` on entering each matrix."""

    def __init__(self) -> None:
        self._srand(1)

    def below(self, bound: int) -> int:
        return next(self._numbers) % bound

    def enter_matrix(self) -> None:
        self._srand(42)

    def _srand(self, seed: int) -> None:
        self._numbers = rand_after_srand(seed)
        self.directions: Iterator[int] = map(and_, self._numbers, repeat(0b111))  # rand() % 8


def dice_for(seed: Seed) -> Dice:
    return ClassicDice() if seed == "classic" else SeededDice(seed)
