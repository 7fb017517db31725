"""`grade check`: the roster run's checks, on one working tree."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from grader.assignments.catalogue import find_source
from grader.cli.isolation import choose_isolation
from grader.cli.options import PATH, grading_options, json_option, load_settings, tell
from grader.errors import GraderError
from grader.judge.plan import Plan, make_plan
from grader.judge.submission import grade_submission
from grader.judge.working_tree import WorkingTree, find_working_tree
from grader.reports import github
from grader.reports.gradescope import REVEALS, gradescope_json
from grader.reports.junit import junit_xml
from grader.reports.terminal import show_result
from grader.results import Results, StudentResult
from grader.storage import write_atomically
from grader.tree import Tree

reveal_option = click.option(
    "--reveal",
    type=click.Choice(REVEALS),
    default=REVEALS[0],
    show_default=True,
    help="When Gradescope shows students how hidden cases went.",
)


@dataclass(frozen=True)
class Work:
    """What `check`, `fuzz` and the pytest plug-in start from: one working tree, and a plan for it."""

    plan: Plan
    place: WorkingTree
    tree: Tree


@click.command("check")
@click.argument("path", type=PATH, default=".")
@json_option
@click.option("--junit", type=PATH, metavar="FILE", help="Also write JUnit XML.")
@click.option("--gradescope", type=PATH, metavar="FILE", help="Also write Gradescope's results.json.")
@reveal_option
@click.option("--time-limit", type=click.FloatRange(1), metavar="SECONDS", help="For the whole command.")
@grading_options
def command(
    path: Path,
    json_file: Path | None,
    junit: Path | None,
    gradescope: Path | None,
    reveal: str,
    time_limit: float | None,
    **flags: Any,
) -> int:
    """Check one program: give its repository, its folder or the file."""
    ends_at = time.time() + (time_limit or math.inf)
    with students_text():
        work = load_work(path, flags)
        plan = replace(work.plan, ends_at=ends_at)
        result = replace(grade_submission(plan, work.tree, work.place.chosen), id=work.place.root.name)
        show_result(result)
    if json_file:
        write_json(json_file, work, result)
    if junit:
        write_atomically(junit, junit_xml(result, work.plan.assignment.name))
    if gradescope:
        write_atomically(gradescope, gradescope_json(result, plan.hidden_checks, reveal))
    if on_github():
        _tell_github(result, work.place.root)
    if result.status == "grader-error":
        return 2
    return int(result.score != result.max_score or bool(result.failures))


def load_work(path: Path, flags: dict[str, Any]) -> Work:
    def is_students(folder: Path) -> bool:
        # Where the tree begins depends on the assignment, which the file in question must have no say in.
        assignment = find_source(load_settings(flags, use_folder=False)).assignment()
        return folder.is_relative_to(find_working_tree(path, assignment.program).root)

    settings = load_settings(flags, is_students)
    plan = make_plan(settings, choose_isolation(settings, required=False))
    place = find_working_tree(path, plan.assignment.program)
    return Work(plan, place, place.read())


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
