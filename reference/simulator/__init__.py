"""The recurring labyrinth: a boy walks at random through a series of square matrices."""

from reference.simulator.board import Board
from reference.simulator.errors import LabyrinthError
from reference.simulator.game import Game, Outcome, Totals
from reference.simulator.generator import random_matrices
from reference.simulator.reader import parse_board, read_board
from reference.simulator.text import Played, play_text
from reference.simulator.writer import input_lines, output_lines

__all__ = [
    "Board",
    "Game",
    "LabyrinthError",
    "Outcome",
    "Played",
    "Totals",
    "input_lines",
    "output_lines",
    "parse_board",
    "play_text",
    "random_matrices",
    "read_board",
]
