"""Finding the totals among whatever else a program prints."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from grader.api import Failure, Run
from grader.assignments.labyrinth.transcript import plain_text, without_accents
from grader.errors import InputError
from grader.text import one_line

COUNTS = ("steps", "items", "hazards", "visited", "unvisited")
WON, DIED = "won", "died"

_ALONE = "(?<![a-z] )"  # "Items", but not "Backpack items"
_LABELS = {
    "steps": (f"{_ALONE}Steps", "TOTAL DE CASAS PERCORRIDAS"),
    "items": (f"{_ALONE}Items", "TOTAL DE ITENS CONSUMIDOS"),
    "hazards": (f"{_ALONE}Hazards", "TOTAL DE PERIGOS ENFRENTADOS"),
    "visited": ("Cells visited", "QUAN?TIDADE DE CASAS VISITADAS"),
    "unvisited": ("Cells not visited", "QUAN?TIDADE DE CASAS NAO VISITADAS"),
    WON: ("Outcome ?: ?won", "VITORIA"),
    DIED: ("Outcome ?: ?died", "GAME OVER"),
}
_EXAMPLES = {
    "steps": "Steps: 75",
    "items": "Items: 45",
    "hazards": "Hazards: 21",
    "visited": "Cells visited: 52",
    "unvisited": "Cells not visited: 340",
    "outcome": "Outcome: won (or died)",
}
# Not the first digits of 1,234 or 2.5, and on the next line only if it stands alone there.
_NUMBER = re.compile(r" ?(?:\n ?(?=\S+ ?$))?(-?[0-9]{1,30})(?![0-9]|[.,][0-9])", re.MULTILINE)
_LINES_SHOWN = 10


@dataclass(frozen=True)
class Totals:
    steps: int
    items: int
    hazards: int
    visited: int
    unvisited: int
    outcome: str  # the last one named
    names_both_outcomes: bool = False

    @property
    def values(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("outcome", *COUNTS)}

    def __str__(self) -> str:
        return ", ".join(f"{name} {value}" for name, value in self.values.items())


class Labels:
    """The usual wordings, and those that a course adds in its settings."""

    def __init__(self, added: Mapping[str, str]) -> None:
        self._patterns = [(name, _compile(name, label)) for name in _LABELS for label in _LABELS[name]]
        self._patterns += [(name, _added(name, label)) for name, label in added.items()]

    def read(self, run: Run) -> Totals | Failure:
        """The last of each total counts, since many programs print them as they go."""
        text = plain_text(run.tail)
        labelled = self._find(text)
        ends = {name: end for end, name in labelled}
        numbers = {name: _NUMBER.match(text, ends[name]) for name in COUNTS if name in ends}
        counts = {name: int(number[1]) for name, number in numbers.items() if number}
        outcomes = [name for _, name in labelled if name in (WON, DIED)]
        if missing := [name for name in COUNTS if name not in counts] + ["outcome"] * (not outcomes):
            return _not_found(missing, text)
        return Totals(
            steps=counts["steps"],
            items=counts["items"],
            hazards=counts["hazards"],
            visited=counts["visited"],
            unvisited=counts["unvisited"],
            outcome=outcomes[-1],
            names_both_outcomes=len(set(outcomes)) > 1,
        )

    def _find(self, text: str) -> list[tuple[int, str]]:
        """Where each label ends, in order. Of VISITADAS and NAO VISITADAS, the longer one has it."""
        found = [(match.span(), name) for name, pattern in self._patterns for match in pattern.finditer(text)]
        return sorted({end: name for (_, end), name in sorted(found, reverse=True)}.items())


def _compile(name: str, label: str) -> re.Pattern[str]:
    ending = "[ .]*:" if name in COUNTS else "(?![a-z])"
    return re.compile(f"(?<![a-z])(?:{label}){ending}", re.IGNORECASE | re.MULTILINE)


def _added(name: str, label: str) -> re.Pattern[str]:
    if name not in _LABELS:
        raise InputError(f"labels.{name}: there is no such label. There are {', '.join(_LABELS)}.")
    label = without_accents(label).removeprefix("(?i)").removesuffix(":")
    try:
        if re.fullmatch(label, ""):
            raise InputError(f"labels.{name}: the pattern matches empty text, so it would match anywhere.")
        return _compile(name, label)
    except re.error as error:
        raise InputError(f"labels.{name}: this is not a regular expression ({error.msg}).") from None


def _not_found(missing: list[str], text: str) -> Failure:
    last_lines = [one_line(line) for line in text.splitlines() if line.strip()][-_LINES_SHOWN:]
    return Failure(
        f"These could not be found in what your program printed: {', '.join(missing)}.",
        f"End with lines such as: {'; '.join(_EXAMPLES[name] for name in missing)}. "
        "For another wording, the instructor can add a pattern under [labels] in the settings.",
        "totals-not-found",
        "\n".join(["Its last lines:", *last_lines]) if last_lines else "It printed nothing.",
        needs_review=True,
    )
