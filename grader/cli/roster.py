"""`grade --roster`: a whole class."""

from typing import Any

import click

from grader.classroom.own_settings import PERSONAL
from grader.classroom.run import RosterRun, load_roster, local_folders, open_run
from grader.cli.isolation import choose_isolation
from grader.cli.options import PATH, grading_options, load_settings, roster_options, tell
from grader.judge.plan import make_plan
from grader.markbook import Markbook
from grader.reports.summary import show_summary
from grader.reports.terminal import progress
from grader.toolchains.trial import require_all_working


@click.command()
@roster_options
@click.option(
    "--only", multiple=True, metavar="ID", help="Regrade this student. Settings given with it stay theirs."
)
@click.option("--deadline", metavar="TIME", help="Grade the last commit before this time.")
@click.option("--overrides", type=PATH, metavar="FILE", help="A CSV of id,score,reason.")
@click.option("--show-reasons/--hide-reasons", default=None, help="Whether students see overrides' reasons.")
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
    # One folder stands for all the students in it, so that the list stays short in a large class.
    private = sorted({folder.parent for folder in local_folders(roster)})
    plan = make_plan(settings, choose_isolation(settings, *private, required=True), kept_in=settings.out)
    require_all_working(plan.assignment, settings.limits, plan.isolation)
    given = PERSONAL if flags["config"] else [key for key, value in flags.items() if value is not None]
    with open_run(plan, roster, only, use_cache=not no_cache, given=given) as run:
        for notice in run.notices:
            tell(notice)
        try:
            with progress("Grading", len(run.students)) as update:
                run.grade(lambda result: update(len(run.graded), result.id))
        except KeyboardInterrupt:
            _report_so_far(run)
            raise
        results = Markbook(settings.out).save_run(run)
    show_summary(results, run.previous, settings.out)
    return int(any(student.score is None for student in results.students))


def _report_so_far(run: RosterRun) -> None:
    if run.graded:
        out = run.plan.settings.out
        results = Markbook(out).save_run(run)
        if run.previous:  # the next run can no longer tell which marks this one changed
            show_summary(results, run.previous, out)
    tell(f"{len(run.graded)} of {len(run.students)} are graded and kept. The same command carries on.")
