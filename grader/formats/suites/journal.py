"""Reading the journal, in which a driver of ours writes an `Event` on each line as the tests go.

The student's code runs beside the driver and can write to the same file, so each event is signed. The driver
makes up a key and prints it before it loads that code. Standard output is a pipe, so the key cannot be read
back from it.
"""

import hashlib
import re
from contextlib import suppress
from functools import lru_cache

import msgspec

from grader.api import Run
from grader.formats.suites.report import Event, SuiteReport

DRIVERS_FOLDER = ".grader-tests"
JOURNAL = f"{DRIVERS_FOLDER}/events"

_KEY = re.compile(rb"^journal key (\w{32})", re.MULTILINE)
_KEY_LINE = re.compile(r"^journal key \w{32}\n?", re.MULTILINE)


def read_journal(run: Run, algorithm: str = "blake2b") -> SuiteReport:
    key = _KEY.search(run.stdout)
    return _read(run.files.get(JOURNAL, b""), key[1] if key else b"", algorithm)


def without_key(printed: str) -> str:
    return _KEY_LINE.sub("", printed)


def signature(key: bytes, event: Event, algorithm: str = "blake2b") -> str:
    """Of all that decides a mark. Each driver works out the same in its own language."""
    share = "" if event.share is None else f" {event.share!r}"
    signed = f"{event.state}{share} {event.doubt} {event.name}".encode(errors="replace")
    return hashlib.new(algorithm, key + signed).hexdigest()[:32]


@lru_cache(maxsize=64)  # each test's check asks
def _read(content: bytes, key: bytes, algorithm: str) -> SuiteReport:
    written = []
    for line in content.splitlines():
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            written.append(msgspec.json.decode(line, type=Event))
    events = [each for each in written if each.signature == signature(key, each, algorithm)]
    return SuiteReport(
        has_started=bool(key),
        collected={
            name: lasting for each in events for name, lasting in zip(each.names, each.lasting, strict=False)
        },
        latest={event.name: event for event in events if event.name},
        unloaded=next((event for event in events if event.state == "unloaded"), None),
        is_forged=len(events) < len(written),
        terms={name: terms for each in events for name, terms in zip(each.names, each.terms, strict=False)},
    )
