"""Reading what the driver wrote about a run. The student's code ran beside it, so nothing is assumed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import msgspec

from grader.api import Run
from grader.assignments.pytest_files.files import EVENTS


@dataclass(frozen=True)
class Event:
    state: Literal["unloaded", "collected", "started", "passed", "skipped", "failed"]
    name: str = ""  # of the test; empty for the file as a whole
    names: tuple[str, ...] = ()  # of all the tests that were collected
    message: str = ""  # of a failed assertion
    traceback: str = ""  # of any other error
    account: str = ""  # more to show


@dataclass(frozen=True)
class Report:
    latest: Mapping[str, Event]  # by test, in the order in which they ran
    collected: tuple[str, ...]
    unloaded: Event | None  # why the file could not be imported

    @property
    def unfinished(self) -> list[str]:
        """The test during which the run ended, and those after it."""
        finished = {name for name, event in self.latest.items() if event.state != "started"}
        return [name for name in self.collected if name not in finished]


def report_of(run: Run) -> Report:
    return _read(run.files.get(EVENTS, b""))


@lru_cache(maxsize=64)  # each test's check asks
def _read(content: bytes) -> Report:
    events = []
    for line in content.splitlines():
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            events.append(msgspec.json.decode(line, type=Event))
    return Report(
        latest={event.name: event for event in events if event.name},
        collected=tuple(name for event in events for name in event.names),
        unloaded=next((event for event in events if event.state == "unloaded"), None),
    )
