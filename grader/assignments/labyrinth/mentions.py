"""Finding the numbers in a text, and the words that go with each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from grader.assignments.labyrinth.vocabulary import OTHER, Meaning, Sense, Strength, meaning_of, sense_of

_LONGEST_LINE, _MOST_CLAUSES = 400, 5
_NUMBER = re.compile(r"((?:(?<![\w-])-)?\d{1,30})")
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:[.,]\d{3})+(?![\d]|[.,]\d)")
_WHOLE = re.compile(r"(?<=\d)(?:\.0+\b| ?/ ?\d+| (?:de|das|dos|of|out of)(?: the)? \d+)")  # 12.0, 12 of 49
_NO_COUNT = re.compile(
    r"""
      ^\W*\d[.)\]:]?\ ?[-.)\]]\ ?(?=[a-z].*\d)  # the 2 of "2) Items: 7"
    | [(\[]\ ?-?\d+\ ?(?:,|\]\ ?\[)\ ?-?\d+\ ?[)\]]  # a position
    | (?<![:=>]\ )\b\d+\ (?=matrizes|matrices|mapas|maps|labirintos|mazes|salas|rooms|fases|niveis|levels)
    | \d+\ ?x\ ?\d+
    | \d+[.,]\d+\ ?%? | \d+\ ?%
    | \b(?:cada|each|every)\ \d+  # a rule that is being explained
    """,
    re.VERBOSE,
)
_ORDINAL = re.compile(r"(\d+)(?:[ªº°ao]|st|nd|rd|th) ([a-z]+)")
_NUMBERED = re.compile(r"([a-z]+) ?(?:n[oº°.]* ?|numero |number )?[\[(#]?(\d+)[\])]?(?= ?(\w*))")
_CLAUSE_END = re.compile(r"([,;|!?:]|\.(?= )| e | and | mas | but | - |[()\[\]])")
_POINTS_AT_NUMBER = re.compile(r"(?:[:=>→]|\.\.)[\W_]*$")
_LEADS_UP = (None, Sense.NOT, Sense.LEFT, Sense.WALK, Sense.VISIT, Sense.TAKE, Sense.LOST, Sense.TOTAL)
_COLUMN_END = re.compile(r"[|;,│]")


@dataclass(frozen=True)
class Mention:
    meaning: Meaning | None  # None if the words beside the number were not understood
    value: int
    label: str
    line: int = 0
    matrix: int | None = None  # the one that its own line names
    caption: int | None = None  # the one that a line above names


@dataclass(frozen=True)
class _Line:
    mentions: tuple[Mention, ...]
    matrix: int | None
    words: str


def find_mentions(lines: Sequence[str]) -> Iterator[Mention]:
    heading, caption = "", None  # a heading such as "Unexplored cells:" has its numbers on the lines below
    for index, text in enumerate(lines):
        line = _read_line(text[-_LONGEST_LINE:])
        if not line.mentions:
            caption = caption if line.matrix is None else line.matrix
            heading = line.words if re.search("[a-z]", line.words) else heading
            continue
        found = _under_heading(heading, line)
        if not found or line.matrix is None:
            heading = ""
        yield from (replace(each, line=index, caption=caption) for each in found or line.mentions)


def _under_heading(heading: str, line: _Line) -> list[Mention]:
    if not heading or any(each.meaning and each.meaning.strength > Strength.VAGUE for each in line.mentions):
        return []
    columns = [each for each in _COLUMN_END.split(heading) if re.search("[a-z]", each)]
    if len(line.mentions) == 1:
        is_bare = all(
            sense_of(word) in (Sense.TOTAL, Sense.MATRIX, Sense.CELLS) for word in _words(line.words)
        )
        is_bare &= line.matrix is not None or line.mentions[0].meaning is None
        columns = [heading] * is_bare
    elif len(columns) == 1:
        columns = heading.split()
    meanings = [meaning_of(column) for column in columns]
    if len(columns) != len(line.mentions) or sum(map(bool, meanings)) <= len(columns) / 2:
        return []
    cells = zip(line.mentions, columns, meanings, strict=True)
    return [replace(each, label=label, meaning=meaning) for each, label, meaning in cells]


@lru_cache(maxsize=4096)  # a log says the same things again and again
def _read_line(text: str) -> _Line:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text).lower()  # totalSteps, total_steps
    text = _THOUSANDS.sub(lambda number: re.sub(r"\D", "", number[0]), text)
    matrix, text = _without_matrix(_NO_COUNT.sub(" ", _WHOLE.sub("", text)))
    pieces = _NUMBER.split(text)
    gaps, values = pieces[::2], list(map(int, pieces[1::2]))
    mentions: list[Mention] = []
    # From the right, since only the end of a line shows whether labels come before or after their numbers.
    for index in reversed(range(len(values))):
        label, gaps[index] = _label(gaps[index], gaps[index + 1])
        mentions.insert(0, Mention(meaning_of(label), values[index], " ".join(_words(label)), matrix=matrix))
    if len(mentions) > 1 and mentions[0].meaning and not any(each.label for each in mentions[1:]):
        # One label, and then a number for each matrix.
        mentions = [replace(mentions[0], value=value, matrix=index) for index, value in enumerate(values)]
    return _Line(_weakened_beside_life(mentions, text), matrix, text)


def _without_matrix(text: str) -> tuple[int | None, str]:
    """Takes the 2 out of "unexplored in matrix 2: 30", but leaves "unexplored in the maze 30" alone."""
    text = _ORDINAL.sub(r"\2 \1 :", text)
    for found in _NUMBERED.finditer(text):
        if sense_of(found[1]) is not Sense.MATRIX:
            continue
        rest = f"{text[: found.end(1)]} {text[found.end() :]}"
        is_a_count = bool(meaning_of(found[3])) and text[found.end() : found.end() + 1] == " "
        if _NUMBER.search(rest):
            if not is_a_count or not re.search("[a-z]", text[: found.start()]):
                return int(found[2][:9]), rest
        elif not meaning_of(rest) or rest.rstrip().endswith(":"):
            return int(found[2][:9]), rest
    return None, text


def _label(before: str, after: str) -> tuple[str, str]:
    """The words that go with a number, and what is left of `before` for the number to its left."""
    clauses = _CLAUSE_END.split(before)
    following = _CLAUSE_END.split(after.lstrip(" )]"))[0]
    start = _label_start(clauses)
    if start and clauses[start - 1] == "(":  # as in "unexplored (walls too)"
        outside = _label_start(clauses[: start - 1])
        start = start if outside is None else outside
    leads_to_number = start is not None and _POINTS_AT_NUMBER.search(before)
    if meaning_of(following) and not leads_to_number:
        return _with_its_verb(clauses[-1], following), before
    if start is None:
        return f"{before} {following}", before
    return "".join(clauses[start:]), "".join(clauses[:start])


def _label_start(clauses: Sequence[str]) -> int | None:
    """The index of the last clause such that the words from there on have a meaning."""
    worded = [index for index, clause in enumerate(clauses) if _words(clause)][-_MOST_CLAUSES:]
    return next((start for start in reversed(worded) if meaning_of("".join(clauses[start:]))), None)


def _with_its_verb(before: str, following: str) -> str:
    """Adds the verb before the number, as in "did not visit 12 cells". It stops at an earlier noun."""
    leading: list[str] = []
    for word in reversed(_words(before)):
        if sense_of(word) not in _LEADS_UP:
            break
        leading.insert(0, word)
    return " ".join([*leading, following])


def _weakened_beside_life(mentions: Sequence[Mention], text: str) -> tuple[Mention, ...]:
    """In "Life: 7, items: 2" or "4 items give a life", the items are likely to be the backpack's."""
    totals = [each for each in mentions if each.meaning and each.meaning.total != OTHER]
    if len(totals) != 1 or Sense.LIFE not in map(sense_of, _words(text)):
        return tuple(mentions)
    return tuple(
        replace(each, meaning=replace(each.meaning, strength=Strength.PARTIAL)) if each.meaning else each
        for each in mentions
    )


def _words(text: str) -> list[str]:
    return re.findall("[a-z]+", text)
