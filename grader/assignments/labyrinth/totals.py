"""Finding the totals among whatever else a program prints or writes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.assignments.labyrinth import endings
from grader.assignments.labyrinth.board import HAZARD, WALL
from grader.assignments.labyrinth.mentions import Mention, find_mentions
from grader.assignments.labyrinth.transcript import PRINTED, without_accents
from grader.assignments.labyrinth.vocabulary import (
    COUNTS,
    HAZARDS,
    ITEMS,
    OTHER,
    OUTCOME,
    STEPS,
    UNVISITED,
    VISITED,
    Meaning,
    Strength,
)
from grader.errors import InputError

ASKED_FOR = (STEPS, ITEMS, UNVISITED, HAZARDS)

_LINES_READ = 600  # from the end of each text
_REPORT_LINES = 15  # a final report's lines lie this near to each other
_RIVAL_LINES = 4
_WORD, _LETTER_OR_DIGIT = re.compile("[A-Za-z]{2}"), re.compile("[A-Za-z0-9]")
# Not the first digits of 1,234 or 2.5, and on the next line only if it stands alone there.
_GIVEN_NUMBER = r"[ .]*(?::|=|-+>|=>) ?(?:\n(?=\S+$))?(?P<number>-?[0-9]{1,30})(?![0-9]|[.,][0-9])"


@dataclass(frozen=True)
class Count:
    """One total, as it was read."""

    # Possible values, the likeliest first. A line for each matrix may be a part of a sum, or a sum so far.
    values: tuple[int, ...]
    lines: tuple[str, ...]
    mention: Mention
    rival: "Count | None" = None  # another number that has as good a claim
    is_running: bool = False  # it was also printed earlier in the game

    @property
    def value(self) -> int:
        return self.values[0]

    @property
    def strength(self) -> Strength:
        return _strength(self.mention)

    @property
    def is_sure(self) -> bool:
        return self.strength > Strength.VAGUE and self.rival is None


@dataclass(frozen=True)
class Totals:
    counts: Mapping[str, Count]
    outcomes: tuple[str, ...] = ()  # in the order in which they were named
    has_unread_numbers: bool = False  # near the end, so a missing total may be there after all

    @property
    def missing(self) -> list[str]:
        """Which of the four totals were not found. "Cells walked" may mean steps, or cells visited."""
        found = {STEPS if name == VISITED else name for name in self.counts}
        return [name for name in ASKED_FOR if name not in found]

    @property
    def says_died(self) -> bool:
        """A win may be followed by "game over", so that is no death."""
        return set(self.outcomes) == {endings.DIED}

    @property
    def values(self) -> dict[str, object]:
        outcome = {OUTCOME: self.outcomes[-1]} if self.outcomes else {}
        return outcome | {name: self.counts[name].value for name in COUNTS if name in self.counts}


class TotalsReader:
    """Reads a student's own wording. Patterns from a course's settings outrank that reading."""

    def __init__(self, added: Mapping[str, str]) -> None:
        patterns = [(name, _compile(name, label)) for name, label in added.items()]
        self._counts = [(name, pattern) for name, pattern in patterns if name in COUNTS]
        self._endings = [*endings.USUAL.items(), *(each for each in patterns if each[0] not in COUNTS)]

    def read(self, texts: Mapping[str, Sequence[str]]) -> Totals:
        """The text with the most totals is the report. Other texts supply what it lacks."""
        readings = {name: self._read(lines[-_LINES_READ:]) for name, lines in _worded(texts)}
        ranked = sorted(readings.values(), key=_unlikeliness)
        printed = readings.get(PRINTED, Totals({}))
        report = ranked[0] if ranked else printed
        found = {name: count for each in reversed(ranked) for name, count in each.counts.items()}
        counts = {name: count for name, count in found.items() if name in (*report.counts, *report.missing)}
        return Totals(
            counts,
            printed.outcomes or report.outcomes,
            printed.has_unread_numbers or report.has_unread_numbers,
        )

    def _read(self, lines: Sequence[str]) -> Totals:
        mentions = list(find_mentions(lines))
        mentions = self._with_given(mentions, "\n".join(lines))
        counts = {name: count for name in COUNTS if (count := _count(name, mentions, lines))}
        last = "\n".join([*filter(_WORD.search, lines)][-2 * _REPORT_LINES :])
        named = [(found.end(), name) for name, pattern in self._endings for found in pattern.finditer(last)]
        return Totals(counts, tuple(name for _, name in sorted(named)), _has_unread(mentions, counts))

    def _with_given(self, mentions: list[Mention], text: str) -> list[Mention]:
        # Where two labels end at one number, as VISITADAS and NAO VISITADAS do, the longer one has it.
        matches = [(found, name) for name, pattern in self._counts for found in pattern.finditer(text)]
        longest = {found.end(): (found, name) for found, name in sorted(matches, key=lambda m: -m[0].start())}
        for end, (found, name) in longest.items():
            line, value = text.count("\n", 0, end), int(found["number"])
            same = [each for each in mentions if (each.line, each.value) == (line, value)]
            if name == VISITED and [each.meaning for each in same] == [Meaning(UNVISITED)]:
                continue
            given = Mention(Meaning(name, Strength.GIVEN), value, name, line)
            mentions = [*(each for each in mentions if [each] != same), given]
        return sorted(mentions, key=lambda each: each.line)


def _worded(texts: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, list[str]]]:
    """Each text without the rows of its matrices, which can be most of it. A table's row of totals stays."""
    for name, lines in texts.items():
        kept, is_under_words = [], False
        for line in filter(_LETTER_OR_DIGIT.search, lines):
            has_words = bool(_WORD.search(line))
            if has_words or (is_under_words and not {WALL, HAZARD}.intersection(line)):
                kept.append(line)
            is_under_words = has_words
        yield name, kept


