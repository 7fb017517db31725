"""`grade verify`: testing an assignment before it is set."""

from contextlib import closing
from typing import Any

import click

from grader.assignments.catalogue import BUILT_IN
from grader.cli.isolation import choose_isolation
from grader.cli.options import grading_options, jobs_option, load_settings
from grader.errors import InputError
from grader.judge.plan import make_plan
from grader.judge.pool import LocalPool
from grader.judge.verifying import Claim, find_samples, has_only_answers, verify
from grader.reports.terminal import show, show_failure
from grader.text import printable

_MOST_EXPLAINED = 3


@click.command("verify")
@click.argument("target", required=False, metavar=f"[{'|'.join(BUILT_IN)}|FOLDER]")
@jobs_option
@grading_options
def command(target: str | None, **flags: Any) -> int:
    """Test an assignment on its reference, its samples and junk."""
    if target and flags["assignment"] not in (None, target):
        raise InputError(f"Name one assignment, not both {target} and {flags['assignment']}.")
    settings = load_settings(flags | {"assignment": target or flags["assignment"]})
    plan = make_plan(settings, choose_isolation(settings, required=False))
    claims = []
    with closing(LocalPool(settings.jobs)) as pool:
        for claim in verify(plan, pool):
            _show(claim)
            claims.append(claim)
    if has_only_answers(plan):
        click.echo("There is no reference, so only a right sample shows that full marks can be had.")
    if not find_samples(plan.source.samples):
        click.echo(printable(f"There are no samples under {plan.source.samples}, filed as VERDICT/NAME."))
    held = sum(not claim.problem for claim in claims)
    click.echo(printable(f"{plan.assignment.name}: {held} of {len(claims)} hold."))
    return int(held < len(claims))


def _show(claim: Claim) -> None:
    label = ("FAIL  ", "bold red") if claim.problem else ("ok    ", "green")
    show([[label, (printable(claim.text), "")]])
    if claim.problem:
        click.echo(printable(f"      {claim.problem}\n"))
    for check in claim.evidence[:_MOST_EXPLAINED]:
        show_failure(check)
