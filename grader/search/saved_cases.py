"""The failing cases that fuzz runs keep, in the form of `grade.toml`'s own `[[case]]`."""

from collections.abc import Iterable
from pathlib import Path

import tomli_w

from grader.api import Assignment, Case
from grader.course.settings import AddedCase
from grader.course.toml import FORMAT, LARGEST_FILE, convert_values, read_toml, within
from grader.errors import InputError
from grader.plan.plan import parse_case
from grader.storage import write_atomically
from grader.text import file_stem

_HEADING = f"""\
# Cases that `grade fuzz` has seen fail, and now tries first.
# Copy a [[case]] into grade.toml to make it one of the fixed cases.
format = {FORMAT}
"""


def findings_file(root: Path, assignment: str) -> Path:
    return root / f".fuzz-{file_stem(assignment)}.toml"


def keepable(assignment: Assignment, case: Case) -> AddedCase | None:
    """None for a case that is hidden, is not plain text input, or that the assignment cannot parse."""
    try:
        files = {name: text if isinstance(text, str) else text.decode() for name, text in case.files.items()}
        added = AddedCase(case.args, case.stdin, files)
        parse_case(assignment, added)
    except (ValueError, InputError):
        return None
    return None if case.hidden or case.command or (case.harness and not case.stdin) else added


def read_findings(path: Path) -> list[AddedCase]:
    if not path.exists():
        return []
    table = read_toml(path)
    with within(f"{path}: "):
        return list(convert_values(table, {"case": tuple[AddedCase, ...]}).get("case", ()))


def write_findings(path: Path, cases: Iterable[AddedCase]) -> None:
    """Each case once, and no more of them than can be read back."""
    text = _HEADING
    for entry in dict.fromkeys(map(as_toml, cases)):
        if len(f"{text}\n{entry}".encode()) <= LARGEST_FILE:
            text += f"\n{entry}"
    write_atomically(path, text)


def as_toml(case: AddedCase) -> str:
    # Given a list of short cases, tomli-w would write them inline, which cannot be copied beside other cases.
    keys = {key: value for key, value in (("args", case.args), ("stdin", case.stdin)) if value}
    files = {"case": {"files": case.files}} if case.files else {}
    return "[[case]]\n" + tomli_w.dumps(keys) + tomli_w.dumps(files)
