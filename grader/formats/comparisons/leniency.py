"""What an instructor lets differ, and whether two words or lines then count as the same."""

import decimal
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

WHITESPACE, LINE_ORDER, CASE, PROMPTS = IGNORABLE = ("whitespace", "line-order", "case", "prompts")

# A number within a text. Digits that are part of a word, as in x1, do not count.
NUMBER = re.compile(r"(?<![\w.])([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,4})?)", re.ASCII)
# A word that is only a number. It may have further spellings, such as 5. and Infinity.
BARE_NUMBER = re.compile(
    r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?0*\d{1,4})?|inf(?:inity)?|nan)", re.A | re.I
)
# With floats, 0.31 - 0.30 would be more than 0.01, and long whole numbers would all be equal.
_EXACT = decimal.Context(decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)


@dataclass(frozen=True)
class Leniency:
    ignore: tuple[str, ...] = ()
    tolerance: float | None = None
    relative_tolerance: float | None = None  # a share of the answer's number

    @property
    def reads_numbers(self) -> bool:
        return self.tolerance is not None or self.relative_tolerance is not None

    def plain(self, text: str) -> str:
        """Without the spacing and the letter case, where those are ignored."""
        text = " ".join(text.split()) if WHITESPACE in self.ignore else text
        return text.casefold() if CASE in self.ignore else text

    def same(self, wanted: str, got: str) -> bool:
        """Whether two words, or two lines, count as the same."""
        if wanted == got:
            return True
        wanted, got = self.plain(wanted), self.plain(got)
        if wanted == got or not self.reads_numbers:
            return wanted == got
        return self._same_bare_numbers(wanted, got) or self._same_among_words(wanted, got)

    def same_number(self, wanted: str, got: str) -> bool:
        right, given = Decimal(wanted), Decimal(got)
        if not (right.is_finite() and given.is_finite()):
            return right == given or (right.is_nan() and given.is_nan())
        return self.allows(right, given)

    def allows(self, right: Decimal, given: Decimal) -> bool:
        low, high = self.bounds(right)
        return low <= given <= high

    def bounds(self, right: Decimal) -> tuple[Decimal, Decimal]:
        """The least and the greatest number that are accepted in place of `right`."""
        absolute, relative = self._tolerances
        leeway = max(absolute, _EXACT.multiply(relative, right.copy_abs())) if relative else absolute
        return _EXACT.subtract(right, leeway), _EXACT.add(right, leeway)

    @cached_property
    def _tolerances(self) -> tuple[Decimal, Decimal]:
        return Decimal(str(self.tolerance or 0)), Decimal(str(self.relative_tolerance or 0))

    def _same_bare_numbers(self, wanted: str, got: str) -> bool:
        rights, givens = wanted.split(" "), got.split(" ")
        return (
            len(rights) == len(givens)
            and all(map(BARE_NUMBER.fullmatch, rights + givens))
            and all(map(self.same_number, rights, givens))
        )

    def _same_among_words(self, wanted: str, got: str) -> bool:
        rights, givens = NUMBER.split(wanted), NUMBER.split(got)
        return rights[::2] == givens[::2] and all(map(self.same_number, rights[1::2], givens[1::2]))
