"""One run's standard streams, served without ever waiting for the program."""

import os
from contextlib import suppress

from grader.sandbox.capture import Capture

_CHUNK = 2**16


class Pipes:
    def __init__(self, stdin: bytes, stdout: Capture, stderr: Capture) -> None:
        (in_read, in_write), (out_read, out_write), (err_read, err_write) = os.pipe(), os.pipe(), os.pipe()
        # We hold on to the program's ends too, so that only output wakes us, and not its closing them.
        self.theirs = [in_read, out_write, err_write]
        self.captures = {out_read: stdout, err_read: stderr}
        self._input: int | None = in_write
        self._unsent = memoryview(stdin)
        for descriptor in (in_write, out_read, err_read):
            os.set_blocking(descriptor, False)

    def feed(self) -> bool:
        """Write as much input as fits, and say whether some is left."""
        if self._input is not None:
            with suppress(BlockingIOError):
                self._unsent = self._unsent[os.write(self._input, self._unsent) :]
            if not self._unsent:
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
