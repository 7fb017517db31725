"""A whole game in one call, for boards small enough to hold as text."""

from typing import NamedTuple

from reference.simulator.dice import Seed
from reference.simulator.game import Game, Totals
from reference.simulator.limits import DEFAULT_MAX_STEPS
from reference.simulator.matrix import Position
from reference.simulator.reader import parse_board
from reference.simulator.writer import output_lines


class Played(NamedTuple):
    totals: Totals
    output: str  # what `dataset/output.data` would hold


def play_text(
    text: str, start: Position, *, seed: Seed = "classic", max_steps: int = DEFAULT_MAX_STEPS
) -> Played:
    """Play the board that `text` gives in the input format."""
    with parse_board(text) as board, Game(board, start, seed=seed, max_steps=max_steps) as game:
        return Played(game.play(), "".join(output_lines(game.matrices())))
