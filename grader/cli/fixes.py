"""`grade fixes`: for each student who lost points, the fewest small edits that earn them back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from grader.classroom.class_fixes import ClassFixes, TeamSearch
from grader.classroom.commits import CountedWork
from grader.classroom.records import RESULTS_FILE
from grader.classroom.run import load_roster, open_pool
from grader.cli import roster as roster_run
from grader.cli.options import grading_options, json_option, load_settings, roster_options, tell
from grader.course.roster import require_on_a_roster
from grader.markbook.book import Markbook
from grader.marks.arithmetic import mark_of
from grader.reports.fixes import fix_lines
from grader.reports.output_folder import desk_command
from grader.reports.terminal import progress, show
from grader.search.fixes.brief import USUAL_SECONDS
from grader.storage import locked, to_json, write_atomically
from grader.text import counted, listed, one_line, printable
from grader.words import fix_result


@click.command("fixes")
@roster_options
@click.option("--only", multiple=True, metavar="ID", help="Search for this student alone.")
@click.option(
    "--time",
    "seconds",
    type=click.FloatRange(1, 3600),
    default=USUAL_SECONDS,
    metavar="SECONDS",
    help=f"For each student.  [default: {USUAL_SECONDS}]",
)
@json_option
@click.option("--scheduler", metavar="ADDRESS", help="Search on a Dask cluster.")
@grading_options
@click.pass_context
def command(
    context: click.Context, /, only: tuple[str, ...], seconds: float, json_file: Path | None, **flags: Any
) -> int:
    """Find the fewest small edits that mend each student's work. It changes no mark."""
    settings = load_settings(flags)
    roster = load_roster(settings, trusted_config=flags["config"] is not None)
    require_on_a_roster(only, [roster])
    if not (settings.out / RESULTS_FILE).exists():
        tell("The class has not been graded yet, so that comes first.")
        context.invoke(roster_run.command, **flags)
        click.echo()
    plan = roster_run.plan_for_a_search(settings, roster)
    book = Markbook(settings.out)
    with locked(settings.out / ".fixes-lock", wait=False):
        work = CountedWork(settings, roster, plan.assignment.name)
        search = ClassFixes(plan, work, book.marks().register, only)
        try:
            with closing(open_pool(plan)) as pool, progress("Searching", len(search.teams)) as update:
                search.run(pool, seconds, lambda: update(len(search.done), f"{_count_found(search):,} found"))
        except KeyboardInterrupt:
            _report(search.done, book, json_file)
            tell(f"{len(search.done)} of {len(search.teams)} are done and kept. The same command carries on.")
            raise
        _report(search.done, book, json_file)
    return int(any(each.trouble for each in search.done))


def _count_found(search: ClassFixes) -> int:
    return sum(each.found is not None for each in search.done)


def _report(searches: Sequence[TeamSearch], book: Markbook, json_file: Path | None) -> None:
    results = book.save_fixes()
    found = {
        id: (fix_result(each.found.fix, mark_of(each.submission)), each.found.files)
        for each in searches
        if each.found and each.submission
        for id in each.ids
    }
    found = {each.id: found[each.id] for each in results.students if each.id in found}
    show(fix_lines({id: fix for id, (fix, _) in found.items()}))
    for line in _summary(searches, len(found), book.out):
        click.echo(printable(line))
    if json_file:
        fixes = [
            {"id": id, "edits": fix.edits, "diff": fix.diff, "files": files}
            | {"score": fix.score, "fresh_cases": fix.fresh_cases}
            for id, (fix, files) in found.items()
        ]
        write_atomically(json_file, to_json({"fixes": fixes}, indent=1) + "\n")


def _summary(searches: Sequence[TeamSearch], found: int, out: Path) -> Iterator[str]:
    troubles: dict[str, list[str]] = defaultdict(list)
    for each in (each for each in searches if each.trouble):
        troubles[each.trouble] += each.ids
    yield from (f"Not searched: {listed(ids)}. {one_line(trouble, 400)}" for trouble, ids in troubles.items())
    searched = sum(len(each.ids) for each in searches if each.submission)
    yield f"Found a fix for {found:,} of {counted(searched, 'student')} searched. No mark has changed."
    if ungraded := [id for each in searches if each.found and each.is_ungraded for id in each.ids]:
        yield (
            "The work, the assignment or the options have changed since the last marks of "
            f"{listed(ungraded)}. Run `grade` with the same options before you accept those fixes."
        )
    if found:
        yield f"Accept them at the desk, `{desk_command(out)}`, or with `grade mark ID --with-fix COST`."
