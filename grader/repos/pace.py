"""Slowing down for a server that answers "too many requests". All students on it share one pace."""

import threading
import time

from grader.repos.process import pause

PAUSES = (2.0, 5.0, 15.0, 40.0, 60.0)
GAP_SECONDS = 1.0  # between commands after a refusal; each success shortens it by a tenth


class Pace:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next_turn = 0.0
        self._gap = 0.0
        self._pauses_taken = 0  # since the last success
        self._paused_at = 0.0

    def wait_for_turn(self) -> float:
        """Gives the time at which the turn came."""
        while True:
            with self._lock:
                now = time.monotonic()
                if now >= self._next_turn:
                    self._next_turn = now + self._gap
                    return now
                wait = self._next_turn - now
            pause(wait)

    def succeeded(self) -> None:
        with self._lock:
            self._pauses_taken = 0
            self._gap *= 0.9

    def refused(self, began: float) -> bool:
        """Make everyone wait. False once the longest pause has not helped."""
        with self._lock:
            if began < self._paused_at:
                return True  # another thread has already answered this burst of refusals
            if self._pauses_taken == len(PAUSES):
                return False
            self._paused_at = time.monotonic()
            self._next_turn = self._paused_at + PAUSES[self._pauses_taken]
            self._pauses_taken += 1
            self._gap = GAP_SECONDS
            return True


_paces: dict[str, Pace] = {}


def pace_of(server: str) -> Pace:
    return _paces.setdefault(server, Pace())
