"""The instructor's own settings for pytest: those that decide which tests there are, and when they pass."""

import configparser
import posixpath
import tomllib
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from grader.errors import InputError
from grader.text.encodings import decode

# In the order in which pytest looks, each with the sections that may hold its settings.
_SECTIONS = {
    "pytest.toml": ("pytest",),
    "pytest.ini": ("pytest",),
    "pyproject.toml": ("tool.pytest.ini_options", "tool.pytest"),
    "tox.ini": ("pytest",),
    "setup.cfg": ("tool:pytest",),
}
# The rest would change how the driver runs, as `addopts` may, or let the student's files in too early.
_OBEYED = (
    *("python_classes", "python_functions", "filterwarnings", "markers", "usefixtures"),
    *("xfail_strict", "strict_xfail", "empty_parameter_set_mark", "asyncio_", "anyio_", "mock_"),
)
_MISSED = ("addopts", "timeout")  # these too can change a verdict
_TIMEOUT_MARK = "timeout: seconds"  # the driver stands in for the plug-in that would declare it


def settings_file(test: str, files: Mapping[str, bytes]) -> str | None:
    """The nearest one in the test's folder or above it."""
    folders = test.split("/")[:-1]
    paths = (
        posixpath.join(*folders[:depth], name) for depth in range(len(folders), -1, -1) for name in _SECTIONS
    )
    return next((path for path in paths if path in files and _settings_in(path, files[path])), None)


def ini_for(test: str, files: Mapping[str, bytes]) -> bytes:
    """The file with which the driver starts pytest."""
    obeyed = {key: _lines(value) for key, value in _settings(test, files).items() if key.startswith(_OBEYED)}
    obeyed["markers"] = [*obeyed.get("markers", ()), _TIMEOUT_MARK]
    entries = (f"{key} = " + "\n    ".join(lines) for key, lines in obeyed.items())
    return "\n".join(["[pytest]", *entries, ""]).encode()


def is_collected(test: str, files: Mapping[str, bytes]) -> bool | None:
    """By a bare `pytest`, as far as `testpaths` and `python_files` tell."""
    settings = _settings(test, files)
    folders, names = (
        " ".join(_lines(settings.get(key, ""))).split() for key in ("testpaths", "python_files")
    )
    path = posixpath.relpath(test, posixpath.dirname(settings_file(test, files) or "") or ".")
    within = (posixpath.normpath(each) for each in folders)
    if folders and not any(each == "." or fnmatchcase(f"{path}/", f"{each}/*") for each in within):
        return False
    return any(fnmatchcase(f"/{path}", f"*/{each}") for each in names) if names else None


def not_obeyed(test: str, files: Mapping[str, bytes]) -> list[str]:
    settings = _settings(test, files)
    return [key for key in _MISSED if settings.get(key)]


def _settings(test: str, files: Mapping[str, bytes]) -> Mapping[str, Any]:
    path = settings_file(test, files)
    return _settings_in(path, files[path]) if path else {}


def _settings_in(path: str, content: bytes) -> Mapping[str, Any]:
    if b"pytest" not in content.replace(b"\0", b""):
        return {}
    text = decode(content, path).content
    try:
        sections = _toml_sections(text) if path.endswith(".toml") else _ini_sections(text)
    except (configparser.Error, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    return next(filter(None, map(sections.get, _SECTIONS[posixpath.basename(path)])), {})


def _ini_sections(text: str) -> dict[str, Any]:
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes="#")
    parser.read_file(text.splitlines())
    return {name: dict(parser[name]) for name in parser.sections()}


def _toml_sections(text: str) -> dict[str, Any]:
    """By dotted name."""

    def within(table: Mapping[str, Any], prefix: str) -> Iterable[tuple[str, Any]]:
        for name, inner in table.items():
            if isinstance(inner, dict):
                yield from ((prefix + name, inner), *within(inner, f"{prefix}{name}."))

    return dict(within(tomllib.loads(text), ""))


def _lines(value: object) -> list[str]:
    text = "\n".join(map(str, value)) if isinstance(value, list) else str(value)
    return text.strip().splitlines()