def _has_unread(mentions: Sequence[Mention], counts: Mapping[str, Count]) -> bool:
    """Whether the report has a number that is neither a total nor known to be something else."""
    read = {count.mention.label for count in counts.values()}
    start = min((count.mention.line for count in counts.values()), default=0) - _RIVAL_LINES
    unread = [each for each in mentions if each.line >= start and each.label and each.label not in read]
    return any(each.meaning is None or each.meaning.total != OTHER for each in unread)


def _unlikeliness(totals: Totals) -> tuple[int, int]:
    return len(totals.missing), sum(count.is_running for count in totals.counts.values())


def _count(name: str, mentions: Sequence[Mention], lines: Sequence[str]) -> Count | None:
    """Many programs print a total as they go, so its last mention wins, unless one nearby is clearer."""
    own = [each for each in mentions if each.meaning and each.meaning.total == name]
    if not own:
        return None
    report = [each for each in own if each.line > own[-1].line - _REPORT_LINES or _is_given(each)]
    chosen = max(reversed(report), key=_strength)
    count = _counted(chosen, own, lines)
    others = (_counted(each, own, lines) for each in reversed(report) if _may_rival(each, chosen))
    rivals = (each for each in others if not each.is_running and each.value != count.value)
    # A "score" after the last "picked up 1 item" may be the total itself.
    later = [each for each in report[report.index(chosen) + 1 :] if _strength(each) >= Strength.VAGUE]
    values = (*count.values, *(_counted(each, own, lines).value for each in later))
    return replace(count, values=values, rival=next(rivals, None))


def _counted(chosen: Mention, own: Sequence[Mention], lines: Sequence[str]) -> Count:
    alike = [each for each in own if each.label == chosen.label]
    if chosen.matrix is not None:
        alike = [each for each in alike if each.matrix is not None]
        latest = {each.matrix: each for each in alike}.values()
        values = (sum(each.value for each in latest), sum(each.value for each in alike), chosen.value)
        shown = tuple(dict.fromkeys(lines[each.line] for each in latest))
        return Count(values, shown, chosen, is_running=len(alike) > len(latest))
    captioned = {each.caption: each.value for each in alike if each.caption is not None}
    sums = (sum(captioned.values()), sum(each.value for each in alike)) if len(captioned) > 1 else ()
    return Count((chosen.value, *sums), (lines[chosen.line],), chosen, is_running=len(alike) > 1)


def _may_rival(other: Mention, chosen: Mention) -> bool:
    if _is_given(chosen) or other.label == chosen.label or other.matrix is not None:
        return False
    return abs(other.line - chosen.line) <= _RIVAL_LINES and _strength(other) >= _strength(chosen)


def _strength(mention: Mention) -> Strength:
    assert mention.meaning
    return min(mention.meaning.strength, Strength.GIVEN if mention.matrix is None else Strength.BY_MATRIX)


def _is_given(mention: Mention) -> bool:
    return _strength(mention) is Strength.GIVEN


def _compile(name: str, label: str) -> re.Pattern[str]:
    names = (*COUNTS, *endings.USUAL)
    if name not in names:
        raise InputError(f"labels.{name}: there is no such label. There are {', '.join(names)}.")
    label = without_accents(label).removeprefix("(?i)").removesuffix(":")
    ending = _GIVEN_NUMBER if name in COUNTS else "(?![a-z])"
    try:
        if re.fullmatch(label, ""):
            raise InputError(f"labels.{name}: the pattern matches empty text, so it would match anywhere.")
        return re.compile(f"(?<![a-z])(?:{label}){ending}", re.IGNORECASE | re.MULTILINE)
    except re.error as error:
        raise InputError(f"labels.{name}: this is not a regular expression ({error.msg}).") from None
