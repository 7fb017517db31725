"""The files beside this one, with each `@@name` filled in."""

import sys
from pathlib import Path
from string import Template


class _Template(Template):
    delimiter = "@@"  # shell scripts and workflows have their own use for $


def filled(name: str, **values: str) -> bytes:
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    python = f"{sys.version_info.major}.{sys.version_info.minor}"  # the roster run's, for equal marks
    return _Template(text).substitute(values, python=python).encode()
