import pytest

from reference.simulator import Outcome
from reference.simulator.summary import Result, Spread, summarise, wilson_interval


@pytest.mark.parametrize(
    ("hits", "trials", "interval"), [(50, 100, (0.4038, 0.5962)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1))]
)
def test_wilson_interval(hits, trials, interval):
    assert wilson_interval(hits, trials) == pytest.approx(interval, abs=1e-4)


def test_summary():
    summary = summarise([Result(n, Outcome.WON if n > 75 else Outcome.DIED, n) for n in range(100, 0, -1)])
    won = summary.outcomes[Outcome.WON]
    assert (won.games, won.share, won.example_seed) == (25, 0.25, 76)
    assert summary.outcomes[Outcome.TRAPPED].example_seed is None
    assert summary.steps == Spread(50.5, pytest.approx(29.0115, abs=1e-4), 1, 25, 50, 75, 95, 100)


def test_one_game():
    assert summarise([Result(0, Outcome.WON, 7)]).steps == Spread(7, 0, 7, 7, 7, 7, 7, 7)
