"""Version 1 stored a reason for review that staff had cleared as its English sentence.

`version_1.toml` holds those sentences as they were then, so it is never reworded.
"""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from grader.reasons import Sentences, Words, sentence


def as_released(words: Words) -> str | None:
    """How version 1 worded it. None for a reason that it did not have."""
    try:
        return sentence(words, "staff", _version_1().__getitem__)
    except KeyError:
        return None


@cache
def _version_1() -> Mapping[str, Sentences]:
    return tomllib.loads((files(__package__) / "version_1.toml").read_text("utf-8"))
