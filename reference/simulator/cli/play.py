"""`labyrinth play`"""

import json
import time
from dataclasses import asdict
from pathlib import Path

import click

from reference.simulator.cli.files import check_distinct, check_writable, replacing, write_lines
from reference.simulator.cli.options import FILE, draw_seed, input_argument, json_option, max_steps_option
from reference.simulator.cli.prompt import ask_start
from reference.simulator.game import Game, Outcome, Totals
from reference.simulator.matrix import Position
from reference.simulator.reader import read_board
from reference.simulator.writer import output_lines

_MEANINGS = {
    Outcome.WON: "a whole lap found nothing to take",
    Outcome.DIED: "his life ran out",
    Outcome.TRAPPED: "he is walled in, with nothing left to take",
    Outcome.STEP_LIMIT: "stopped before the end",
}


@click.command()
@input_argument
@click.option("--start", type=(int, int), metavar="ROW COLUMN", help="From 0. Asked for if not given.")
@click.option("--seed", type=int, metavar="N", help="Play this game. Drawn and printed if not given.")
@click.option("--classic", is_flag=True, help="Use the original program's random numbers.")
@click.option(
    "-o", "--output", type=FILE, default="dataset/output.data", show_default=True, help="The final matrices."
)
@click.option("--picture", type=FILE, metavar="FILE.png", help="Draw where he walked.")
@json_option
@click.option("--watch", is_flag=True, help="Animate the walk in the terminal.")
@click.option(
    "--speed",
    type=click.IntRange(min=1),
    default=12,
    show_default=True,
    metavar="N",
    help="Steps a second for --watch.",
)
@max_steps_option
def play(
    input_path: Path,
    start: Position | None,
    seed: int | None,
    classic: bool,
    output: Path,
    picture: Path | None,
    as_json: bool,
    watch: bool,
    speed: int,
    max_steps: int,
) -> None:
    """Play one game.

    INPUT is dataset/input.data unless given.
    """
    if classic and seed is not None:
        raise click.UsageError("Give --seed or --classic, not both.")
    if seed is None and not classic:
        seed = draw_seed()
    _check_files(input_path, output, picture)

    with read_board(input_path) as board:
        start = start or ask_start(board.size)
        with Game(board, start, seed="classic" if seed is None else seed, max_steps=max_steps) as game:
            began = time.perf_counter()
            if watch:
                from reference.simulator.cli.watch import animate

                animate(game, speed)
            totals = game.play()
            seconds = time.perf_counter() - began
            if picture:
                _save_picture(game, picture)
            write_lines(output, output_lines(game.matrices()))

    if as_json:
        click.echo(json.dumps(asdict(totals) | {"seed": seed, "seconds": round(seconds, 6)}))
    else:
        click.echo(_report(totals, seed, seconds))


def _check_files(input_path: Path, output: Path, picture: Path | None) -> None:
    check_distinct(input=input_path, output=output, picture=picture)
    check_writable(output)
    if picture:
        if picture.suffix.lower() != ".png":
            raise click.UsageError("The name given to --picture must end in .png.")
        check_writable(picture)


def _save_picture(game: Game, path: Path) -> None:
    from reference.simulator.picture import draw_walk

    image = draw_walk(game)
    with replacing(path) as file:
        image.save(file, "PNG")


def _report(totals: Totals, seed: int | None, seconds: float) -> str:
    lines = {
        "Outcome": f"{totals.outcome} ({_MEANINGS[totals.outcome]})",
        "Steps": totals.steps,
        "Items": totals.items,
        "Hazards": totals.hazards,
        "Cells visited": totals.visited,
        "Cells not visited": totals.unvisited,
        "Life": totals.life,
        "Seed": "classic" if seed is None else seed,
        "Time": f"{seconds:.4f} s",
    }
    return "\n".join(f"{label}: {value}" for label, value in lines.items())
