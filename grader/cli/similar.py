"""`grade similar`: rank pairs of programs by the code that they share."""

from pathlib import Path
from typing import Any

import click

from grader.classroom.code import KeptCode, class_code, starter_code, unread_files
from grader.classroom.commits import CountedWork
from grader.classroom.copies import not_compared
from grader.classroom.records import require_assignment
from grader.classroom.run import load_roster
from grader.classroom.store import Store
from grader.classroom.teams import authors
from grader.cli.options import config_option, json_option, load_settings, roster_options, tell
from grader.formats.catalogue import find_source
from grader.plan.starter import starter_tree
from grader.reports.pages import similar_page
from grader.reports.similar import PAGE, side_by_side
from grader.similarity.pairs import Pair, SimilarityIndex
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
    assignment = find_source(settings).assignment()
    require_assignment(settings.out, assignment.name)
    starter = starter_tree(settings, assignment)
    work = CountedWork(settings, roster, assignment.name)
    kept = KeptCode(Store.of(settings))
    found, missing = class_code(assignment, work, kept, ignore_folders=settings.ignore_folders)
    programs = {id: each.code for id, each in found.items() if each.code}
    for notice in roster.notices:
        tell(notice)
    for student, why in missing.items():
        tell(f"Left out {one_line(student)}: {one_line(why, 300)}")
    for student, paths in unread_files(found, starter).items():
        tell(f"{one_line(student)}: {not_compared(paths)}")

    index = SimilarityIndex(programs.items(), authors(work.teams), starter_code(starter, assignment))
    pairs = index.ranking(top)
    if json_file:
        write_atomically(json_file, to_json({"pairs": pairs}, indent=1) + "\n")
    shown = side_by_side(_worth_showing(pairs, index), index, programs, roster)
    write_atomically(settings.out / PAGE, similar_page(settings.name or assignment.name, shown))

    click.echo(f"Compared {counted(len(programs), 'program')}. No mark has changed.")
    standing_out = {each.pair for each in shown if each.stands_out}
    for pair in pairs:
        remark = "  (stands out)" if pair in standing_out else ""
        click.echo(f"  {pair.score:.2f}  {one_line(pair.a)}  {one_line(pair.b)}{remark}")
    click.echo(printable(f"{counted(len(shown), 'pair')} side by side, for staff: {settings.out / PAGE}"))


def _worth_showing(pairs: list[Pair], index: SimilarityIndex) -> list[Pair]:
    """The top pairs, and any other that stands out: one large group of copies can fill the top."""
    shown = pairs[:_MOST_SHOWN]
    seen = {id for pair in shown for id in (pair.a, pair.b)}
    for pair in index.standing_out():
        if not {pair.a, pair.b} <= seen:
            shown.append(pair)
            seen |= {pair.a, pair.b}
    return shown
