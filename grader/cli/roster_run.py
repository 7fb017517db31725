"""Carrying out `grade --roster`."""

from collections.abc import Collection

from grader.classroom.roster import load_roster, local_folders
from grader.classroom.run import RosterRun, open_run
from grader.cli.isolation import choose_isolation
from grader.cli.options import tell
from grader.course.settings import Settings
from grader.judge.plan import make_plan
from grader.reports.output_folder import write_reports
from grader.reports.progress import progress
from grader.reports.summary import show_summary


def run_roster(settings: Settings, only: Collection[str], *, trusted_config: bool, use_cache: bool) -> int:
    roster = load_roster(settings, trusted_config=trusted_config)
    # One folder stands for all the students in it, so that the list stays short in a large class.
    private = sorted({folder.parent for folder in local_folders(roster)})
    plan = make_plan(settings, choose_isolation(settings, *private, required=True), kept_in=settings.out)
    with open_run(plan, roster, only, use_cache=use_cache) as run:
        for notice in run.notices:
            tell(notice)
        try:
            with progress("Grading", len(run.students)) as update:
                run.grade(lambda result: update(len(run.graded), result.id))
        except KeyboardInterrupt:
            _report_so_far(run)
            raise
        results = run.results()
        write_reports(results, settings.out)
    show_summary(results, run.previous, settings.out)
    return int(any(student.score is None for student in results.students))


def _report_so_far(run: RosterRun) -> None:
    if run.graded:
        results, out = run.results(), run.plan.settings.out
        write_reports(results, out)
        if run.previous:  # the next run can no longer tell which marks this one changed
            show_summary(results, run.previous, out)
    tell(f"{len(run.graded)} of {len(run.students)} are graded and kept. The same command carries on.")
