"""Writing chosen settings as a `grade.toml`."""

import json
from collections.abc import Iterable, Mapping

from grader.course.settings import AddedCase, Settings
from grader.course.toml import FORMAT


def settings_file(settings: Settings, keys: Iterable[str], **fixed: object) -> bytes:
    values = {"format": FORMAT} | {key: getattr(settings, key) for key in keys} | fixed
    return "".join(f"{key} = {_toml(value)}\n" for key, value in values.items()).encode()


def _toml(value: object) -> str:
    match value:
        case AddedCase():
            return _toml(vars(value))
        case Mapping():
            return "{" + ", ".join(f"{_toml(key)} = {_toml(each)}" for key, each in value.items()) + "}"
        case tuple():
            return "[" + ", ".join(map(_toml, value)) + "]"
        case _:
            # TOML writes plain values as JSON does, but forbids a bare DEL.
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
