"""Runs with less than their usual time: after a hang, or under a limit on the whole grading."""

import math
import time
from dataclasses import dataclass, replace

from grader.api import Failure
from grader.model.run import Limits

OUT_OF_TIME = Failure(
    "The time for the whole grading ran short, so this case did not get its usual time.",
    "Mend the cases that hang or are slow first. They used up the time.",
    "out-of-time",
)

_BRIEF_SHARE, _BRIEFEST_SECONDS = 0.1, 0.3


def brief(limits: Limits) -> Limits:
    seconds = max(limits.cpu_seconds * _BRIEF_SHARE, min(limits.cpu_seconds, _BRIEFEST_SECONDS))
    return replace(limits, cpu_seconds=seconds)


@dataclass
class Clock:
    """Ends the grading before a host's own timeout, which would lose every point."""

    ends_at: float = math.inf  # as time.time()
    hangs: int = 0

    def allowed(self, limits: Limits) -> Limits | None:
        """What the next run can have, or None if there is no time for it.

        The more runs have hung, the smaller its share, so that the cases that would pass still get a turn.
        """
        left = self.ends_at - time.time()
        share = left / (2 * self.hangs + 1)
        # Halving keeps the limits few: each needs a sandbox.
        while limits.wall_seconds > share and limits.cpu_seconds >= 2 * _BRIEFEST_SECONDS:
            limits = replace(limits, cpu_seconds=limits.cpu_seconds / 2)
        return limits if limits.wall_seconds <= left else None
