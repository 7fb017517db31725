"""Writing chosen settings as a `grade.toml`."""

from collections.abc import Iterable

from grader.course.settings import Settings
from grader.course.toml import FORMAT, toml_value


def settings_file(settings: Settings, keys: Iterable[str], **fixed: object) -> bytes:
    values = {"format": FORMAT} | {key: getattr(settings, key) for key in keys} | fixed
    return "".join(f"{key} = {toml_value(value)}\n" for key, value in values.items()).encode()
