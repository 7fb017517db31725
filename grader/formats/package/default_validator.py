"""The format's own way to compare: word by word, as its flags say."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.api import Failure, Run, reason
from grader.errors import InputError
from grader.formats.comparisons.comparison import TOKENS, Comparison, as_bytes, as_text
from grader.formats.comparisons.leniency import BARE_NUMBER, CASE
from grader.formats.comparisons.near_misses import Printed, explained
from grader.formats.comparisons.prompts import without_prompts
from grader.formats.package.problem import Outcome, ProblemCase
from grader.reasons.snippets import side_by_side

_SWITCHES = ("case_sensitive", "space_change_sensitive")
_BOTH, _ABSOLUTE, _RELATIVE = _TOLERANCES = (
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
)
_GAP = re.compile(r"\A\s*|\s+|\Z", re.ASCII)


@dataclass(frozen=True)
class _Flags(Comparison):
    spaces_count: bool = False

    def same(self, wanted: str, got: str) -> bool:
        """Stricter than ours: only A to Z have a case, and a number within a word is no number."""
        if wanted == got or (CASE in self.ignore and as_bytes(wanted).lower() == as_bytes(got).lower()):
            return True
        are_numbers = self.reads_numbers and all(map(BARE_NUMBER.fullmatch, (wanted, got)))
        return are_numbers and self.same_number(wanted, got)


def read_flags(flags: Sequence[str]) -> _Flags:
    given: dict[str, float] = {}
    rest = iter(flags)
    for flag in rest:
        if flag not in (*_SWITCHES, *_TOLERANCES):
            known = ", ".join((*_SWITCHES, *_TOLERANCES))
            raise InputError(f"the default validator has no flag {flag!r}. It has {known}.")
        number = next(rest, "") if flag in _TOLERANCES else "0"
        if not (BARE_NUMBER.fullmatch(number) and 0 <= float(number) < math.inf):
            raise InputError(f"{flag} must be followed by a number, at least 0.")
        given |= dict.fromkeys((_ABSOLUTE, _RELATIVE) if flag == _BOTH else (flag,), float(number))
    return _Flags(
        ignore=() if "case_sensitive" in given else (CASE,),
        tolerance=given.get(_ABSOLUTE),
        relative_tolerance=given.get(_RELATIVE),
        compare=TOKENS,
        spaces_count="space_change_sensitive" in given,
    )


def compare(case: ProblemCase, run: Run) -> Outcome:
    flags, output = read_flags(case.flags), as_text(run.stdout)
    if failure := flags.difference(case.answer, output, reason("compare.your-output")):
        printed = Printed(output, without_prompts(output, run.source, case.stdin))
        return Outcome(explained(failure, flags, case, Printed(case.answer, case.answer), printed))
    if flags.spaces_count and (failure := _other_spacing(case.answer, output)):
        return Outcome(failure)
    return Outcome(score=case.worth)


def _other_spacing(answer: str, output: str) -> Failure | None:
    for wanted, got in zip(_GAP.finditer(answer), _GAP.finditer(output), strict=False):
        if wanted[0] != got[0]:
            line = output.count("\n", 0, got.start()) + 1
            return Failure(
                reason("compare.wrong-spacing", line=line),
                reason("compare.only-spacing"),
                detail=side_by_side(wanted[0], got[0]),
            )
    return None
