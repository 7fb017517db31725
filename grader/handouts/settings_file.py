"""Writing chosen settings as a `grade.toml`."""

from collections.abc import Iterable

import msgspec
import tomli_w

from grader.course.settings import Settings
from grader.course.toml import FORMAT


def settings_file(settings: Settings, keys: Iterable[str], **fixed: object) -> bytes:
    values = {"format": FORMAT} | {key: getattr(settings, key) for key in keys} | fixed
    return tomli_w.dumps(msgspec.to_builtins(values)).encode()
