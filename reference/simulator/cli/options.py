"""What several subcommands take."""

import random
from pathlib import Path

import click

from reference.simulator.limits import DEFAULT_MAX_STEPS

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)

input_argument = click.argument("input_path", metavar="[INPUT]", type=FILE, default="dataset/input.data")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of text.")

max_steps_option = click.option(
    "--max-steps",
    type=click.IntRange(min=0),
    default=DEFAULT_MAX_STEPS,
    show_default=True,
    metavar="N",
    help="End a game as step-limit after N steps.",
)


def draw_seed() -> int:
    """Short enough to type again."""
    return random.randrange(1_000_000_000)
