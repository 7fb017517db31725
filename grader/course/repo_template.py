"""Building a repository's address from a row: https://github.com/org/course-{username}."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote

from grader.errors import InputError

_FIELD = re.compile(r"\{([^{}]+)\}")
# Where a URL, and git's user@host:path, name the host.
_HOST = re.compile(r"[^/]*://[^/]*|[^/:]*:")
_WAY_OUT = re.compile(r"(^|/)[. ]*(/|$)|^[-~]|[:\\\x00-\x1f]")


class UnusableCellError(ValueError):
    """This row gets no address. The others are not affected."""


@dataclass(frozen=True)
class Template:
    """Messages never quote the text, which may hold a token."""

    text: str

    def __post_init__(self) -> None:
        if not self.fields or re.search("[{}]", _FIELD.sub("", self.text)):
            raise InputError("--repo-template must name a column in braces, as in .../course-{username}.")
        if (host := _HOST.match(self.text)) and "{" in host[0]:
            raise InputError("--repo-template must spell out the host: a column can only fill in the path.")

    @property
    def fields(self) -> list[str]:
        return _FIELD.findall(self.text)

    def fill(self, cells: Mapping[str, str]) -> str:
        for field, cell in cells.items():
            if not cell:
                raise UnusableCellError(f"{{{field}}} is blank")
            if _WAY_OUT.search(cell):
                raise UnusableCellError(f"{{{field}}} cannot be part of an address")
        escape = quote if "://" in self.text else str
        return _FIELD.sub(lambda field: escape(cells[field[1]]), self.text)
