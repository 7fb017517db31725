"""Version 1 stored a reason for review that staff had cleared as its English sentence.

`version_1.toml` holds those sentences as they were then, so it is never reworded.
"""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from grader.reasons import Catalogue, Sentences, Words, key_of, sentence


def earlier_keys(words: Words) -> tuple[str, ...]:
    """What a decision may call this reason, if it was made by version 1 or about that version's results."""
    try:
        released = sentence(words, "staff", _Version1())
    except KeyError:  # it had no such reason
        return ()
    return released, key_of(released)


class _Version1(Catalogue):
    def entry(self, code: str) -> Sentences:
        return _version_1()[code]


@cache
def _version_1() -> Mapping[str, Sentences]:
    return tomllib.loads((files(__package__) / "version_1.toml").read_text("utf-8"))
