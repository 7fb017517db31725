"""`grade --roster`: a whole class."""

from typing import Any

import click

from grader.cli.options import PATH, grading_options, load_settings, roster_options


@click.command()
@roster_options
@click.option("--only", multiple=True, metavar="ID", help="Regrade this student, and keep the other marks.")
@click.option("--deadline", metavar="TIME", help="Grade the last commit before this time.")
@click.option("--overrides", type=PATH, metavar="FILE", help="A CSV of id,score,reason.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on a Dask cluster.")
@click.option("--no-cache", is_flag=True, help="Grade unchanged work again.")
@grading_options
@click.pass_context
def command(context: click.Context, /, only: tuple[str, ...], no_cache: bool, **flags: Any) -> int | None:
    """Grade a class with `grade --roster FILE`, or use one of the commands below."""
    if context.invoked_subcommand:
        if only or no_cache or any(value is not None and value is not False for value in flags.values()):
            raise click.UsageError(f"Put the options after `{context.invoked_subcommand}`.")
        return None
    settings = load_settings(flags)
    if settings.roster is None:
        click.echo(context.get_help(), err=True)
        return 2

    from grader.cli.roster_run import run_roster  # the other commands start quicker without it

    return run_roster(settings, only, trusted_config=flags["config"] is not None, use_cache=not no_cache)
