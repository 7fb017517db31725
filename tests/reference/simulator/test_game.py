import subprocess
import sys

import pytest

from reference.simulator import LabyrinthError, Totals, play_text
from tests.reference.simulator.support import WIN, board_text

either_dice = pytest.mark.parametrize("seed", ["classic", 7])


def play(*matrices, seed, start=(0, 0)):
    return play_text(board_text(*matrices), start, seed=seed).totals


@either_dice
def test_an_empty_pocket_traps_him_at_once(seed):
    assert play(["00#", "###", "##9"], seed=seed) == Totals("trapped", 1, 0, 0, 1, 8, 10)


@either_dice
def test_a_pocket_traps_him_with_its_last_item(seed):
    assert play(["13#", "###", "##9"], seed=seed) == Totals("trapped", 6, 4, 0, 2, 7, 10)


@either_dice
def test_a_pocket_with_a_hazard_kills_him(seed):
    assert play(["0*#", "###", "###"], seed=seed) == Totals("died", 20, 0, 10, 2, 7, 0)


@either_dice
def test_a_diagonal_gap_is_a_way_out(seed):
    assert play(["0##", "#0#", "##0"], seed=seed).outcome == "won"


@either_dice
def test_he_goes_no_further_after_dying_on_an_entry(seed):
    corridor = ["*0", "##"]
    assert play(*[corridor] * 12, seed=seed) == Totals("died", 19, 0, 10, 19, 29, 0)


@either_dice
def test_dying_on_the_last_exit_is_no_win(seed):
    assert play(*[["**", "##"]] * 5, seed=seed).outcome == "died"


@either_dice
def test_the_fourth_item_gives_a_life(seed):
    assert play(["*4", "##"], seed=seed) == Totals("won", 10, 4, 5, 2, 2, 6)


@either_dice
def test_a_start_with_only_walls_around_it_is_drawn_again(seed):
    assert play(["9###", "####", "##10", "####"], seed=seed) == Totals("won", 4, 1, 0, 2, 14, 10)


def test_a_board_kept_on_disk_keeps_its_changes_from_lap_to_lap():
    corridor = [row.ljust(600, "#") for row in [""] * 598 + ["2", "3"]]
    totals = play(*[corridor] * 4, seed=1, start=(598, 0))
    assert (totals.outcome, totals.steps, totals.items, totals.visited) == ("won", 32, 20, 8)


def test_seeds_give_different_games():
    assert len({play_text(WIN.read_text(), (1, 3), seed=seed) for seed in range(10)}) == 10


@pytest.mark.parametrize(("start", "cause"), [((2, 0), "row is 2"), ((0, -1), "column is -1")])
def test_a_start_off_the_board(start, cause):
    with pytest.raises(LabyrinthError, match=f"{cause}, but rows and columns run from 0 to 1"):
        play(["00", "00"], seed=1, start=start)


def test_the_library_needs_only_the_standard_library():
    code = "import sys; old = {*sys.modules}; import reference.simulator; print(*{*sys.modules} - old)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {"reference"}
