"""The time limit of a package that gives none, from how long its accepted submissions take."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

import msgspec

from grader.api import Assignment, Tree
from grader.assignments.package.reading import Problem
from grader.assignments.source import RunReference
from grader.course.settings import Settings
from grader.errors import GraderError, InputError, MachineError
from grader.sandbox.packages import cache_folder
from grader.storage import write_atomically

_LONGEST_RUN = 60  # seconds, for an accepted submission on one case


class _Stored(msgspec.Struct):
    format: Literal[1]
    seconds: Annotated[float, msgspec.Meta(gt=0)]


def kept_limit(digest: str, measure: Callable[[], float], settings: Settings) -> float:
    """No two measurements are the same, and a mark must not change from one run to the next."""
    name = f"time-limits/{digest[:12]}.json"
    is_for_a_class = settings.roster is not None or (settings.out / name).exists()
    file = (settings.out if is_for_a_class else cache_folder()) / name
    if file.exists():
        try:
            return msgspec.json.decode(file.read_bytes(), type=_Stored).seconds
        except (OSError, ValueError) as error:
            raise InputError(f"{file} cannot be read ({error}). Move it away to measure anew.") from None
    seconds = measure()
    try:
        write_atomically(file, msgspec.json.encode(_Stored(1, seconds)))
    except MachineError:
        if is_for_a_class:  # a single check can do without a cache
            raise
    return seconds


def measure_limit(
    problem: Problem, assignment: Assignment, accepted: Sequence[Tree], run_reference: RunReference
) -> float:
    cases = [replace(case, cpu_limit=_LONGEST_RUN) for case in assignment.cases]

    def seconds_taken(tree: Tree) -> list[float]:
        # One that cannot be built or run has no say. `grade verify` reports it.
        with suppress(GraderError):
            trials = run_reference(replace(assignment, reference=lambda: tree), cases)
            if not any(trial.crash for trial in trials):
                return [trial.run.seconds for trial in trials]
        return []

    times = [seconds for tree in accepted for seconds in seconds_taken(tree)]
    if not times:
        raise InputError(
            f"{problem.name} gives no time limit, and has no accepted submission that runs here to measure "
            "one by. Give one with --cpu-limit."
        )
    step = problem.limits.time_resolution
    return step * max(1, math.ceil(max(times) * problem.time_multiplier / step))
