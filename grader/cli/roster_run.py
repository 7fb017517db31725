"""Carrying out `grade --roster`."""

import os
from collections.abc import Collection
from contextlib import closing

from grader.classroom.cluster import ClusterPool
from grader.classroom.run import LOCK_FILE, RosterRun, prepare_run
from grader.cli.isolation import choose_isolation
from grader.cli.options import tell
from grader.cli.roster import local_folders
from grader.course.deadlines import parse_time
from grader.course.roster import Roster
from grader.course.settings import Settings
from grader.errors import InputError
from grader.judge.plan import make_plan
from grader.judge.pool import LocalPool, Pool
from grader.reports.output_folder import write_reports
from grader.reports.progress import progress
from grader.reports.summary import show_summary
from grader.storage import locked


def run_roster(settings: Settings, roster: Roster, only: Collection[str], *, use_cache: bool) -> int:
    deadline = parse_time(settings.deadline, settings.timezone) if settings.deadline else None
    _spare_inputs(settings)
    # One folder stands for all the students in it, so that the list stays short in a large class.
    private = sorted({folder.parent for folder in local_folders(roster)})
    plan = make_plan(settings, choose_isolation(settings, *private, required=True))
    with locked(settings.out / LOCK_FILE, wait=False):
        run = prepare_run(plan, roster, deadline, only, use_cache=use_cache)
        for notice in run.notices:
            tell(notice)
        pool = (
            ClusterPool(settings.scheduler, plan.isolation)
            if settings.scheduler
            else LocalPool(settings.jobs)
        )
        try:
            _grade(run, pool)
        except KeyboardInterrupt:
            if run.graded:
                results = run.results()
                write_reports(results, settings.out)
                if run.previous:  # the next run can no longer tell which marks this one changed
                    show_summary(results, run.previous, settings.out)
            tell(
                f"{len(run.graded)} of {len(run.students)} are graded and kept. The same command carries on."
            )
            raise
        results = run.results()
        write_reports(results, settings.out)
        run.cache.finish()
    show_summary(results, run.previous, settings.out)
    return int(any(student.score is None for student in results.students))


def _grade(run: RosterRun, pool: Pool) -> None:
    with closing(pool), progress("Grading", len(run.students)) as update:
        run.grade(pool, lambda result: update(len(run.graded), result.id))


def _spare_inputs(settings: Settings) -> None:
    marks = settings.out / "grades.csv"
    for given in (settings.roster, settings.overrides):
        if given and given.exists() and marks.exists() and os.path.samefile(given, marks):
            raise InputError(f"The marks would overwrite {given}. Rename it, or give another --out.")
