"""The keys of `assignment.toml`, and the values that each may have.

docs/generate.py copies the fields' docstrings into the manual.
"""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from grader.course.settings import Positive, Seconds, is_plain_path
from grader.course.toml import Name, Word, Words, mistake
from grader.formats.functions.targets import ClassKeys, FunctionKeys, Share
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
    """The file to compare, or a list. `"-"` is standard output, the default, and `"/dev/stderr"` is standard
    error."""
    compare: str | None = None
    """[How output is compared](../set-work/comparing.md#compare); `"lines"` if unset."""
    ignore: Words | None = None
    """[What may differ](../set-work/comparing.md#what-may-differ), such as `["whitespace"]`."""
    tolerance: float | None = None
    """How far a number may be from the answer."""
    relative_tolerance: float | None = None
    """The same, as a share of the answer."""
    cpu_limit: Seconds | None = None
    """Seconds for one run. `grade.toml` outranks the top of this file, and a case outranks both."""
    memory_limit: Positive | None = None
    """MB for one run, in the same order."""


@dataclass(frozen=True)
class CaseKeys(SharedKeys):
    name: Name | None = None
    """Also gives the check's id: `Two lines` becomes `two-lines`. It is required, unless the case is for [a
    pattern of files](../set-work/own-assignments.md#a-folder-of-cases)."""
    points: float = 1
    """Earned in full or not at all."""
    group: Name | None = None
    """The cases of a group form one check, and earn their points only if all pass."""
    hidden: bool = False
    """Keeps the case [from students](../set-work/own-assignments.md#hidden-cases)."""
    args: Words = ()
    """The program's arguments, as a list."""
    command: Words = ()
    """[What to start](../set-work/own-assignments.md#a-command-of-its-own) in place of the program's own
    command, as a list of words."""
    stdin: str | None = None
    """Standard input, as text."""
    stdin_file: str | None = None
    """Standard input, from a file."""
    files: _Files = ()
    """Files to put beside the program for this case. A list, or a table that renames: `{"in.txt" =
    "cases/3.txt"}`."""
    file_texts: dict[str, str] = field(default_factory=dict)
    """More such files, written in place: `{"in.txt" = "1 2"}`."""
    status: _Status = 0
    """The exit status to expect, or `"non-zero"`. Unless it is 0, the answer may be empty. An uncaught Python
    exception never passes."""
    answer: _ByOutput | None = None
    """[The answer](../set-work/comparing.md#answers) as text, in place of the reference's."""
    answer_file: _ByOutput | None = None
    """The answer, from a file."""


@dataclass(frozen=True)
class GeneratedKeys(SharedKeys):
    points: float
    """For agreeing with the reference on all of the module's cases."""
    listed_share: Share = 0
    """The [share](../set-work/functions.md#points) of them that the module's `cases` earn one by one."""


@dataclass(frozen=True)
class TopKeys(SharedKeys):
    name: Name
    """Shown in reports."""
    program: Name
    """Its path in a student's repository."""
    home: str | None = None
    """The folder there in which the build and every run start, and where your files and tests are put. `"."`
    is the root. Unset, it is the program's folder, or with Java or Rust tests the one that holds `src`."""
    language: _OneOrMore | None = None
    """One [language](../set-work/languages.md), or a list to choose from. Unset, `program`'s ending
    decides."""
    reference: str | None = None
    """Your solution, in any allowed language: a file for the program, or a folder for `home`.
    It is not needed if every case has an answer."""
    starter: str | None = None
    """The code that students begin with, given like `reference`. It is taken neither for work nor for
    copying. With no reference, it gives [the list of tests](../set-work/test-files.md#without-a-solution)."""
    module: str | None = None
    """A [Python file](../set-work/own-assignments.md#the-module) with generated cases and property checks."""
    files: _Files = ()
    """[Your files](../set-work/own-assignments.md#your-files-in-the-build), laid over the student's before
    the build."""
    data: Words = ()
    """[Files and folders](../set-work/own-assignments.md#data-files) that the module reads."""
    verbatim: Words = ()
    """Answer and input files to use byte for byte, or patterns for them."""
    build: Words = ()
    """The [command that builds](../set-work/languages.md#your-own-commands) the program, as a list of
    words."""
    run: Words = ()
    """The command that starts it."""
    tools: Words = ()
    """Programs that the build needs, such as `["gcc"]`. A machine without one gives no mark."""
    packages: Words = ()
    """[Python packages](../set-work/languages.md#python-packages) that programs may import."""
    case: tuple[CaseKeys, ...] = ()
    """[Listed cases](#case)."""
    generated: GeneratedKeys | None = None
    """[Points for generated cases](#generated)."""
    tests: tuple[TestsKeys, ...] = ()
    """[Test files](#tests)."""
    function: tuple[FunctionKeys, ...] = ()
    """[Functions](#function) to compare with the reference's."""
    class_: tuple[ClassKeys, ...] = ()
    """[Classes](#class) to compare with the reference's."""
    forbid: Words = ()
    """Functions, methods and modules that Python work [may not use](../set-work/forbidding.md)."""
    allow_imports: Words | None = None
    """The only modules that it may import."""
    breach_cost: float | None = None
    """The points that breaking those two costs. Unset, a person decides."""


def plain_path(key: str, name: str) -> str:
    plain = name.removeprefix("./").removesuffix("/")
    if not is_plain_path(plain):
        raise mistake(key, f"{name!r} must be a relative path, written with / and without '..'")
    return plain


def optional_path(key: str, name: str | None) -> str | None:
    return None if name is None else plain_path(key, name)
