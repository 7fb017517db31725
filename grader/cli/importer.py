"""`grade import`: an assignment folder from the tests that an instructor already has."""

import posixpath
import shlex
from pathlib import Path
from textwrap import fill

import click

from grader.cli.isolation import choose_isolation
from grader.cli.options import PATH, tell
from grader.cli.verify import show_claims
from grader.course.settings import Settings
from grader.errors import GraderError, InputError
from grader.formats.folder.definition import FILE_NAME
from grader.formats.folder.keys import plain_path
from grader.importer.draft import Draft
from grader.importer.drafts import make_draft
from grader.importer.listing import settle_by_running
from grader.importer.material import Material
from grader.importer.places import read_material
from grader.importer.writer import folder_files, notes, write_folder
from grader.model.tree import Tree
from grader.pipeline import grade_submission
from grader.plan.plan import Plan, make_plan
from grader.search.claims import RIGHT, verdict
from grader.text import counted, printable


@click.command("import")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--out", "folder", type=PATH, required=True, metavar="FOLDER", help="The folder to make.")
@click.option(
    "--solution",
    type=click.Path(exists=True, path_type=Path),
    help="A right answer, laid out like a student's work. The result is verified with it.",
)
@click.option("--program", metavar="PATH", help="The main file that students hand in, if it cannot be told.")
def command(source: Path, folder: Path, solution: Path | None, program: str | None) -> int:
    """Make an assignment from tests that you have.

    SOURCE is a starter repository, which may have GitHub Classroom's tests; a Gradescope autograder; or a
    folder of inputs and answers.
    """
    if folder.is_file() or (folder.exists() and any(folder.iterdir())):
        raise InputError(f"{folder} exists, and nothing is ever overwritten. Give a new folder.")
    draft = make_draft(read_material(source, solution, plain_path("--program", program) if program else ""))
    if source.resolve() in folder.resolve().parents:
        tell(f"{folder} lies within {source}. Move it before students get that: it holds your answers.")
    settle_by_running(draft, _plan)
    write_folder(folder, folder_files(draft, title=folder.resolve().name))
    click.echo(printable(f"Wrote {folder / FILE_NAME}, from {draft.origin}."))
    for heading, sentences in notes(draft):
        click.secho(f"\n{heading}", bold=True)
        click.echo(
            "\n".join(fill(each, 100, initial_indent="  - ", subsequent_indent="    ") for each in sentences)
        )
    click.echo()
    return _try_out(folder, draft)


def _try_out(folder: Path, draft: Draft) -> int:
    name = shlex.quote(str(folder))
    try:
        plan = _plan(folder)
    except GraderError as error:
        tell(f"{error}\n\nIt cannot be used yet. When that is put right, run: grade verify {name}")
        return 1
    worth = [points for points in plan.points.values() if points]
    click.echo(f"It has {counted(len(worth), 'check')}, for a total of {round(sum(worth), 2):g}.")
    _show_starters_mark(plan, draft.material)
    if not draft.material.solution:
        if plan.notice:
            tell(plan.notice)
        click.echo("It is not verified: without --solution, nothing shows that full marks can be had.")
    elif not show_claims(plan):
        click.echo(printable(f"Look at what failed before you set it. To try again: grade verify {name}"))
        # A test that any work passes was as weak before, and is no fault of the import.
        if verdict(grade_submission(plan, plan.assignment.reference())) != RIGHT:
            return 1
    click.echo(printable(f"To grade a class: grade --roster roster.csv --assignment {name}"))
    return 0


def _show_starters_mark(plan: Plan, material: Material) -> None:
    """With no solution, it is all that shows that the tests can be run. And a high one shows a mistake."""
    if not material.has_starter or material.program not in material.source or material.is_its_own_solution:
        return
    files = {posixpath.join(material.home, path): material.source[path] for path in material.visible}
    result = grade_submission(plan, Tree(files))
    mark = f"{result.score:g} of {result.max_score:g}" if result.score is not None else result.status
    why = result.message or next((each.message for each in result.failures), "")
    click.echo(printable(f"The starter gets {mark}. {why}".rstrip()))


def _plan(folder: Path) -> Plan:
    """The source may be anyone's, so there is no way to do without the sandbox."""
    settings = Settings(assignment=folder)
    return make_plan(settings, choose_isolation(settings, required=True))
