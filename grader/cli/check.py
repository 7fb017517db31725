"""`grade check`: the roster run's checks, on one working tree."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from grader.cli.options import PATH, grading_options, tell
from grader.cli.work import Work, load_work
from grader.errors import GraderError
from grader.judge.submission import grade_submission
from grader.reports import github
from grader.reports.gradescope import gradescope_json
from grader.reports.junit import junit_xml
from grader.reports.terminal import show_result
from grader.results import Results, StudentResult
from grader.storage import write_atomically


@click.command("check")
@click.argument("path", type=PATH, default=".")
@click.option("--json", "json_file", type=PATH, metavar="FILE", help="Also write the result as JSON.")
@click.option("--junit", type=PATH, metavar="FILE", help="Also write JUnit XML.")
@click.option("--gradescope", type=PATH, metavar="FILE", help="Also write Gradescope's results.json.")
@grading_options
def command(
    path: Path, json_file: Path | None, junit: Path | None, gradescope: Path | None, **flags: Any
) -> int:
    """Check one program: give its repository, its folder or the file."""
    with students_text():
        work = load_work(path, flags)
        result = replace(grade_submission(work.plan, work.tree, work.place.chosen), id=work.place.root.name)
        show_result(result)
    if json_file:
        write_json(json_file, work, result)
    if junit:
        write_atomically(junit, junit_xml(result, work.plan.assignment.name))
    if gradescope:
        write_atomically(gradescope, gradescope_json(result))
    if on_github():
        _tell_github(result, work.place.root)
    if result.status == "grader-error":
        return 2
    return int(result.score != result.max_score or bool(result.failures))


@contextmanager
def students_text() -> Iterator[None]:
    """Where a student's words may be printed, also by an error that quotes their grade.toml."""
    with github.commands_stopped() if on_github() else nullcontext():
        try:
            yield
        except GraderError as error:
            tell(f"grade: {error}")
            raise click.exceptions.Exit(2) from error


def on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def write_json(path: Path, work: Work, result: StudentResult) -> None:
    plan = work.plan
    write_atomically(
        path, Results(plan.assignment.name, plan.isolation.backend, plan.record(), (result,)).to_json()
    )


def _tell_github(result: StudentResult, root: Path) -> None:
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    inside = root.relative_to(workspace).parts if root.is_relative_to(workspace) else ()
    click.echo(github.annotations(result, "/".join(inside)), nl=False)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(github.step_summary(result))
