"""The branches and tags that a repository offers."""

import re
from dataclasses import dataclass
from typing import Self

BRANCHES = "refs/heads/"
TAGS = "refs/tags/"

_LINE = re.compile(r"^([0-9a-f]{40,64})\t(HEAD|refs/(?:heads|tags)/[^\n^]+)(?:\^\{\})?$", re.MULTILINE)
_HEAD_LINE = re.compile(r"^ref: (refs/heads/.+)\tHEAD$", re.MULTILINE)


@dataclass(frozen=True)
class Refs:
    ids: dict[str, str]  # by full name; for a tag, the id of what it marks
    default: str | None  # a key of `ids`

    @classmethod
    def parse(cls, listing: str) -> Self:
        """Read the output of `git ls-remote --symref`."""
        ids = {name: object_id for object_id, name in _LINE.findall(listing)}
        branches = [name for name in ids if name.startswith(BRANCHES)]
        usual = [name for name in branches if name.removeprefix(BRANCHES) in ("main", "master")]
        # A server's HEAD may name "master" although the student has only ever pushed "main".
        guesses = [group[0] for group in (branches, usual) if len(group) == 1]
        candidates = [*_HEAD_LINE.findall(listing), "HEAD", *guesses]
        return cls(ids, next((name for name in candidates if name in ids), None))

    @property
    def sha256(self) -> bool:
        return any(len(object_id) == 64 for object_id in self.ids.values())

    def named(self, ref: str) -> list[str]:
        """The full names that `ref` can stand for, a branch first."""
        if ref == "HEAD":
            return [self.default] if self.default else []
        for names in ([ref], [BRANCHES + ref, TAGS + ref], [BRANCHES + ref.removeprefix("origin/")]):
            if found := [name for name in names if name in self.ids]:
                return found
        return []


def short_name(name: str) -> str:
    return name.split("/", 2)[-1]
