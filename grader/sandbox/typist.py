"""Linux: deciding when a program is given its next line, as someone at a terminal would.

An empty pipe is not enough. Java, for one, reads on while more is available, so a line that came straight
after the last would land in the same buffer. The next line therefore waits until the whole run is asleep,
which does not depend on how busy the machine is.
"""

import fcntl
import io
import struct
import termios
from contextlib import suppress
from pathlib import Path

from grader.sandbox.meter import Meter, threads_of

_LONGEST_WAIT = 0.25  # in CPU seconds, for a program that polls for input and so never sleeps
_COUNT = struct.Struct("i")


class Typist:
    def __init__(self, text: bytes, meter: Meter) -> None:
        self._lines, self._meter = io.BytesIO(text), meter
        self._pids: list[int] = []
        self._pids_as_of = 0  # how many processes had been admitted; listing them anew is slow
        self._cpu_when_read: float | None = None

    def is_all_read(self, pipe: int) -> bool:
        return _COUNT.unpack(fcntl.ioctl(pipe, termios.FIONREAD, bytes(_COUNT.size))) == (0,)

    def is_awaited(self) -> bool:
        """Whether the program is ready for more. Ask once it has read all that was typed."""
        if self._cpu_when_read is None:
            self._cpu_when_read = self._meter.cpu_seconds
        is_overdue = self._meter.cpu_seconds - self._cpu_when_read > _LONGEST_WAIT
        return self._lines.tell() == 0 or is_overdue or self._is_asleep()

    def next_line(self) -> bytes:
        """Empty at the end of the input."""
        self._cpu_when_read = None
        return self._lines.readline()

    def _is_asleep(self) -> bool:
        """Threads are looked at one by one. If none ran between two looks, all were asleep at once."""
        before = _sleepers(self._pids)
        if before is None:
            return False
        if self._pids_as_of != self._meter.admitted:
            self._pids = [process.pid for process in self._meter.processes()]
        if before != _sleepers(self._pids):
            return False
        self._pids_as_of = self._meter.admitted
        return True


def _sleepers(pids: list[int]) -> dict[str, bytes] | None:
    """How often each thread has left a CPU. None if any of them is at work."""
    switches = {}
    for pid in pids:
        for thread in threads_of(pid):
            with suppress(OSError):  # it has ended
                status = Path(f"/proc/{pid}/task/{thread}/status").read_bytes()
                if status.partition(b"\nState:\t")[2].startswith((b"R", b"D")):
                    return None
                switches[thread] = status.partition(b"\nvoluntary_ctxt_switches:")[2]
    return switches
