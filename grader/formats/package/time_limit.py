"""The time limit of a package that gives none, from how long its submissions take."""

import hashlib
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

import msgspec

from grader.api import Case
from grader.course.settings import Settings
from grader.errors import GraderError, InputError, MachineError
from grader.formats.package.reader import Problem
from grader.formats.package.rules import ALL_CASES, matches
from grader.formats.package.submissions import ACCEPTED, FiledProgram, trees_of
from grader.formats.source import ReferenceRunner
from grader.sandbox.packages import cache_folder
from grader.storage import write_atomically

_LONGEST_RUN = 60  # seconds, for a submission on one case
_TIME_LIMITS = ("cpu-limit", "wall-limit")


class _StoredLimit(msgspec.Struct):
    format: Literal[1]
    seconds: Annotated[float, msgspec.Meta(gt=0)]


def kept_limit(digest: str, measure: Callable[[], float], settings: Settings) -> float:
    """Measured once and stored, since measurements vary and a mark must not change from run to run."""
    name = f"time-limits/{digest[:12]}.json"
    is_for_a_class = settings.has_class or (settings.out / name).exists()
    file = (settings.out if is_for_a_class else cache_folder()) / name
    if file.exists():
        try:
            return msgspec.json.decode(file.read_bytes(), type=_StoredLimit).seconds
        except (OSError, ValueError) as error:
            raise InputError(f"{file} cannot be read ({error}). Move it away to measure anew.") from None
    seconds = measure()
    try:
        write_atomically(file, msgspec.json.encode(_StoredLimit(1, seconds)))
    except MachineError:
        if is_for_a_class:  # a single check can do without a cache
            raise
    return seconds


def inferred_limit(
    problem: Problem, cases: Sequence[Case], reference: ReferenceRunner, settings: Settings
) -> float:
    """The least limit that leaves room for every submission that is meant to finish in time."""
    timed = [each for each in problem.submissions if each.timed_on]
    accepted = [each for each in timed if each.folder == ACCEPTED and ALL_CASES in each.timed_on]
    others = [each for each in timed if each not in accepted]

    def limit_for(submissions: Sequence[FiledProgram], *, is_needed: bool) -> float:
        def measure() -> float:
            times = [time for each in submissions for time in _seconds_taken(each, cases, reference)]
            if is_needed and not times:
                raise InputError(
                    f"{problem.name} gives no time limit, and has no accepted submission that runs here to "
                    "measure one by. Give one with --cpu-limit."
                )
            step = problem.limits.time_resolution
            return round(step * max(1, math.ceil(max(times, default=0) * problem.time_multiplier / step)), 9)

        return kept_limit(_identity(problem, submissions), measure, settings)

    # Kept apart, so that a new wrong submission does not have the accepted ones timed anew.
    groups = [group for group in (accepted, others) if group] or [[]]
    return max(limit_for(group, is_needed=group is groups[0]) for group in groups)


def _seconds_taken(
    submission: FiledProgram, cases: Sequence[Case], reference: ReferenceRunner
) -> list[float]:
    """Empty if it does not build, or ends in a way that its verdict forbids. `grade verify` reports that."""
    timed = [
        replace(case, cpu_limit=_LONGEST_RUN)
        for case in cases
        if any(matches(pattern, case.name) for pattern in submission.timed_on)
    ]
    with suppress(GraderError):
        trials = reference.run_instead(submission.tree, timed)
        may_crash = "RTE" in submission.permitted
        if not any(trial.crash and (trial.run.limit in _TIME_LIMITS or not may_crash) for trial in trials):
            return [trial.run.seconds for trial in trials]
    return []


def _identity(problem: Problem, submissions: Sequence[FiledProgram]) -> str:
    inputs = [(case.args, case.stdin, case.files) for case in problem.data.cases()]
    facts = [inputs, trees_of(submissions), problem.time_multiplier, problem.limits.time_resolution]
    some_cases = [each.timed_on for each in submissions if ALL_CASES not in each.timed_on]
    return hashlib.sha256(ascii([*facts, *some_cases]).encode()).hexdigest()
