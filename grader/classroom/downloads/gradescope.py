"""Gradescope: a folder `submission_N` for each, and `submission_metadata.yml`, which says whose it is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

import msgspec

from grader.classroom.downloads.records import HandIn, Layout, Submitter
from grader.errors import InputError
from grader.repos.archives import Member
from grader.repos.trees import MAX_TOTAL_BYTES
from grader.repos.uploads import Attempt
from grader.text import one_line

_METADATA = "submission_metadata.yml"
# Each earlier run's output is in the file too, and would take minutes to parse.
_BULK = re.compile(rb"^  :(?:results|history):.*\n(?:(?:   .*|  - .*|[ \r]*)\n)*+", re.MULTILINE)


class _Person(msgspec.Struct, rename=lambda field: f":{field}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Described(msgspec.Struct, rename=lambda field: f":{field}"):
    submitters: list[_Person]
    created_at: str


def _read(files: Sequence[Member], program: str) -> Iterator[HandIn]:
    metadata = next((each for each in files if each.path == _METADATA), None)
    folders = defaultdict(list)
    for file in files:
        folders[file.path.partition("/")[0]].append(file)
    if metadata is None:
        if folders and all(re.fullmatch(r"submission_\d{6,}", name) for name in folders):
            raise InputError(
                f"This export from Gradescope lacks {_METADATA}, which says whose each folder is."
            )
        return
    seen: set[str] = set()
    for time, name, people in sorted(_submissions(metadata), key=lambda each: each[0], reverse=True):
        submitters = tuple(each for each in map(_submitter, people) if each.id and each.id not in seen)
        seen.update(each.id for each in submitters)
        if submitters and folders[name]:
            own = tuple(replace(each, path=each.path.removeprefix(f"{name}/")) for each in folders[name])
            # Not the folder's name, which changes with each new attempt.
            group = "+".join(sorted(each.id for each in submitters)) if submitters[1:] else ""
            yield HandIn(submitters, (Attempt(own, time),), tuple(folders[name]), group)


def _submitter(person: _Person) -> Submitter:
    return Submitter(person.sid or person.email, person.name, (person.email,))


def _submissions(metadata: Member) -> list[tuple[datetime, str, list[_Person]]]:
    import yaml  # slow to import

    try:
        text = _BULK.sub(b"", (metadata.size <= MAX_TOTAL_BYTES and metadata.read()) or b"")
        # This loader makes only text, so an id such as 007 stays as it is.
        described = msgspec.convert(yaml.load(text, yaml.BaseLoader), dict[str, _Described])
        return [(_time(each.created_at), name, each.submitters) for name, each in described.items()]
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{_METADATA} cannot be read ({one_line(str(error))}). Export it again.") from None


def _time(text: str) -> datetime:
    """Ruby writes 2026-03-31 20:59:07.938335000 Z."""
    return datetime.strptime(re.sub(r"\.\d+", "", text), "%Y-%m-%d %H:%M:%S %z")


GRADESCOPE = Layout("Gradescope", _read, (_METADATA,), "a list with student ids or e-mail addresses")
