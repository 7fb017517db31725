"""`grade --roster` and `grade --submissions`: a whole class."""

from contextlib import closing
from pathlib import Path
from typing import Any

import click

from grader.classroom.kept_findings import KeptFindings
from grader.classroom.own_settings import PERSONAL
from grader.classroom.run import RosterRun, load_roster, local_folders, open_pool, open_run
from grader.classroom.store import Store
from grader.classroom.strays import reasons_about, stray_folders
from grader.cli.isolation import choose_isolation
from grader.cli.options import PATH, grading_options, load_term, naming, roster_options, show_heading, tell
from grader.course.roster import Roster, require_on_a_roster
from grader.course.settings import Settings
from grader.course.term import Term
from grader.markbook.book import Markbook
from grader.model.results import Results, StudentResult
from grader.plan.plan import Plan, make_plan
from grader.reports.summary import show_summary
from grader.reports.term import show_term
from grader.reports.terminal import progress
from grader.reports.wording import under_titles
from grader.repos.source import Fetches
from grader.termbook import read_term, require_course_folder, stored_totals, write_term
from grader.text import one_line
from grader.toolchains.self_test import require_all_working


@click.command()
@roster_options
@click.option(
    "--only", multiple=True, metavar="ID", help="Regrade this student. Settings given with it stay theirs."
)
@click.option("--deadline", metavar="TIME", help="Grade the last commit before this time.")
@click.option("--overrides", type=PATH, metavar="FILE", help="A CSV of id,score,reason.")
@click.option("--show-reasons/--hide-reasons", default=None, help="Whether students see overrides' reasons.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on a Dask cluster.")
@click.option("--no-cache", is_flag=True, help="Build and run everything again.")
@grading_options
@click.pass_context
def command(context: click.Context, /, only: tuple[str, ...], no_cache: bool, **flags: Any) -> int | None:
    """Grade a class with `grade --roster FILE` or `grade --submissions ZIP`, or use a command below."""
    if context.invoked_subcommand:
        if only or no_cache or any(value is not None and value is not False for value in flags.values()):
            raise click.UsageError(f"Put the options after `{context.invoked_subcommand}`.")
        return None
    term = load_term(flags)
    if not any(settings.has_class for settings in term.chosen):
        click.echo(context.get_help(), err=True)
        return 2
    for key in ("deadline", "overrides", "submissions"):
        if flags[key] is not None:
            term.only_one(f"--{key} is for one assignment")
    require_course_folder(term)
    chosen = _handed_in(term)
    rosters = [load_roster(each, trusted_config=flags["config"] is not None) for each in chosen]
    require_on_a_roster(only, rosters)
    private = _students_folders(rosters)
    caches = [KeptFindings(Store.of(settings), reuse=not no_cache) for settings in chosen]
    # All are planned first, so that a mistake in one assignment stops the run before anything is graded.
    plans = [_plan(settings, private, cache) for settings, cache in zip(chosen, caches, strict=True)]
    given = PERSONAL if flags["config"] else [key for key, value in flags.items() if value is not None]
    strays, totals = stray_folders(term), stored_totals(term)
    fetches: Fetches = {}
    graded: list[StudentResult] = []
    for plan, cache, roster in zip(plans, caches, rosters, strict=True):
        theirs = {student.id for student in roster.students}.intersection(only)
        if theirs or not only:
            show_heading(plan.settings)
            with open_run(plan, roster, theirs, cache, given) as run:
                run.reasons = reasons_about(strays, plan)
                graded += _grade(run, term, fetches).students
    if term.assignments:
        show_term(read_term(term), totals, term.common.out)
    for stray in strays:
        tell(str(stray.notice))
    return int(any(student.score is None for student in graded))


def _handed_in(term: Term) -> list[Settings]:
    """A course may name all its downloads at the start of the term."""
    awaited = [each for each in term.chosen if each.submissions and not each.submissions.exists()]
    if len(awaited) == len(term.chosen):
        return term.chosen  # for the error
    for each in awaited:
        tell(f"{each.name} is left out: there is no {each.submissions} yet.")
    return [each for each in term.chosen if each not in awaited]


def _students_folders(rosters: list[Roster]) -> list[Path]:
    """One folder stands for all the students in it, so that the list stays short in a large class."""
    return sorted({folder.parent for roster in rosters for folder in local_folders(roster)})


def plan_for_a_search(settings: Settings, roster: Roster) -> Plan:
    """For a command that runs a class's work, and gives no marks."""
    isolation = choose_isolation(settings, *_students_folders([roster]), required=True)
    plan = make_plan(settings, isolation, kept_in=settings.out)
    require_all_working(plan.assignment, settings.limits, plan.isolation)
    return plan


def _plan(settings: Settings, private: list[Path], cache: KeptFindings) -> Plan:
    with naming(settings):
        settings.parsed_deadline()  # a mistake in it is told before the slow work
        isolation = choose_isolation(settings, *private, required=True)
        plan = make_plan(settings, isolation, settings.out, cache.reference_runs)
        require_all_working(plan.assignment, settings.limits, plan.isolation)
        return plan


def _grade(run: RosterRun, term: Term, fetches: Fetches) -> Results:
    for notice in run.notices:
        tell(notice)
    book = Markbook(run.plan.settings.out)
    with closing(open_pool(run.plan)) as pool:
        try:
            with progress("Grading", len(run.students)) as update:
                run.grade(pool, lambda student: update(len(run.graded), student), fetches)
        except KeyboardInterrupt:
            _report_so_far(run)
            write_term(term)
            raise
        results = book.save_run(run)
        try:  # the marks are safe, so these may take long or be interrupted
            run.mend_near_misses(pool)
            results = book.save_fixes()
            results = book.save_copies(run)
        finally:
            _summarise(run, results)
            write_term(term)
    return results


def _summarise(run: RosterRun, results: Results) -> None:
    show_summary(results, run.reported, run.plan.settings.out)
    for line in under_titles({"Files of the download that belong to nobody": run.roster.unclaimed}):
        click.echo(one_line(line, 1000))


def _report_so_far(run: RosterRun) -> None:
    if run.graded:
        out = run.plan.settings.out
        results = Markbook(out).save_run(run)
        if run.reported:  # the next run can no longer tell which marks this one changed
            show_summary(results, run.reported, out)
    tell(f"{len(run.graded)} of {len(run.students)} are graded and kept. The same command carries on.")
