"""The keys of `assignment.toml`, and the values that each may have."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from grader.course.settings import Positive, Seconds, is_plain_path
from grader.course.toml import Name, Word, Words, mistake
from grader.formats.suites.tables import TestsKeys
from grader.model.checks import BUILDS, LOCATION, REFERENCE

RESERVED_IDS = (LOCATION, BUILDS, "runs", REFERENCE)

# Beyond 125, a shell's own codes begin.
_Status = Annotated[
    Annotated[int, Meta(ge=0, le=125)] | Literal["non-zero"],
    Meta(description='"non-zero" or a whole number from 0 to 125'),
]
# Names, or a table from the name that the program sees to the file here.
_Files = Annotated[
    tuple[Word, ...] | dict[str, str], Meta(description="a list or a table of names in quotes")
]
_OneOrMore = Annotated[
    str | Annotated[tuple[str, ...], Meta(min_length=1)],
    Meta(description="text in quotes, or a list of such"),
]
_ByOutput = Annotated[
    str | dict[str, str], Meta(description="text in quotes, or a table with such for each output")
]


@dataclass(frozen=True, kw_only=True)
class SharedKeys:
    """A case may give these, and otherwise has those at the top of the file."""

    output: _OneOrMore | None = None
    compare: str | None = None
    ignore: Words | None = None
    tolerance: float | None = None
    relative_tolerance: float | None = None
    cpu_limit: Seconds | None = None
    memory_limit: Positive | None = None


@dataclass(frozen=True)
class CaseKeys(SharedKeys):
    name: Name
    points: float = 1
    group: Name | None = None
    hidden: bool = False
    args: Words = ()
    stdin: str | None = None
    stdin_file: str | None = None
    files: _Files = ()
    file_texts: dict[str, str] = field(default_factory=dict)
    status: _Status = 0
    answer: _ByOutput | None = None
    answer_file: _ByOutput | None = None


@dataclass(frozen=True)
class GeneratedKeys(SharedKeys):
    points: float


@dataclass(frozen=True)
class TopKeys(SharedKeys):
    name: Name
    program: Name
    language: _OneOrMore | None = None
    reference: str | None = None
    module: str | None = None
    files: _Files = ()
    data: Words = ()
    verbatim: Words = ()
    build: Words = ()
    run: Words = ()
    tools: Words = ()
    packages: Words = ()
    case: tuple[CaseKeys, ...] = ()
    generated: GeneratedKeys | None = None
    tests: tuple[TestsKeys, ...] = ()


def plain_path(key: str, name: str) -> str:
    plain = name.removeprefix("./").removesuffix("/")
    if not is_plain_path(plain):
        raise mistake(key, f"{name!r} must be a relative path, written with / and without '..'")
    return plain


def optional_path(key: str, name: str | None) -> str | None:
    return None if name is None else plain_path(key, name)
