"""Pairs of programs, laid out to be read side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.course.roster import Roster, Student
from grader.similarity.pairs import Code, Pair, SimilarityIndex

PAGE = "similar.html"


@dataclass(frozen=True)
class Listing:
    path: str
    lines: list[str]
    shared: set[int]  # the numbers of lines, from 1


@dataclass(frozen=True)
class Side:
    student: Student
    listings: list[Listing]


@dataclass(frozen=True)
class ShownPair:
    pair: Pair
    stands_out: bool
    sides: list[Side]


def side_by_side(
    pairs: Sequence[Pair], comparison: SimilarityIndex, programs: Mapping[str, Code], roster: Roster
) -> list[ShownPair]:
    students, standing_out = {each.id: each for each in roster.students}, set(comparison.standing_out())

    def side(id: str, other: str) -> Side:
        shared = comparison.shared(id, other)
        listings = [
            Listing(file.path, file.text.rstrip().split("\n"), file.lines_shared(programs[other], shared))
            for file in programs[id]
        ]
        return Side(students[id], listings)

    return [
        ShownPair(pair, pair in standing_out, [side(pair.a, pair.b), side(pair.b, pair.a)]) for pair in pairs
    ]
