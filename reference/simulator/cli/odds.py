"""`labyrinth odds`"""

import json
import sys
import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import click

from reference.simulator.cli.options import input_argument, json_option, max_steps_option
from reference.simulator.limits import MAX_GAMES
from reference.simulator.matrix import Position
from reference.simulator.summary import CONFIDENCE, Share, Summary, summarise


@click.command()
@input_argument
@click.option("--start", type=(int, int), required=True, metavar="ROW COLUMN", help="From 0.")
@click.option(
    "--games",
    type=click.IntRange(1, MAX_GAMES),
    default=1000,
    show_default=True,
    metavar="N",
    help="How many.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    show_default=True,
    metavar="N",
    help="The first game's seed.",
)
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Use at most N cores.")
@max_steps_option
@json_option
def odds(
    input_path: Path, start: Position, games: int, seed: int, jobs: int | None, max_steps: int, as_json: bool
) -> None:
    """Play many seeds, and report outcomes and steps.

    INPUT is dataset/input.data unless given. No file is written.
    """
    from reference.simulator.odds import available_cores, play_many

    began = time.perf_counter()
    seeds = range(seed, seed + games)
    cores = available_cores()
    results = play_many(input_path, start, seeds, max_steps=max_steps, jobs=min(jobs or cores, cores))
    progress = click.progressbar(
        results, games, file=sys.stderr, hidden=not sys.stderr.isatty(), update_min_steps=games // 100 or 1
    )
    with closing(results), progress:
        summary = summarise(list(progress))
    seconds = time.perf_counter() - began

    if as_json:
        click.echo(json.dumps(asdict(summary) | {"seed": seed, "seconds": round(seconds, 6)}))
    else:
        click.echo(_report(summary, seeds, seconds))


def _report(summary: Summary, seeds: range, seconds: float) -> str:
    steps = summary.steps
    return "\n".join(
        [
            f"Games: {summary.games:,} (seeds {seeds[0]} to {seeds[-1]}) in {seconds:.2f} s",
            "",
            _row("Outcome", "Games", "Share", f"{CONFIDENCE:.0%} interval", "Example seed"),
            *(_outcome_row(outcome, share) for outcome, share in summary.outcomes.items()),
            "",
            f"Steps: mean {steps.mean:,.1f}, standard deviation {steps.standard_deviation:,.1f}",
            f"  least {steps.minimum:,} | 25% {steps.p25:,} | median {steps.median:,}"
            f" | 75% {steps.p75:,} | 95% {steps.p95:,} | most {steps.maximum:,}",
        ]
    )


def _outcome_row(outcome: str, share: Share) -> str:
    example = "" if share.example_seed is None else str(share.example_seed)
    return _row(
        outcome, f"{share.games:,}", f"{share.share:.2%}", f"{share.low:.2%} to {share.high:.2%}", example
    )


def _row(outcome: str, games: str, share: str, interval: str, example: str) -> str:
    return f"{outcome:<10}{games:>10}{share:>10}{interval:>21}{example:>15}".rstrip()
