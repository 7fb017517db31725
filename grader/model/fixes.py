"""A few small edits to a student's work, and what it earns with them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from grader.model.points import Points
from grader.reasons import Reason, sentence

ENOUGH_FRESH_CASES = 30  # with fewer, a fix may only be lucky

_FILE = re.compile(r"^--- a/(.*)\n\+\+\+ b/.*\n", re.MULTILINE)
# A file's last line, which only gains a line ending because a line is added below it.
_ONLY_ENDED = re.compile(r"^-(.*)\n\\.*\n\+\1\r?\n", re.MULTILINE)
_HUNK = re.compile(r"^@@ -(\d+).*\n((?:[^@].*\n)*)", re.MULTILINE)


@dataclass(frozen=True)
class Fix:
    slips: tuple[Reason, ...]  # what each edit does. Students with the same ones have the same fix
    edits: int
    diff: str  # unified, from the repository's root
    shares: Mapping[str, Points]  # that the checks give to the fixed work, by `Finding.lasting_name`
    fresh_cases: int  # on which it holds, and which the search never saw
    plan: str  # the identity of the assignment and the settings that it was proved by
    answers: tuple[str, ...] = ()  # the keys of the reasons for review that the fixed work no longer gives

    @property
    def title(self) -> str:
        """For staff."""
        return "; ".join(dict.fromkeys(sentence(each, "staff") for each in self.slips))


class DiffLine(NamedTuple):
    sign: str  # "-", "+" or " "
    number: int | None  # in the student's own file, which a new line is not
    text: str


def hunks(diff: str) -> Iterator[tuple[str, list[DiffLine]]]:
    """For a reader: each stretch of a diff, with its file."""
    _, *parts = _FILE.split(diff)
    for path, changes in zip(parts[::2], parts[1::2], strict=True):
        for first, whole in _HUNK.findall(changes):
            numbers = count(int(first))
            body = _ONLY_ENDED.sub(r" \1\n", whole)
            lines = (line.rstrip("\r") for line in body.split("\n") if line[:1] in ("-", "+", " "))
            yield (
                path,
                [DiffLine(each[0], None if each[0] == "+" else next(numbers), each[1:]) for each in lines],
            )
