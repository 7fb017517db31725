"""`labyrinth generate`"""

from pathlib import Path

import click

from reference.simulator.cli.files import check_writable, write_lines
from reference.simulator.cli.options import FILE, draw_seed
from reference.simulator.generator import DEFAULT_HAZARDS, DEFAULT_WALLS, random_matrices
from reference.simulator.writer import input_lines


@click.command(context_settings={"show_default": True})
@click.option("--size", type=int, required=True, metavar="N", help="Rows and columns of each matrix.")
@click.option("--count", type=int, required=True, metavar="K", help="The number of matrices.")
@click.option("--seed", type=int, metavar="N", help="Make this board. Drawn and printed if not given.")
@click.option("--walls", default=DEFAULT_WALLS, metavar="SHARE", help="A cell's chance of being a wall.")
@click.option("--hazards", default=DEFAULT_HAZARDS, metavar="SHARE", help="Its chance of being a hazard.")
@click.option("-o", "--output", type=FILE, required=True, help="The file to write.")
def generate(size: int, count: int, seed: int | None, walls: float, hazards: float, output: Path) -> None:
    """Write a random input file."""
    if seed is None:
        seed = draw_seed()
    matrices = random_matrices(size, count, seed=seed, walls=walls, hazards=hazards)
    check_writable(output)
    write_lines(output, input_lines(size, count, matrices))
    click.echo(f"Wrote a board of {size} x {size} x {count}. Seed: {seed}", err=True)
