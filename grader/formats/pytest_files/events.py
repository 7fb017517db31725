"""Reading what the driver wrote about a run. The student's code ran beside it, so nothing is assumed."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import msgspec

from grader.api import Run
from grader.formats.pytest_files.files import EVENTS
from grader.formats.pytest_files.inside.journal import KEY_PREFIX, signature


@dataclass(frozen=True)
class Event:
    state: Literal["unloaded", "collected", "started", "passed", "skipped", "failed", "xfailed"]
    name: str = ""  # of the test; empty for the file as a whole
    names: tuple[str, ...] = ()  # of all the tests that were collected
    lasting: tuple[str, ...] = ()  # for each of those, a name that does not depend on its place
    message: str = ""  # of a failed assertion; or why it was skipped
    traceback: str = ""  # of any other error
    account: str = ""  # more to show
    by_program: bool = False  # the student's code skipped it, and not the test's
    doubt: str = ""  # why a pass cannot be believed; see fakes.py
    replaced: tuple[str, ...] = ()  # the tools that the program replaced, if that is the doubt
    signature: str = ""


@dataclass(frozen=True)
class Report:
    latest: Mapping[str, Event]  # by test, in the order in which they ran
    collected: Mapping[str, str]  # from each test's name to its lasting one
    unloaded: Event | None  # why the file could not be imported
    is_forged: bool

    @property
    def unfinished(self) -> list[str]:
        """The test during which the run ended, and those after it."""
        finished = {name for name, event in self.latest.items() if event.state != "started"}
        return [name for name in self.collected if name not in finished]


def report_of(run: Run) -> Report:
    return _read(run.files.get(EVENTS, b""), journal_key(run))


def journal_key(run: Run) -> bytes:
    """Empty if the driver never got as far as the program."""
    found = re.search(rb"^%b(\w{32})" % KEY_PREFIX, run.stdout, re.MULTILINE)
    return found[1] if found else b""


@lru_cache(maxsize=64)  # each test's check asks
def _read(content: bytes, key: bytes) -> Report:
    written = []
    for line in content.splitlines():
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            written.append(msgspec.json.decode(line, type=Event))
    events = [each for each in written if each.signature == signature(key, each.state, each.name, each.doubt)]
    return Report(
        latest={event.name: event for event in events if event.name},
        collected={
            name: lasting for each in events for name, lasting in zip(each.names, each.lasting, strict=False)
        },
        unloaded=next((event for event in events if event.state == "unloaded"), None),
        is_forged=len(events) < len(written),
    )
