"""`labyrinth play --watch`: the walk, animated."""

import math
import time

import click
from rich.console import Console, ConsoleDimensions
from rich.live import Live
from rich.text import Text

from reference.simulator.game import BACKPACK_SIZE, FULL_LIFE, Game
from reference.simulator.matrix import CONTENT, SYMBOLS
from reference.simulator.palette import BOY, INK, look_of

_MOST_FRAMES_A_SECOND = 25
_CELL_WIDTH = 2
_LINES_AROUND_MATRIX = 4


def animate(game: Game, steps_a_second: int) -> None:
    """Play to the end on standard error, which leaves standard output to the result."""
    console = Console(stderr=True)
    if not console.is_interactive:
        click.echo("--watch needs a terminal; playing without it.", err=True)
        return
    stride = math.ceil(steps_a_second / _MOST_FRAMES_A_SECOND)
    with Live(console=console, auto_refresh=False) as live:
        game.advance(1)
        live.update(frame(game, console.size, console.encoding), refresh=True)
        while game.outcome is None:
            next_frame = time.monotonic() + stride / steps_a_second
            game.advance(stride)
            picture = frame(game, console.size, console.encoding)
            time.sleep(max(0, next_frame - time.monotonic()))
            live.update(picture, refresh=True)


def frame(game: Game, screen: ConsoleDimensions, encoding: str) -> Text:
    """His state, over as much of the matrix around him as fits the screen."""
    row, column = game.position
    rows = _window(row, screen.height - _LINES_AROUND_MATRIX, game.board.size)
    columns = _window(column, screen.width // _CELL_WIDTH, game.board.size)
    full, empty = "●○" if encoding.startswith("utf") else "o."

    text = Text(no_wrap=True, overflow="crop")
    text.append(f"Matrix {game.index + 1} of {game.board.count}", "bold")
    text.append(f"   lap {game.lap}   step {game.steps:,}   row {row}, column {column}\n")
    text.append("Life ").append((full * game.life).ljust(FULL_LIFE, empty), "red")
    text.append(f" {game.life:2}   Backpack ")
    text.append((full * game.backpack).ljust(BACKPACK_SIZE, empty), "yellow")
    text.append(f" {game.backpack}   Items {game.items:,}   Seed {game.seed}\n")
    for y in rows:
        text.append("\n")
        cells = game.matrix.row(y)
        for x in columns:
            text.append(*_cell(cells[x], is_here=(y, x) == (row, column)))
    return text


def _cell(cell: int, *, is_here: bool) -> tuple[str, str]:
    if is_here:
        return "@".ljust(_CELL_WIDTH), f"bold {INK} on {BOY}"
    return SYMBOLS[cell & CONTENT].ljust(_CELL_WIDTH), f"{INK} on {look_of(cell).value}"


def _window(focus: int, room: int, size: int) -> range:
    """At most `room` of the indices below `size`, around `focus`. It moves in jumps, to spare the eye."""
    room = max(1, min(room, size))
    jump = max(1, room // 3)
    first = max(0, min(focus // jump * jump - (room - jump) // 2, size - room))
    return range(first, first + room)
