"""One run's standard input, output and error."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from grader.model.run import CUT_MARK

if TYPE_CHECKING:
    from grader.sandbox.typist import Typist  # Linux only

_CHUNK = 2**16


class Capture:
    """Keeps the start and the end of a stream, however long it is."""

    def __init__(self, keep: int) -> None:
        self.total = 0
        self._half = keep // 2
        self._kept = bytearray()

    def add(self, chunk: bytes) -> None:
        self.total += len(chunk)
        self._kept += chunk
        if len(self._kept) > 4 * self._half:
            del self._kept[self._half : -self._half]

    def value(self) -> bytes:
        if self.total <= 2 * self._half:
            return bytes(self._kept)
        return bytes(self._kept[: self._half] + CUT_MARK + self._kept[-self._half :])


class Pipes:
    """Feeds and reads a program without ever waiting for it."""

    def __init__(
        self,
        stdin: bytes,
        stdout: Capture,
        stderr: Capture,
        owner: tuple[int, int] | None,
        typist: "Typist | None",
    ) -> None:
        (in_read, in_write), (out_read, out_write), (err_read, err_write) = os.pipe(), os.pipe(), os.pipe()
        # Keep the program's ends open here too, so that poll wakes for output but not when it closes them.
        self.theirs = [in_read, out_write, err_write]
        if owner:  # or it could not open them again, as /dev/stdin and /dev/stdout
            for descriptor in self.theirs:
                os.fchown(descriptor, *owner)
        self.captures = {out_read: stdout, err_read: stderr}
        self._input: int | None = in_write
        self._unsent, self._typist = memoryview(b"" if typist else stdin), typist
        self.awaits_typist = False  # the program has read all that was typed, and there is more to come
        for descriptor in (in_write, out_read, err_read):
            os.set_blocking(descriptor, False)

    def feed(self) -> bool:
        """Write as much input as fits, and say whether some is left."""
        if self._input is None:
            return False
        if self._typist and not self._unsent:
            self.awaits_typist = self._typist.is_all_read(self.theirs[0])
            if not (self.awaits_typist and self._typist.is_awaited()):
                return True
            self._unsent, self.awaits_typist = memoryview(self._typist.next_line()), False
            self._typist = self._typist if self._unsent else None
        with suppress(BlockingIOError):
            self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        if not self._unsent and not self._typist:
            os.close(self._input)
            self._input = None
        return self._input is not None

    def read(self, descriptor: int) -> bool:
        try:
            self.captures[descriptor].add(os.read(descriptor, _CHUNK))
        except BlockingIOError:
            return False
        return True

    def drain(self) -> None:
        for descriptor in self.captures:
            while self.read(descriptor):
                pass

    def close(self) -> None:
        for descriptor in (*self.theirs, *self.captures, self._input):
            if descriptor is not None:
                os.close(descriptor)
