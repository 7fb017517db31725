"""The one place for what is kept between runs: the folder `.cache/`, within `cache_limit`.

Any file here may be missing or damaged, and is then made again. A file is named by a digest of its key, and a
key holds all that the content depends on, so nothing is ever out of date: it is only no longer asked for.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from pathlib import Path
from threading import Lock
from typing import Self, TypeVar

import msgspec

from grader.course.settings import Settings
from grader.model.run import MEGABYTE
from grader.storage import digest, to_json, write_atomically

T = TypeVar("T")

FOLDER = ".cache"

_ROOM_MADE = 0.1  # of the limit, so that a full folder is not listed again at each write


class Shelf(Enum):
    """The kinds of thing that are kept, each with the ending of its files."""

    FINDINGS = ".json"
    CODE = ".code"  # tokens, and comparisons of them
    FILES = ".files"  # students' own, for the desk
    RUNS = ".runs"


# Runs go first, then students' files. They are large, and a rerun with no change needs neither.
_EXPENDABILITY = {Shelf.RUNS.value: 2, Shelf.FILES.value: 1}


class Store:
    """Many threads may use one store. A key is made of plain values."""

    def __init__(self, folder: Path, limit: int) -> None:
        self.folder, self._limit = folder, limit
        self._size = 0  # as of the last trim, plus what was written since
        self._lock = Lock()

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.out / FOLDER, settings.cache_limit * MEGABYTE)

    def read(self, shelf: Shelf, key: object) -> bytes:
        """Empty if nothing is kept."""
        self.touch(shelf, key)
        with suppress(OSError):
            return self._path(shelf, key).read_bytes()
        return b""

    def write(self, shelf: Shelf, key: object, content: bytes) -> None:
        write_atomically(self._path(shelf, key), content)
        with self._lock:
            self._size += len(content)
            if self._size > self._limit:
                self._trim_to(int(self._limit * (1 - _ROOM_MADE)))

    def load(self, shelf: Shelf, key: object, schema: type[T]) -> T | None:
        """None if the record is missing or damaged."""
        with suppress(msgspec.ValidationError, ValueError, RecursionError):
            return msgspec.convert(json.loads(self.read(shelf, key)), schema)
        return None

    def save(self, shelf: Shelf, key: object, record: object) -> None:
        self.write(shelf, key, to_json(record).encode())

    def remembered(self, shelf: Shelf, key: object, schema: type[T], make: Callable[[], T]) -> T:
        """The kept record, or else a new one, which is then kept."""
        if (record := self.load(shelf, key, schema)) is None:
            record = make()
            self.save(shelf, key, record)
        return record

    def touch(self, shelf: Shelf, key: object) -> None:
        """Count it as used now, so that the limit drops it later."""
        with suppress(OSError):
            os.utime(self._path(shelf, key))

    def drop(self, shelf: Shelf, key: object) -> None:
        self._path(shelf, key).unlink(missing_ok=True)

    def trim(self) -> None:
        """Drop what does not fit in the limit."""
        with self._lock:
            self._trim_to(self._limit)

    def _trim_to(self, room: int) -> None:
        """Among files that are equally expendable, those unused for longest go first."""
        files = []
        for path in self.folder.glob("[!.]*.*"):  # a draft's name starts with a dot
            with suppress(FileNotFoundError):
                facts = path.stat()
                files.append((_EXPENDABILITY.get(path.suffix, 0), -facts.st_mtime, facts.st_size, path))
        self._size = 0
        for *_, size, path in sorted(files):
            if self._size + size <= room:
                self._size += size
            else:
                path.unlink(missing_ok=True)

    def _path(self, shelf: Shelf, key: object) -> Path:
        return self.folder / f"{digest(key)}{shelf.value}"
