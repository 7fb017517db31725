"""Keeping the start and the end of a stream, however long it is."""

from grader.sandbox.facts import CUT_MARK


class Capture:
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
