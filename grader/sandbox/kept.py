"""What one submission's runs and builds did, so that a later grading need not make them again."""

import marshal
import zlib
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from grader.model.run import MEGABYTE, Request, Run

MOST_BYTES = 64 * MEGABYTE  # of output and files, before compression

_FORMAT = 1


@dataclass(frozen=True)
class _KeptRun:
    run: Run
    wanted: tuple[str, ...]
    keep: int

    @property
    def size(self) -> int:
        return len(self.run.stdout) + len(self.run.stderr) + sum(map(len, self.run.files.values()))

    def serving(self, request: Request) -> Run | None:
        """None if the request wants other files or amounts, and this run's output may have been cut."""
        if (self.wanted, self.keep) == (request.wanted, request.keep):
            return self.run
        if self.size >= min(self.keep, request.keep):
            return None
        files = self.run.files
        order = sorted(files, key=lambda name: (name not in request.wanted, len(files[name]), name))
        return replace(self.run, files={name: files[name] for name in order})


class KeptRuns:
    """The runs of one submission, by key and turn.

    A request that is made twice gets two different runs, or a random program would seem repeatable.
    """

    def __init__(self, stored: bytes = b"") -> None:
        self.has_new = False
        self._asked: Counter[str] = Counter()
        self._earlier: dict[tuple[str, int], _KeptRun] = {}
        self._used: dict[tuple[str, int], _KeptRun] = {}
        self._room = MOST_BYTES
        with suppress(zlib.error, ValueError, EOFError, TypeError):  # damaged runs are made again
            version, entries = marshal.loads(zlib.decompress(stored))
            if version == _FORMAT:
                self._earlier = {
                    key: _KeptRun(Run(**run), wanted, keep) for key, run, wanted, keep in entries
                }

    def next_for(self, key: str, request: Request) -> Run | None:
        kept = self._earlier.get((key, self._asked[key]))
        return kept.serving(request) if kept else None

    def run(self, key: str, request: Request, make: Callable[[Request], Run]) -> Run:
        """The kept run, or else a new one. `key` is a digest of all that can change it."""
        turn = key, self._asked[key]
        if run := self.next_for(key, request):
            kept = self._earlier.pop(turn)
        else:
            run = make(request)
            kept, self.has_new = _KeptRun(run, request.wanted, request.keep), True
        self._asked[key] += 1
        if kept.size <= self._room:
            self._used[turn] = kept
            self._room -= kept.size
        return run

    def stored(self) -> bytes:
        """Runs that were not asked for this time stay while there is room, since a change may be undone."""
        entries, room = dict(self._used), self._room
        for turn, kept in self._earlier.items():
            if turn not in entries and kept.size <= room:
                entries[turn] = kept
                room -= kept.size
        # Not pickle, which could run code from a folder that someone else made.
        plain = [(turn, vars(kept.run), kept.wanted, kept.keep) for turn, kept in entries.items()]
        return zlib.compress(marshal.dumps((_FORMAT, plain)), level=1)
