"""`grade snapshot`: record each student's commit now."""

from typing import Any

import click

from grader.classroom.records import LOCK_FILE, SNAPSHOT_FOLDER, assignment_in, require_assignment
from grader.classroom.run import load_roster
from grader.classroom.threads import SPARE_THREADS, for_each
from grader.cli.options import config_option, load_term, roster_options, tell
from grader.course.roster import Student
from grader.formats.catalogue import find_source
from grader.reports.terminal import progress
from grader.repos.snapshots import take_snapshot
from grader.storage import locked
from grader.termbook import require_course_folder
from grader.text import counted, one_line, printable


@click.command("snapshot")
@roster_options
@config_option
@click.option("--assignment", metavar="NAME|FOLDER", help="What the snapshot is for.")
@click.option("--replace", is_flag=True, help="Replace the snapshot that is there.")
def command(replace: bool, **flags: Any) -> None:
    """Record each student's commit now, for grading to use."""
    term = load_term(flags)
    settings = term.only_one("Each assignment has its own snapshot")
    require_course_folder(term)
    roster = load_roster(settings, trusted_config=flags["config"] is not None)
    for notice in roster.notices:
        tell(notice)
    folder = settings.out / SNAPSHOT_FOLDER
    # Some instructors name the assignment only when they grade, so do not assume the default one here.
    named = find_source(settings).assignment().name if settings.assignment else None
    if named:
        require_assignment(settings.out, named)
    assignment = named or assignment_in(settings.out)
    finished: list[str] = []
    with (
        locked(settings.out / LOCK_FILE, wait=False),
        take_snapshot(folder, replace=replace, assignment=assignment) as draft,
        progress("Recording", len(roster.students)) as update,
    ):

        def record(student: Student) -> str:
            draft.record(
                student.id, student.work, roster.folder, settings.repos, timeout=settings.git_timeout
            )
            return student.id

        def done(student_id: str) -> None:
            finished.append(student_id)
            update(len(finished), student_id)

        for_each(roster.students, record, done, settings.cores + SPARE_THREADS)

    troubled = [student for student in roster.students if draft.records[student.id].cause]
    recorded = f"{len(roster.students) - len(troubled):,} of {counted(len(roster.students), 'student')}"
    click.echo(printable(f"Recorded {recorded} in {folder}."))
    for student in troubled:
        each = draft.records[student.id]
        kept = " The earlier record is kept." if each.kept else ""
        click.echo(f"  {one_line(student.id)}: {one_line(each.message or '', 500)}{kept}")
