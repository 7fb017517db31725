"""`grade publish`: each student's feedback, onto a branch of their repository."""

from collections.abc import Iterator
from typing import Any

import click

from grader.classroom.run import load_roster
from grader.classroom.threads import SPARE_THREADS, for_each
from grader.cli.graded import graded_assignments
from grader.cli.options import config_option, load_term, locale_option, pick_option, roster_options, tell
from grader.errors import InputError
from grader.handouts.publication import Courier, Delivery, GradedAssignment, Parcel, pack
from grader.reports.terminal import progress
from grader.reports.wording import under_titles
from grader.repos.feedback_branch import workshop
from grader.repos.remote import FEEDBACK_BRANCHES, short_name
from grader.text import counted, one_line


@click.command("publish")
@click.option("--only", multiple=True, metavar="ID", help="Publish to this student's repository alone.")
@click.option("--send", is_flag=True, help="Push. Without this, only say what would be sent.")
@click.option("--assume-private", is_flag=True, help="Send also where it is unknown who can read.")
@roster_options
@locale_option
@pick_option
@config_option
def command(only: tuple[str, ...], send: bool, assume_private: bool, **flags: Any) -> int:
    """Put each student's feedback in their repository, on the branch `feedback` or `grade-feedback`."""
    term = load_term(flags)
    settings, trusted = term.common, flags["config"] is not None
    uploaded = [each for each in term.chosen if each.submissions]
    if uploaded == term.chosen:
        raise InputError(
            f"{uploaded[0].submissions} is a download, so there are no repositories to publish to. "
            "`grade export` takes feedback to Moodle and eClass. Each student's page is in feedback/."
        )
    for each in uploaded:
        tell(f"{each.name} is left out: it was handed in as a download.")
    assignments = [
        GradedAssignment(
            each.name, each.results, load_roster(each.settings, trusted_config=trusted), each.readers
        )
        for each in graded_assignments(term)
        if each.settings not in uploaded
    ]
    parcels = list(pack(assignments, only, settings.git_timeout))
    finished: dict[Parcel, Delivery] = {}
    with workshop(settings.repos) as folder:
        courier = Courier(folder, settings.git_timeout, send, assume_private)
        try:
            with progress("Publishing" if send else "Comparing", len(parcels)) as update:

                def done(delivery: Delivery) -> None:
                    finished[delivery.parcel] = delivery
                    update(len(finished), _whose(delivery.parcel))

                for_each(parcels, courier.deliver, done, settings.cores + SPARE_THREADS)
        except KeyboardInterrupt:
            tell("Stopped early. The same command carries on.")
            raise
        finally:
            for line in _summary(parcels, finished, send):
                click.echo(one_line(line, 1000))
    return int(any(each.why or each.parcel.held for each in finished.values()))


def _whose(parcel: Parcel) -> str:
    return ", ".join(student.id for student in parcel.students)


def _summary(parcels: list[Parcel], finished: dict[Parcel, Delivery], send: bool) -> Iterator[str]:
    deliveries = [(_whose(parcel), finished[parcel]) for parcel in parcels if parcel in finished]
    going = [(whose, each) for whose, each in deliveries if each.outcome in ("sent", "ready")]
    unchanged = sum(each.outcome == "unchanged" for _, each in deliveries)
    verb, repositories = "Sent" if send else "Would send", counted(len(parcels), "repository", "repositories")
    yield f"{verb} feedback to {len(going):,} of {repositories}. Already up to date: {unchanged:,}."
    held = [
        f"{whose}: {why}"
        for whose, each in deliveries
        for why in (*each.parcel.held, *([each.why] if each.outcome == "held" else []))
        if why
    ]
    sections = {
        verb: [f"{whose}: {_pages(each)}" for whose, each in going],
        "Of those, not checked for being public": [whose for whose, each in going if each.unchecked],
        "Held back": held,
        "Failed": [f"{whose}: {each.why}" for whose, each in deliveries if each.outcome == "failed"],
        "Not finished": [_whose(parcel) for parcel in parcels if parcel not in finished],
    }
    yield from under_titles(sections)
    if not send:
        yield from ["", "Nothing was sent. Add --send to push."]


def _pages(delivery: Delivery) -> str:
    pages = ", ".join(name for name in delivery.parcel.files if name.endswith(".md"))
    return pages if delivery.branch == FEEDBACK_BRANCHES[0] else f"{pages}, on {short_name(delivery.branch)}"
