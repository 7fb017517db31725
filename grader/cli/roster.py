"""`grade --roster`: a whole class."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.cli.options import PATH, grading_options, load_settings, roster_options
from grader.course.settings import FILE_NAME, Settings
from grader.errors import InputError

if TYPE_CHECKING:
    from grader.course.roster import Roster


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
    roster = load_roster(settings, trusted_config=flags["config"] is not None)

    from grader.cli.roster_run import run_roster  # the other commands start quicker without it

    return run_roster(settings, roster, only, use_cache=not no_cache)


def load_roster(settings: Settings, *, trusted_config: bool) -> "Roster":
    from grader.course.roster import read_roster

    if settings.roster is None:
        raise click.UsageError("Give a roster with --roster FILE.")
    roster = read_roster(
        settings.roster,
        template=settings.repo_template,
        encoding=settings.encoding,
        timezone=settings.timezone,
        columns=settings.columns,
    )
    if not trusted_config and Path(FILE_NAME).exists():
        here = Path.cwd()
        if any(here.is_relative_to(folder) for folder in local_folders(roster)):
            raise InputError(
                f"The {FILE_NAME} here lies inside a student's work. Run from elsewhere, or use --config."
            )
    return roster


def local_folders(roster: "Roster") -> Iterator[Path]:
    from grader.repos.address import parse_address
    from grader.repos.errors import RepositoryError

    for student in roster.students:
        with suppress(RepositoryError):
            if path := parse_address(student.repo, roster.folder).path:
                yield path.resolve()
