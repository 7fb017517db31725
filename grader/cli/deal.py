"""`grade deal`: sharing the queue out among markers."""

from functools import partial
from typing import Any

import click

from grader.cli.options import config_option, marks_option, one_or_all_option
from grader.cli.review import open_desk
from grader.desk.markers import dealt
from grader.desk.queue import NOBODY
from grader.text import one_line


@click.command("deal")
@click.argument("markers", nargs=-1, metavar="[NAME]...")
@click.option("--clear", is_flag=True, help="Take back what was dealt. The roster's markers stay.")
@marks_option
@one_or_all_option
@config_option
def command(markers: tuple[str, ...], clear: bool, **flags: Any) -> None:
    """Share the work that waits for a person evenly among markers. With no NAME, show their progress."""
    names = [" ".join(each.split()) for each in markers]
    if names and clear:
        raise click.UsageError("--clear goes without names.")
    if any(each in ("", NOBODY) or "," in each for each in names):
        raise click.UsageError('Give each name by itself, as in: grade deal Ada "Alan T"')
    if len({each.casefold() for each in names}) < len(names):
        raise click.UsageError("A name is given twice.")
    desk = open_desk(flags)
    for sheet in desk.sheets():
        if names or clear:
            sheet.book.markbook.deal(partial(dealt, markers=names))
        queue = desk.queue(sheet.book.key)
        click.echo(f"{one_line(sheet.name)}: {queue.finished:,} of {queue.size:,} done")
        for share in queue.shares.values():
            if share.size:
                click.echo(f"  {one_line(share.marker or 'No marker')}: {share.finished:,} of {share.size:,}")
