"""`grade fuzz`: search for failures for as long as you like."""

import os
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import click
import tomli_w

from grader.cli.check import LocalWork, load_work, students_text, write_json
from grader.cli.options import PATH, grading_options, jobs_option, json_option
from grader.course.settings import AddedCase
from grader.errors import InputError, MachineError
from grader.formats.catalogue import KIT_FOLDER
from grader.plan.plan import parse_case
from grader.pool import LocalPool
from grader.reasons import say
from grader.reports.regression import regression_test
from grader.reports.terminal import progress, show_failure, show_result
from grader.search.fuzzer import Search, can_draw, fuzz, worded
from grader.search.saved_cases import as_toml, findings_file, keepable, read_findings, write_findings
from grader.storage import write_atomically
from grader.text import printable


@click.command("fuzz")
@click.argument("path", type=PATH, default=".")
@click.option(
    "--time", "seconds", type=click.FloatRange(0, 10**7), default=60, metavar="SECONDS", show_default=True
)
@json_option
@click.option("--pytest", "test_file", type=PATH, metavar="FILE", help="Write the findings as a pytest file.")
@click.option(
    "--findings", type=PATH, metavar="FILE", help="Where failing cases are kept.  [default: in PATH]"
)
@click.option("--roster", type=PATH, metavar="FILE", help="Search every student's program, in place of PATH.")
@click.option("--submissions", type=PATH, metavar="ZIP|DIR", help="As --roster, for a platform's download.")
@click.option("--out", type=PATH, metavar="DIR", help="With --roster: the class's folder.  [default: grades]")
@click.option("--repos", type=PATH, metavar="DIR", help="With --roster: for clones.")
@click.option("--scheduler", metavar="ADDRESS", help="With --roster: search on a Dask cluster.")
@jobs_option
@grading_options
def command(
    path: Path,
    seconds: float,
    json_file: Path | None,
    test_file: Path | None,
    findings: Path | None,
    **flags: Any,
) -> int:
    """Search for inputs that a program fails on, and shrink each kind."""
    if option := next((f"--{key}" for key in ("roster", "submissions") if flags[key]), None):
        if test_file or findings or path != Path():
            raise click.UsageError(f"{option} cannot be used with PATH, --pytest or --findings.")
        if KIT_FOLDER.is_dir():
            raise InputError(f"{option} needs the whole grader, and this is a student kit.")
        return int(import_module("grader.cli.class_fuzz").fuzz_class(flags, seconds, json_file))
    if test_file and test_file.exists():
        raise InputError(f"--pytest would overwrite {test_file}. Name another file.")
    with students_text(), ExitStack() as stack:
        work = load_work(path, flags)
        stack.enter_context(work.plan.settings.catalogue.in_use())
        store = findings or findings_file(work.place.root, work.plan.assignment.name)
        earlier, search = read_findings(store), Search()
        try:
            is_finished = _search(search, work, earlier, seconds)
        finally:
            cases = (each.case for each in search.findings.values() if each.case)
            if kept := list(filter(None, (keepable(work.plan.assignment, case) for case in cases))):
                write_findings(store, kept + earlier)
        result = replace(search.result(work.plan), id=work.place.root.name)
        if not search.findings and (result.failures or result.score != result.max_score):
            show_result(result)
        _sum_up(search, work, store if kept else None)
    if json_file:
        write_json(json_file, (work, replace(search.result(work.plan), id=result.id)))
    if test_file and search.findings:
        _write_test(test_file, path, work, search)
    if not is_finished:
        raise click.Abort
    if search.ungraded_round:
        raise MachineError(result.message)
    return int(bool(search.findings or result.failures) or result.score != result.max_score)


def _sum_up(search: Search, work: LocalWork, store: Path | None) -> None:
    cases, kinds = say("feedback.cases", count=search.cases_run), len(search.findings)
    click.echo(say("kit.found", cases=cases, count=kinds) if kinds else say("kit.found-none", cases=cases))
    if not can_draw(work.plan):
        click.echo(say("kit.nothing-drawn"))
    if store:
        click.echo(printable(say("kit.cases-kept", file=str(store))))


def _search(search: Search, work: LocalWork, earlier: list[AddedCase], seconds: float) -> bool:
    """False after Ctrl-C, if there is something to report."""
    plan, started, shown = work.plan, time.monotonic(), 0
    for added in earlier:
        with suppress(ValueError):  # no longer a case of this assignment
            plan = replace(plan, cases=(parse_case(plan.assignment, added), *plan.cases))
    with progress(say("kit.fuzzing"), seconds) as update:

        def report() -> None:
            nonlocal shown
            for finding in list(search.findings.values())[shown:]:
                show_failure(worded(plan, finding))
                shown += 1
            so_far = say("feedback.cases", count=search.cases_run), say("kit.findings", count=shown)
            update(time.monotonic() - started, ", ".join(so_far))

        try:
            fuzz(search, plan, work.tree, work.place.chosen, LocalPool(plan.settings.cores), seconds, report)
        except KeyboardInterrupt:
            if not search.cases_run:
                raise
            return False
    return True


def _write_test(test_file: Path, path: Path, work: LocalWork, search: Search) -> None:
    def from_test(target: Path) -> str:
        return os.path.relpath(target.resolve(), test_file.resolve().parent)

    settings = work.plan.settings
    options = {"match": settings.match, "cpu-limit": str(settings.cpu_limit)}
    if isinstance(settings.assignment, str):
        options["assignment"] = settings.assignment
    elif settings.assignment and not settings.assignment.is_relative_to(KIT_FOLDER):
        options["assignment"] = os.path.join(os.curdir, from_test(settings.assignment))
    elif settings.course:
        options["assignment"] = settings.name
    if settings.python:
        options["python"] = str(settings.python)
    labels = tomli_w.dumps({"labels": settings.labels}) if settings.labels else ""
    kept = (
        (worded(work.plan, each), each.case and keepable(work.plan.assignment, each.case))
        for each in search.findings.values()
    )
    findings = [(check, as_toml(case) if case else "") for check, case in kept]
    write_atomically(test_file, regression_test(findings, from_test(path), options, labels))
