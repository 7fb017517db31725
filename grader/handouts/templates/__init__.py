"""The text files of a handout: the templates beside this file, and `grade.toml`."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import Template

import msgspec
import tomli_w

from grader.course.settings import Settings
from grader.course.toml import FORMAT
from grader.reasons.translation import own_catalogues

_CATALOGUES = ".locales"  # no assignment can have this name


class _Template(Template):
    delimiter = "@@"  # shell scripts and workflows have their own use for $


def filled(name: str, **values: str) -> bytes:
    """A template, with each `@@name` filled in."""
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    python = f"{sys.version_info.major}.{sys.version_info.minor}"  # the roster run's, for equal marks
    return _Template(text).substitute(values, python=python).encode()


def settings_table(settings: Settings, keys: Iterable[str], **fixed: object) -> dict[str, object]:
    values = {key: getattr(settings, key) for key in keys} | fixed
    return {key: value for key, value in values.items() if value is not None}


def locale_files(settings: Settings) -> tuple[dict[str, object], dict[str, bytes]]:
    """The settings that choose the language, and the instructor's own catalogues to put beside them."""
    files = {
        f"{_CATALOGUES}/{name}": content for name, content in own_catalogues(settings.translations).items()
    }
    return settings_table(settings, ["locale"], translations=_CATALOGUES if files else None), files


def toml_file(table: Mapping[str, object]) -> bytes:
    return tomli_w.dumps(msgspec.to_builtins({"format": FORMAT, **table})).encode()
