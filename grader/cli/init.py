"""`grade init`: a pipeline and the student kit for a repository, or an autograder for Gradescope."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from grader.cli.check import reveal_option
from grader.cli.isolation import choose_isolation, unconfined
from grader.cli.options import PATH, grading_options, load_term, naming, tell
from grader.course.settings import Settings
from grader.course.term import Term
from grader.errors import InputError
from grader.formats.catalogue import is_problem_package
from grader.formats.folder.assignment import Folder
from grader.formats.package.assignment import ProblemPackage
from grader.handouts.compilers import requirements
from grader.handouts.delivery import deliver, ignored_by_git
from grader.handouts.earlier_files import with_record
from grader.handouts.giveaways import copies, giveaways
from grader.handouts.gradescope import ZIP_NAME, autograder_zip
from grader.handouts.kit import PIPELINES, build_kit, kits_in, repository_files, require_root
from grader.plan.plan import Plan, make_plan
from grader.student.survey import CourseSurvey
from grader.text import listed, one_line, printable


@click.command("init")
@click.argument("host", type=click.Choice([*PIPELINES, "gradescope"]))
@click.argument("path", type=PATH, default=".")
@click.option("--force", is_flag=True, help="Also replace files that you wrote or changed.")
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
        term = load_term(flags, lambda folder: folder.is_relative_to(path.resolve()))
        _equip_repository(host, path, term, force)
    else:
        target = path if path.suffix.lower() == ".zip" else path / ZIP_NAME
        settings = load_term(flags).only_one("An autograder is for one assignment")
        archive = autograder_zip(_plan(settings), minutes, reveal)
        _write(target.parent, {target.name: archive}, force)
        click.echo("Upload it to Gradescope. It holds the solution and your settings: keep it from students.")


def _equip_repository(host: str, repository: Path, term: Term, force: bool) -> None:
    require_root(host, repository)
    plans = list(map(_plan, term.chosen))
    needed = list(dict.fromkeys(each for plan in plans for each in requirements(plan)))
    kit = build_kit(plans)
    with plans[0].settings.catalogue.in_use():
        files = with_record(repository_files(host, kit, needed))
    _write(repository, dict.fromkeys(kits_in(repository)) | files, force)
    if ignored := ignored_by_git(repository, files):
        tell(f"git ignores some of these. In the repository, run: git add --force {shlex.join(ignored)}")
    if term.assignments:
        names = [plan.settings.name for plan in plans]
        click.echo(f"The kit checks {listed(names)}.")
        if others := [name for name in term.assignments if name not in names]:
            tell(f"It does not check {listed(others)}. Without --assignment, one kit checks them all.")
    with suppress(InputError):  # a folder that is too large to read only goes without this advice
        _warn_if_begun(repository, term)
    suspicions = []
    for plan in plans:
        prefix = f"{plan.settings.name}: " if term.assignments else ""
        suspicions += [prefix + each for each in _suspicions(plan, plans)]
        for remark in _remarks(plan):
            tell(prefix + remark)
    for suspicion in suspicions:
        tell(suspicion)
    if not suspicions:
        click.echo("Commit and push these files. The kit holds no solution.")


def _warn_if_begun(repository: Path, term: Term) -> None:
    for attempt in CourseSurvey(repository, term.chosen).begun():
        if attempt.program and attempt.is_sure:
            tell(
                f"{attempt.program.path} counts as begun, so each push will check it. If it is only what "
                "students start from, name a folder with a copy of it as `starter` in grade.toml."
            )


def _remarks(plan: Plan) -> Iterator[str]:
    settings = plan.settings
    if isinstance(plan.source, Folder) and (module := plan.source.definition.module) and module.data:
        yield f"Students can read the module's data files: {one_line(', '.join(module.data), 500)}."
    if settings.seed or settings.case:
        yield "Your seed and added cases stay out of the kit, so students try other cases than you do."
    if settings.python:
        yield "Your python setting stays out of the kit. To allow packages, add --python to the pipeline."
    if plan.notice:
        yield plan.notice


def _suspicions(plan: Plan, everyone: list[Plan]) -> Iterator[str]:
    """Warnings about kit files that give away a solution, even that of another assignment."""
    files = plan.source.kit_files()
    suspects = {name for each in everyone for name in giveaways(files, each.assignment.reference())}
    programs = (each.assignment.reference().read(each.assignment.program) for each in everyone)
    suspects |= {name for program in programs for name in copies(files, program)}
    if suspects:
        names = " and ".join(name.partition("/")[2] for name in sorted(suspects))
        yield (
            f"Warning: {names} is in the kit, and holds what looks like the reference's code. Take that out "
            "before you push: [generated], or a check's third parameter, gives you the reference's answers."
        )
    elif isinstance(plan.source, ProblemPackage) and plan.source.validators:
        yield "The kit holds the source of the output validator. Before you push, see that it is no solution."


def _plan(settings: Settings) -> Plan:
    """Faulty settings should fail here, not on every student's push."""
    with naming(settings):
        if is_problem_package(settings.assignment):  # its programs are often other people's
            return make_plan(settings, choose_isolation(settings, required=False))
        return make_plan(settings, unconfined(settings))  # nothing runs but the instructor's reference


def _write(folder: Path, files: Mapping[str, bytes | None], force: bool) -> None:
    changed = deliver(folder, files, force=force)
    for name, content in files.items():
        verb = "Unchanged" if name not in changed else "Removed" if content is None else "Wrote"
        click.echo(printable(f"{verb} {folder / name}"))
