"""What many games say about a board."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reference.simulator.game import Outcome

CONFIDENCE = 0.95


class Result(NamedTuple):
    seed: int
    outcome: Outcome
    steps: int


@dataclass(frozen=True)
class Share:
    games: int
    share: float
    low: float
    high: float
    example_seed: int | None


@dataclass(frozen=True)
class Spread:
    mean: float
    standard_deviation: float
    minimum: int
    p25: int
    median: int
    p75: int
    p95: int
    maximum: int


@dataclass(frozen=True)
class Summary:
    games: int
    outcomes: dict[Outcome, Share]
    steps: Spread


def summarise(results: Sequence[Result]) -> Summary:
    outcomes = {outcome: _share(outcome, results) for outcome in Outcome}
    return Summary(len(results), outcomes, _spread(sorted(result.steps for result in results)))


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """Unlike the normal approximation, it stays honest at shares of 0 and 1, which are common here."""
    z = statistics.NormalDist().inv_cdf((1 + CONFIDENCE) / 2)

    def lower_bound(count: int) -> float:
        if count == 0:
            return 0.0
        margin = z * math.sqrt(count * (trials - count) / trials + z * z / 4)
        return (count + z * z / 2 - margin) / (trials + z * z)

    return lower_bound(hits), 1 - lower_bound(trials - hits)


def _share(outcome: Outcome, results: Sequence[Result]) -> Share:
    seeds = [result.seed for result in results if result.outcome == outcome]
    low, high = wilson_interval(len(seeds), len(results))
    return Share(len(seeds), len(seeds) / len(results), low, high, min(seeds, default=None))


def _spread(ordered: Sequence[int]) -> Spread:
    def percentile(percent: int) -> int:
        return ordered[math.ceil(len(ordered) * percent / 100) - 1]

    return Spread(
        mean=statistics.fmean(ordered),
        standard_deviation=statistics.stdev(ordered) if len(ordered) > 1 else 0.0,
        minimum=ordered[0],
        p25=percentile(25),
        median=percentile(50),
        p75=percentile(75),
        p95=percentile(95),
        maximum=ordered[-1],
    )
