"""What holds on every board."""

from hypothesis import given
from hypothesis import strategies as st

from reference.simulator import Game, Totals, output_lines, parse_board, play_text
from tests.reference.simulator.model import Model
from tests.reference.simulator.support import board_text, games, output_matrices

seeds = st.just("classic") | st.integers(0, 2**32)
FAR_MORE_STEPS_THAN_NEEDED = 1_000_000


def cells_of(matrices):
    return "".join(row for matrix in matrices for row in matrix)


@given(games(), seeds)
def test_the_game_ends_and_obeys_the_laws(game, seed):
    before, start = game
    totals, output = play_text(board_text(*before), start, seed=seed, max_steps=FAR_MORE_STEPS_THAN_NEEDED)
    after = output_matrices(output)
    pairs = list(zip(cells_of(before), cells_of(after), strict=True))
    digits = [(int(old), int(new)) for old, new in pairs if old.isdigit()]

    assert totals.outcome != "step-limit"
    assert [list(map(len, matrix)) for matrix in after] == [list(map(len, matrix)) for matrix in before]
    assert all(old == new for old, new in pairs if old in "#*")
    assert all(0 <= new <= old for old, new in digits)
    assert totals.items == sum(old - new for old, new in digits) <= sum(old for old, _ in digits)
    assert totals.hazards <= 10 + totals.items // 4
    assert totals.outcome != "died" or totals.hazards >= 10
    assert totals.unvisited <= len(pairs) - sum(old != new for old, new in pairs)


@given(games(), seeds)
def test_the_engine_agrees_with_a_plain_reading_of_the_rules(game, seed):
    matrices, start = game
    model = Model(matrices, start, seed)
    outcome = model.play()
    visited, cells = len(model.visited), len(cells_of(matrices))

    totals, output = play_text(board_text(*matrices), start, seed=seed)

    assert totals == Totals(
        outcome, model.steps, model.items, model.hazards, visited, cells - visited, model.life
    )
    assert output_matrices(output) == [list(map("".join, matrix)) for matrix in model.matrices]


@given(games(), seeds, st.integers(1, 9))
def test_a_seed_gives_one_game_whatever_the_stride(game, seed, stride):
    matrices, start = game
    with parse_board(board_text(*matrices)) as board:
        with Game(board, start, seed=seed) as at_once:
            expected = at_once.play(), list(output_lines(at_once.matrices()))
        with Game(board, start, seed=seed) as in_strides:
            while in_strides.outcome is None:
                in_strides.advance(stride)
            assert (in_strides.play(), list(output_lines(in_strides.matrices()))) == expected


@given(games(), seeds, st.integers(0, 40))
def test_a_step_limit_only_cuts_longer_games(game, seed, limit):
    matrices, start = game
    whole = play_text(board_text(*matrices), start, seed=seed)
    cut = play_text(board_text(*matrices), start, seed=seed, max_steps=limit)
    if whole.totals.steps <= limit:
        assert cut == whole
    else:
        assert (cut.totals.outcome, cut.totals.steps) == ("step-limit", limit)
