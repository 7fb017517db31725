"""`grade init`: a pipeline and the student kit for a repository, or an autograder for Gradescope."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from grader.assignments.catalogue import is_problem_package
from grader.assignments.folder.assignment import Folder
from grader.assignments.package.assignment import Package
from grader.cli.check import reveal_option
from grader.cli.isolation import choose_isolation, unconfined
from grader.cli.options import PATH, grading_options, load_settings, tell
from grader.course.settings import Settings
from grader.handouts.compilers import requirements
from grader.handouts.delivery import deliver, ignored_by_git
from grader.handouts.giveaways import giveaways
from grader.handouts.gradescope import ZIP_NAME, autograder_zip
from grader.handouts.kit import PIPELINES, build_kit, kits_in, repository_files
from grader.judge.plan import Plan, make_plan
from grader.text import one_line, printable


@click.command("init")
@click.argument("host", type=click.Choice([*PIPELINES, "gradescope"]))
@click.argument("path", type=PATH, default=".")
@click.option("--force", is_flag=True, help="Replace files that are already there.")
@click.option(
    "--minutes", type=click.IntRange(1, 600), default=10, show_default=True, help="Gradescope's timeout."
)
@reveal_option
@grading_options
def command(host: str, path: Path, force: bool, minutes: int, reveal: str, **flags: Any) -> None:
    """Set up feedback on every push or upload.

    For github and gitlab, PATH is a student's or a template repository. For gradescope, it is the zip to
    write, or the folder for autograder.zip.
    """
    if host in PIPELINES:
        settings = load_settings(flags, lambda folder: folder.is_relative_to(path.resolve()))
        _equip_repository(host, path, settings, force)
    else:
        target = path if path.suffix.lower() == ".zip" else path / ZIP_NAME
        archive = autograder_zip(_plan(load_settings(flags)), minutes, reveal)
        _write(target.parent, {target.name: archive}, force)
        click.echo("Upload it to Gradescope. It holds the solution and your settings: keep it from students.")


def _equip_repository(host: str, repository: Path, settings: Settings, force: bool) -> None:
    plan = _plan(settings)
    files = repository_files(host, build_kit(plan), requirements(plan))
    _write(repository, dict.fromkeys(kits_in(repository)) | files, force)
    if ignored := ignored_by_git(repository, files):
        tell(f"git ignores some of these. In the repository, run: git add --force {shlex.join(ignored)}")
    if isinstance(plan.source, Folder) and (module := plan.source.definition.module) and module.data:
        tell(f"Students can read the module's data files: {one_line(', '.join(module.data), 500)}.")
    if settings.seed or settings.case:
        tell("Your seed and added cases stay out of the kit, so students try other cases than you do.")
    if settings.python:
        tell("Your python setting stays out of the kit. To allow packages, add --python to the pipeline.")
    if plan.notice:
        tell(plan.notice)
    if suspects := giveaways(plan.source.kit_files(), plan.assignment.reference()):
        names = " and ".join(name.partition("/")[2] for name in suspects)
        tell(
            f"Warning: {names} is in the kit, and holds what looks like the reference's code. Take that out "
            "before you push: [generated], or a check's third parameter, gives you the reference's answers."
        )
    elif isinstance(plan.source, Package) and plan.source.validators:
        tell("The kit holds the source of the output validator. Before you push, see that it is no solution.")
    else:
        click.echo("Commit and push these files. The kit holds no solution.")


def _plan(settings: Settings) -> Plan:
    """Faulty settings should fail here, not on every student's push."""
    if is_problem_package(settings.assignment):  # its programs are often other people's
        return make_plan(settings, choose_isolation(settings, required=False))
    return make_plan(settings, unconfined(settings))  # nothing runs but the instructor's reference


def _write(folder: Path, files: Mapping[str, bytes | None], force: bool) -> None:
    changed = deliver(folder, files, force=force)
    for name, content in files.items():
        verb = "Unchanged" if name not in changed else "Removed" if content is None else "Wrote"
        click.echo(printable(f"{verb} {folder / name}"))
