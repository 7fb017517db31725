"""Blackboard: `Assignment_username_attempt_TIME_name.ext`, and for each attempt a receipt with no name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile

from grader.classroom.downloads.attempts import attempts_of
from grader.classroom.downloads.records import HandIn, Layout, Submitter
from grader.repos.archives import Member
from grader.repos.trees import MAX_FILE_BYTES
from grader.text.encodings import readable

# The word "attempt" is in the course's language.
_NAME = re.compile(
    r"(?P<whose>[^/]+?_[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<original>[^/]+)|\.txt)"
)
_WHO = re.compile(r"[^:\n]+: *(?P<name>.*) \((?P<username>[^()\n]+)\)")


def _read(files: Sequence[Member], program: str) -> Iterator[HandIn]:
    by_user: defaultdict[str, defaultdict[datetime, list[Member]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        if found := _NAME.fullmatch(file.path):
            with suppress(ValueError):
                time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
                by_user[found["whose"]][time].append(file)
    # The assignment's name and a username can both hold an underscore.
    places = zip(*(whose.split("_")[:-1] for whose in by_user), strict=False)
    assignment = "_".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, places))
    for whose, attempts in by_user.items():
        sources = tuple(file for each in attempts.values() for file in each)
        yield HandIn(
            (_submitter(whose, sources) or Submitter(whose.removeprefix(f"{assignment}_")),),
            attempts_of({time: _as_uploaded(each) for time, each in attempts.items()}, program),
            sources,
        )


def _original(file: Member) -> str | None:
    """None for a receipt."""
    found = _NAME.fullmatch(file.path)
    return found and found["original"]


def _as_uploaded(files: Sequence[Member]) -> tuple[Member, ...]:
    """With no file, the work may have been typed in. Then it is in the receipt, for a person to see."""
    named = tuple(each.at(name) for each in files if (name := _original(each)))
    return named or (files[0].at("receipt.txt"),)


def _submitter(whose: str, files: Sequence[Member]) -> Submitter | None:
    """A receipt begins with "Name: Full Name (username)"."""
    receipt = next((each for each in files if not _original(each) and each.size <= MAX_FILE_BYTES), None)
    found = _WHO.match(readable((receipt.read() or b"")[:1000])) if receipt else None
    if found and whose.endswith(f"_{found['username']}"):
        return Submitter(found["username"], found["name"])
    return None


BLACKBOARD = Layout("Blackboard", _read, class_list="the Grade Center's download, with usernames")
