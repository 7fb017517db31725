"""`grade similar`: rank pairs of programs by the code that they share."""

from pathlib import Path
from typing import Any

import click

from grader.classroom.cache import FOLDER as CACHE_FOLDER
from grader.classroom.code import CodeCache, class_code, starter_code, unread_files
from grader.classroom.commits import CommitChooser
from grader.classroom.copies import not_compared
from grader.classroom.records import RESULTS_FILE, SNAPSHOT_FOLDER, require_assignment
from grader.classroom.run import load_roster
from grader.classroom.teams import authors, form_teams
from grader.cli.options import config_option, json_option, load_settings, roster_options, tell
from grader.course.deadlines import parse_deadline
from grader.formats.catalogue import find_source
from grader.model.results import read_results
from grader.plan.starter import starter_tree
from grader.reports.pages import similar_page
from grader.reports.similar import PAGE, side_by_side
from grader.repos.snapshots import read_snapshot
from grader.similarity.pairs import Comparison, Pair
from grader.storage import to_json, write_atomically
from grader.text import counted, one_line, printable

_MOST_SHOWN = 50


@click.command("similar")
@roster_options
@config_option
@click.option("--assignment", metavar="NAME|FOLDER", help="Whose programs to compare.")
@click.option(
    "--top", type=click.IntRange(0), default=20, metavar="N", help="Pairs to give; 0 for all.  [default: 20]"
)
@json_option
def command(top: int, json_file: Path | None, **flags: Any) -> None:
    """Rank pairs of programs by the code that they share."""
    settings = load_settings(flags)
    roster = load_roster(settings, trusted_config=flags["config"] is not None)
    assignment, teams = find_source(settings).assignment(), form_teams(roster)
    require_assignment(settings.out, assignment.name)
    starter = starter_tree(settings)
    deadline = parse_deadline(settings.deadline, settings.timezone) if settings.deadline else None
    chooser = CommitChooser(settings, roster.folder, read_snapshot(settings.out / SNAPSHOT_FOLDER), deadline)
    results, cache = settings.out / RESULTS_FILE, CodeCache(settings.out / CACHE_FOLDER)
    graded = read_results(results).students if results.exists() else ()
    found, missing = class_code(assignment, teams, chooser, graded, cache)
    programs = {id: each.code for id, each in found.items() if each.code}
    for notice in roster.notices:
        tell(notice)
    for student, why in missing.items():
        tell(f"Left out {one_line(student)}: {one_line(why, 300)}")
    for student, paths in unread_files(found, starter).items():
        tell(f"{one_line(student)}: {not_compared(paths)}")

    comparison = Comparison(programs.items(), authors(teams), starter_code(starter, assignment))
    pairs = comparison.ranking(top)
    if json_file:
        write_atomically(json_file, to_json({"pairs": pairs}, indent=1) + "\n")
    shown = side_by_side(_worth_showing(pairs, comparison), comparison, programs, roster)
    write_atomically(settings.out / PAGE, similar_page(settings.name or assignment.name, shown))

    click.echo(f"Compared {counted(len(programs), 'program')}. No mark has changed.")
    standing_out = {each.pair for each in shown if each.stands_out}
    for pair in pairs:
        remark = "  (stands out)" if pair in standing_out else ""
        click.echo(f"  {pair.score:.2f}  {one_line(pair.a)}  {one_line(pair.b)}{remark}")
    click.echo(printable(f"{counted(len(shown), 'pair')} side by side, for staff: {settings.out / PAGE}"))


def _worth_showing(pairs: list[Pair], comparison: Comparison) -> list[Pair]:
    """One group of copies can fill the top. The class report sends staff here for the others too."""
    shown = pairs[:_MOST_SHOWN]
    seen = {id for pair in shown for id in (pair.a, pair.b)}
    for pair in comparison.standing_out():
        if not {pair.a, pair.b} <= seen:
            shown.append(pair)
            seen |= {pair.a, pair.b}
    return shown
