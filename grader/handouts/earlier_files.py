"""Telling what an earlier `grade init` wrote, and no one has changed, from a person's own files."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec

RECORD = ".grader/written.json"

_ONLY_A_KIT = re.compile(rb"\./\.grader/[\w.+-]+\.whl\s*")  # requirements.txt, also from before the record
_OUR_DATE = (1980, 1, 1, 0, 0, 0)  # of each entry in a zip file of ours
_OUR_ENTRIES = ("grader/__init__.py", "not_graded.json")  # in a kit, and in an autograder


def with_record(files: Mapping[str, bytes]) -> dict[str, bytes]:
    digests = {name: _digest(content) for name, content in files.items()}
    return {**files, RECORD: f"{json.dumps(digests, indent=1)}\n".encode()}


def is_untouched(folder: Path, name: str) -> bool:
    """Whether replacing the file loses nothing but what `grade init` made."""
    path = folder / name
    if path.suffix.lower() in (".whl", ".zip"):
        return _is_our_archive(path)
    content = path.read_bytes()
    if _ONLY_A_KIT.fullmatch(content):
        return True
    with suppress(OSError, msgspec.DecodeError):
        digests = msgspec.json.decode((folder / RECORD).read_bytes(), type=dict[str, str])
        return name == RECORD or digests.get(name) == _digest(content)
    return False


def _is_our_archive(path: Path) -> bool:
    """An entry that someone has changed or added has a later date."""
    with suppress(OSError, BadZipFile), ZipFile(path) as archive:
        is_ours = any(name in _OUR_ENTRIES for name in archive.namelist())
        return is_ours and all(entry.date_time == _OUR_DATE for entry in archive.infolist())
    return False


def _digest(content: bytes) -> str:
    """The same after git on Windows has changed the line ends."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
