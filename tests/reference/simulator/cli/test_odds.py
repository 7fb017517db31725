import json
import statistics

import pytest

from reference.simulator import play_text
from tests.reference.simulator.support import DATA, board_text, labyrinth

BOARD = DATA / "cases/no-walls.data"


@pytest.mark.parametrize(
    "how", [(BOARD,), (BOARD, "--jobs", 1), ("/dev/stdin",)], ids=["all cores", "one", "pipe"]
)
def test_odds_are_those_of_the_single_games(how, tmp_path):
    text = BOARD.read_text()
    games = [play_text(text, (2, 7), seed=seed).totals for seed in range(5, 105)]

    run = labyrinth(
        "odds", *how, "--start", 2, 7, "--games", 100, "--seed", 5, "--json", cwd=tmp_path, stdin=text
    )

    odds = json.loads(run.stdout)
    for outcome, share in odds["outcomes"].items():
        assert share["games"] == sum(game.outcome == outcome for game in games)
        assert share["low"] <= share["share"] <= share["high"]
    assert odds["steps"]["mean"] == statistics.fmean(game.steps for game in games)
    assert (run.stderr, list(tmp_path.iterdir())) == ("", [])


def test_report(tmp_path):
    (tmp_path / "pocket").write_text(board_text(["13#", "###", "###"]))
    run = labyrinth("odds", "pocket", "--start", 0, 0, "--games", 20, cwd=tmp_path)
    lines = [" ".join(line.split()) for line in run.stdout.splitlines()]
    assert "trapped 20 100.00% 83.89% to 100.00% 0" in lines
    assert "won 0 0.00% 0.00% to 16.11%" in lines
    assert "Steps: mean 6.0, standard deviation 0.0" in lines


def test_a_bad_start(tmp_path):
    run = labyrinth("odds", BOARD, "--start", 99, 0, cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, "")
    assert "the start's row is 99" in run.stderr
