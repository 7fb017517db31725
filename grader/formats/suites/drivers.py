"""What holds for every driver: our code that runs beside the tests, from its framework's folder `inside`."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files


@cache
def sources_of(package: str) -> Mapping[str, bytes]:
    """By file name."""
    inside = (files(package) / "inside").iterdir()
    return dict(sorted((each.name, each.read_bytes()) for each in inside if each.is_file()))


def as_titled(test: str) -> str:
    """Without the number that a driver adds to a title which is used again."""
    return re.sub(r" #\d+$", "", test)
