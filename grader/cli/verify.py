"""`grade verify`: testing an assignment before it is set."""

import itertools
from contextlib import closing
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from grader.cli.isolation import choose_isolation
from grader.cli.options import PATH, grading_options, jobs_option, load_term, show_heading, tell
from grader.course.settings import Settings
from grader.errors import InputError
from grader.formats.catalogue import BUILT_IN
from grader.formats.functions.samples import sample_calls
from grader.formats.source import filed_programs
from grader.plan.plan import Plan, make_plan
from grader.pool import LocalPool
from grader.reports.mutants import mutants_json, mutants_so_far, mutants_text
from grader.reports.terminal import progress, show, show_failure
from grader.search.claims import Claim, find_samples, has_only_answers, verify
from grader.search.mutants import Interrupted, Report, mutants_of, try_mutants
from grader.storage import write_atomically
from grader.text import printable

_MOST_EXPLAINED = 3


@click.command("verify")
@click.argument("target", required=False, metavar=f"[{'|'.join(BUILT_IN)}|FOLDER]")
@click.option("--mutants", is_flag=True, help="Also change the reference in small ways, to test the cases.")
@click.option(
    "--json", "json_file", type=PATH, metavar="FILE", help="With --mutants: write the survivors as JSON."
)
@jobs_option
@grading_options
def command(target: str | None, mutants: bool, json_file: Path | None, **flags: Any) -> int:
    """Test an assignment on its reference, its samples and junk."""
    if json_file and not mutants:
        raise click.UsageError("--json goes with --mutants.")
    if target and flags["assignment"] not in (None, target):
        raise InputError(f"Name one assignment, not both {target} and {flags['assignment']}.")
    term = load_term(flags | {"assignment": target or flags["assignment"]}, allow_outsider=True)
    if json_file:
        term.only_one("--json is for one assignment")
    return max(_verify(settings, mutants, json_file) for settings in term.chosen)


def _verify(settings: Settings, mutants: bool, json_file: Path | None) -> int:
    show_heading(settings)
    plan = make_plan(settings, choose_isolation(settings, required=False))
    holds = show_claims(plan)
    is_weak = mutants and _test_the_cases(plan, json_file)
    return int(not holds or is_weak)


def show_claims(plan: Plan) -> bool:
    """Verify the assignment, and say whether all holds."""
    if plan.notice:
        tell(plan.notice)
    drawn = {case.input for case in plan.draws.cases}
    if samples := list(sample_calls([case for case in plan.cases if case.input in drawn])):
        click.echo(printable("\n".join([*samples, ""])))
    claims: list[Claim] = []
    try:
        with closing(LocalPool(plan.settings.cores)) as pool:
            for claim in verify(plan, pool):
                claims += [claim] if claim.is_tried else []
                _show(claim)
    except KeyboardInterrupt:
        click.echo(f"{_tally(plan, claims)} The rest were not tried.")
        raise
    if has_only_answers(plan):
        click.echo("There is no reference, so only a right sample shows that full marks can be had.")
    if filed_programs(plan.source):
        click.echo(f"The time limit is {plan.settings.limits.cpu_seconds:g} s for each case.")
    elif not find_samples(plan.source.samples):
        click.echo(printable(f"There are no samples under {plan.source.samples}, filed as VERDICT/NAME."))
    click.echo(_tally(plan, claims))
    return not any(claim.problem for claim in claims)


def _tally(plan: Plan, claims: list[Claim]) -> str:
    held = sum(not claim.problem for claim in claims)
    return printable(f"{plan.assignment.name}: {held} of {len(claims)} hold.")


def _test_the_cases(plan: Plan, json_file: Path | None) -> bool:
    """Whether a wrong program can keep full marks."""
    report = Report(0, [], "", "", [])
    if mutants := mutants_of(plan):
        steps = itertools.count(1)
        try:
            with closing(LocalPool(plan.settings.cores)) as pool, progress("Mutants", len(mutants)) as update:
                report = try_mutants(plan, mutants, pool, lambda: update(next(steps), ""))
        except Interrupted as stop:
            click.echo(printable(mutants_so_far(stop, len(mutants))))
            raise
    click.echo(printable(mutants_text(report)))
    if json_file:
        write_atomically(json_file, mutants_json(report))
    return any(survivor.case for survivor in report.survivors)


def _show(claim: Claim) -> None:
    label = ("FAIL  ", "bold red") if claim.problem else ("ok    ", "green")
    label = label if claim.is_tried else ("skip  ", "yellow")
    show([[label, (printable(claim.text), "")]])
    if claim.problem:
        click.echo(printable(indent(claim.problem, " " * 6) + "\n"))
    for check in claim.evidence[:_MOST_EXPLAINED]:
        show_failure(check)
