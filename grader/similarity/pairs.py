"""Ranking pairs of programs by the runs of tokens that they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice, pairwise
from typing import Self

from grader.similarity.tokens import SourceFile, Token

RUN_LENGTH = 4  # tokens
_PASSAGE_LENGTH = 20  # for marking shared lines. Shorter runs turn up in any long program by chance
# Even a run that most of the class has counts this much, because most of a class may be copies.
_LEAST_WEIGHT = 0.1

# These can be added or changed without understanding the program.
_IMPORTS = ("import", "from", "package", "use", "using", "#")
_MODIFIERS = ("public", "protected", "private", "static", "final", "pub")

# These bound the search for a program's nearest others, so that it costs the same in a class of any size.
_MOST_LOOKED_AT, _NEAREST = 1000, 20

# What a pair needs to stand out. docs/run-a-class/similarity.md explains each.
_SMALLEST_CLASS, _LEAST_SCORE, _FEWEST_RARE_RUNS = 4, 0.6, 60


@dataclass(frozen=True)
class CodeFile:
    path: str
    text: str
    words: tuple[str, ...]  # the tokens, with an empty string for every name
    lines: tuple[int, ...]  # of each word

    @classmethod
    def of(cls, file: SourceFile) -> Self:
        tokens = list(_significant(file.tokens))
        words = tuple("" if token.is_name else token.text for token in tokens)
        return cls(file.path, file.text, words, tuple(token.line for token in tokens))

    def runs(self, length: int = RUN_LENGTH) -> Iterator[int]:
        """A hash of the run of tokens that starts at each word. Another process gets other hashes."""
        starts = range(len(self.words) - length + 1)
        return (hash(self.words[start : start + length]) for start in starts)

    def lines_shared(self, other: "Code", counted: Collection[int]) -> set[int]:
        """The lines of which most words are in a passage that `other` has too, and in a `counted` run."""
        passages = {run for file in other for run in file.runs(_PASSAGE_LENGTH)}
        places = self._places(passages, _PASSAGE_LENGTH) & self._places(counted, RUN_LENGTH)
        covered, whole = Counter(self.lines[place] for place in places), Counter(self.lines)
        return {line for line, count in covered.items() if 2 * count > whole[line]}

    def _places(self, runs: Collection[int], length: int) -> set[int]:
        starts = (start for start, run in enumerate(self.runs(length)) if run in runs)
        return {start + step for start in starts for step in range(length)}


Code = Sequence[CodeFile]


def _significant(tokens: Sequence[Token]) -> Iterator[Token]:
    """The tokens without imports and modifiers."""
    starts_a_statement, import_line = True, 0
    for token, following in pairwise([*tokens, *tokens[-1:]]):
        if starts_a_statement and token.text in _IMPORTS and not token.is_name:
            import_line = token.line if token.text != "#" or following.text == "include" else 0
        if token.line != import_line and (token.is_name or token.text not in _MODIFIERS):
            yield token
        if starts_a_statement := token.text == ";" or following.line != token.line:
            import_line = 0


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    score: float  # from 0 to 1


class SimilarityIndex:
    """A class's programs, by id. Ids with the same entry in `authors` work together, and make no pair."""

    def __init__(self, programs: Iterable[tuple[str, Code]], authors: Mapping[str, str], starter: Code = ()):
        given = {run for file in starter for run in file.runs()}
        # A dict keeps the program's order, so that the ranking is the same in every process.
        self._runs = {
            id: dict.fromkeys(run for file in code for run in file.runs() if run not in given)
            for id, code in programs
        }
        self.authors = authors
        self._holders: dict[int, dict[str, str]] = defaultdict(dict)  # for each run, an id by author
        for id, runs in self._runs.items():
            for run in runs:
                self._holders[run].setdefault(authors[id], id)
        self._class_size = len({authors[id] for id, runs in self._runs.items() if runs})
        self._weights = {run: self._rarity(len(holders)) for run, holders in self._holders.items()}
        self._totals = {id: self._weight(runs) for id, runs in self._runs.items()}

    def sizes(self) -> dict[str, int]:
        """How many different runs each has that are not the starter's."""
        return {id: len(runs) for id, runs in self._runs.items()}

    def shared(self, a: str, b: str) -> set[int]:
        return self._runs[a].keys() & self._runs[b].keys()

    def ranking(self, top: int) -> list[Pair]:
        """The `top` pairs, most alike first. With 0, every pair."""
        if top and len(near := self.near_pairs) >= top:
            return near[:top]
        everyone = combinations(sorted(self._runs), 2)
        ranked = self._ranked((a, b) for a, b in everyone if self.authors[a] != self.authors[b])
        return ranked[:top] if top else ranked

    def standing_out(self) -> list[Pair]:
        """The pairs that are far more alike than is usual here, in code that few others have."""
        if self._class_size < _SMALLEST_CLASS:
            return []
        pairs = self.near_pairs
        nearest = {self.authors[id]: 0.0 for id, runs in self._runs.items() if runs}
        for pair in reversed(pairs):
            nearest[self.authors[pair.a]] = nearest[self.authors[pair.b]] = pair.score
        usual = sorted(nearest.values())[len(nearest) // 4]  # not the median: half of a class may have copied
        least = max(_LEAST_SCORE, (usual + 1) / 2)
        rare = set(filter(self._is_rare, self._holders))
        alike = (pair for pair in pairs if pair.score >= least)
        return [pair for pair in alike if len(self.shared(pair.a, pair.b) & rare) >= _FEWEST_RARE_RUNS]

    def _rarity(self, holders: int) -> float:
        """Inverse document frequency, scaled so that a run which only a pair has counts 1."""
        if holders <= 2:
            return 1
        return max(_LEAST_WEIGHT, 1 - math.log(holders / 2, self._class_size / 2))

    def _spread(self, run: int) -> float:
        """The share of the class that has the run, besides a pair."""
        return max(0, len(self._holders[run]) - 2) / max(1, self._class_size - 2)

    def _is_rare(self, run: int) -> bool:
        return self._spread(run) <= (0.5 if len(self._holders[run]) <= 10 else 0.1)

    def _weight(self, runs: Iterable[int]) -> float:
        return math.fsum(map(self._weights.__getitem__, runs))

    def _ranked(self, pairs: Iterable[tuple[str, str]]) -> list[Pair]:
        scored = (Pair(a, b, self.score(a, b)) for a, b in pairs)
        return sorted(scored, key=lambda pair: (-pair.score, pair.a, pair.b))

    def score(self, a: str, b: str) -> float:
        """What they share, over the geometric mean of their sizes, which padding one of them changes less."""
        size = math.sqrt(self._totals[a] * self._totals[b])
        return round(self._weight(self.shared(a, b)) / size, 4) if size else 0.0

    @cached_property
    def near_pairs(self) -> list[Pair]:
        return self._ranked({(min(a, b), max(a, b)) for a in self._runs for b in self._nearest(a)})

    def _nearest(self, id: str) -> list[str]:
        """Those who have the most of this program's rarest runs."""
        met: Counter[str] = Counter()
        looked_at = 0
        for holders in sorted((self._holders[run] for run in self._runs[id]), key=len):
            met.update(islice(holders.values(), _MOST_LOOKED_AT))
            looked_at += len(holders)
            if looked_at >= _MOST_LOOKED_AT:
                break
        others = (other for other, _ in met.most_common() if self.authors[other] != self.authors[id])
        return list(islice(others, _NEAREST))
