import json
import os
import subprocess
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st
from rich.console import ConsoleDimensions

from reference.simulator import Game, parse_board
from reference.simulator.cli.watch import frame
from tests.reference.simulator.support import COMMAND, WIN, board_text


def test_a_frame_shows_life_backpack_and_the_boy():
    with parse_board(board_text(["*3#", "###", "##5"])) as board, Game(board, (0, 0), seed=7) as game:
        game.advance(4)
        assert frame(game, ConsoleDimensions(80, 24), "utf-8").plain.splitlines() == [
            "Matrix 1 of 1   lap 1   step 4   row 0, column 1",
            "Life ●●●●●●●●○○  8   Backpack ●●○○ 2   Items 2   Seed 7",
            "",
            "* @ # ",
            "# # # ",
            "# # 5 ",
        ]
        assert frame(game, ConsoleDimensions(80, 24), "ascii").plain.isascii()


@given(st.tuples(st.integers(0, 28), st.integers(0, 28)), st.integers(2, 70), st.integers(5, 40))
def test_he_stays_in_view_on_any_screen(start, width, height):
    with parse_board(board_text(["0" * 30] * 30)) as board, Game(board, start, seed=1) as game:
        lines = frame(game, ConsoleDimensions(width, height), "utf-8").plain.splitlines()
    assert len(lines) < height
    assert all(len(line) <= width for line in lines[3:])
    assert "@" in "".join(lines)


def test_watching_in_a_terminal_plays_the_same_game(tmp_path):
    screen, terminal = os.openpty()
    arguments = ["play", WIN, "--start", "1", "3", "--classic", "--json", "--watch", "--speed=500"]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm"},
        stdout=subprocess.PIPE,
        stderr=terminal,
    ) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(screen, 1 << 16):
                shown += chunk
        os.close(screen)
        assert json.load(process.stdout)["steps"] == 108
    assert b"step 1 " in shown
    assert b"step 108 " in shown
