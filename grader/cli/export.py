"""`grade export`: marks and feedback into the gradebook of a learning platform."""

from functools import partial
from pathlib import Path

import click

from grader.classroom.records import RESULTS_FILE
from grader.cli.graded import StoredMarks, graded_assignments
from grader.cli.options import config_option, load_term, locale_option, pick_option, tell
from grader.course.headings import heading_key
from grader.course.quotes import shown
from grader.course.term import Term
from grader.errors import InputError
from grader.reports.gradebooks import PLATFORMS, Platform
from grader.reports.gradebooks.cells import fill, summarize, upload
from grader.reports.gradebooks.eclass import eclass_marks
from grader.storage import write_atomically
from grader.termbook import read_term
from grader.text import listed

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
_WHOLE_DOWNLOAD = (
    "Warning: this file repeats the whole download, so uploading it undoes any mark that was entered since."
    " --only-ours writes our marks alone."
)


@click.command("export")
@click.argument("system", type=click.Choice([*PLATFORMS, "eclass"], case_sensitive=False))
@click.option("--gradebook", type=_FILE, help="The CSV file that you downloaded. eClass needs none.")
@click.option("-o", "--output", type=_FILE, required=True, help="The file to write, ready to upload.")
@click.option("--column", metavar="NAME", help="The column to fill in, where there is a choice.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 10**6, min_open=True),
    metavar="POINTS",
    help="For eClass: the assignment's maximum there.  [default: ours]",
)
@click.option(
    "--only-ours/--whole-sheet",
    default=None,
    help="Write our marks alone, or all of the download.  [default: ours alone, but for Moodle in English]",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    multiple=True,
    help="The folder that holds results.json.  [default: grades]",
)
@click.option("--encoding", metavar="NAME", help="The gradebook's encoding, if it is not UTF-8.")
@click.option(
    "--total",
    is_flag=False,
    flag_value="Total",
    metavar="[COLUMN]",
    help="Also fill in a course's total.  [default column: Total]",
)
@locale_option
@pick_option
@config_option
def command(
    system: str,
    gradebook: Path | None,
    output: Path,
    column: str | None,
    out_of: float | None,
    only_ours: bool | None,
    out: tuple[Path, ...],
    encoding: str | None,
    total: str | None,
    locale: str | None,
    assignment: str | None,
    config: Path | None,
) -> None:
    """Write the marks for a learning platform, or zip the feedback for Moodle."""
    term = load_term({"config": config, "out": _one_folder(out), "assignment": assignment, "locale": locale})
    if system == "eclass":
        if gradebook or column or total or only_ours is not None:
            raise click.UsageError("eClass's file is made from the marks alone. It takes only --out-of.")
        _for_eclass(term, out_of, output)
        return
    if gradebook is None or out_of:
        raise click.UsageError(f"{system} needs --gradebook FILE, and takes the maximum from it.")
    platform = PLATFORMS[system]
    _check_options(platform, term, column, total)
    graded = graded_assignments(term)
    read = partial(platform.read, gradebook, encoding=encoding)
    downloads = []
    for each in graded:
        wanted = column or (each.settings.gradebook_column if platform.titles else None)
        if platform.titles and not wanted and len(term.assignments) > 1:
            wanted = _column_for(each, term, platform.titles(gradebook, encoding))
        downloads.append((read(column=wanted, assignment=each.name), each.results))
    if total:
        downloads.append((read(column=total, assignment=total), read_term(term).as_results()))
    _spare(output, graded, gradebook)
    advice: list[str] = []
    if platform.pack:
        content, summary = platform.pack(*downloads[0], output, graded[0].readers)
    else:
        columns = [fill(downloaded, results) for downloaded, results in downloads]
        if only_ours is None:
            only_ours = not columns[0].gradebook.guards_newer_marks
        content, summary = upload(columns, only_ours=only_ours), summarize(columns, output)
        advice += [] if only_ours or columns[0].gradebook.guards_newer_marks else [_WHOLE_DOWNLOAD]
        advice += platform.advice(columns[0])
    write_atomically(output, content)
    click.echo(summary)
    for line in advice:
        tell(line)


def _for_eclass(term: Term, out_of: float | None, output: Path) -> None:
    term.only_one("eClass takes one assignment's marks at a time")
    graded = graded_assignments(term)
    _spare(output, graded, graded[0].settings.roster, graded[0].settings.submissions)
    content, summary = eclass_marks(graded[0].results, out_of, output, graded[0].readers)
    write_atomically(output, content)
    click.echo(summary)


def _spare(output: Path, graded: list[StoredMarks], *others: Path | None) -> None:
    for source in (*others, *(each.settings.out / RESULTS_FILE for each in graded)):
        if source and source.exists() and output.exists() and output.samefile(source):
            raise InputError(f"-o would overwrite {source}. Name another file.")


def _check_options(platform: Platform, term: Term, column: str | None, total: str | None) -> None:
    if total and not (platform.titles and term.assignments):
        raise InputError("--total needs a course with [assignments] in grade.toml, and its whole gradebook.")
    if not platform.titles:
        term.only_one(f"{platform.file} is for one assignment")
    if column:
        term.only_one("--column is for one assignment")


def _column_for(graded: StoredMarks, term: Term, titles: list[str]) -> str:
    """The column named after the assignment. Even a lone column must match: it may be for other work."""
    names = [graded.name]
    if sum(each.assignment == graded.settings.assignment for each in term.assignments.values()) == 1:
        names.append(graded.results.assignment)
    for name in names:
        if len(found := [title for title in titles if heading_key(title) == heading_key(name)]) == 1:
            return found[0]
    raise InputError(
        f"No one column of the gradebook is called {graded.name}. Under [assignments.{graded.name}], set "
        f"gradebook_column to one of {listed(map(shown, titles))}. Or export the others with --assignment."
    )


def _one_folder(folders: tuple[Path, ...]) -> Path | None:
    if others := [folder for folder in folders if folder.resolve() != folders[0].resolve()]:
        raise InputError(f"--out names both {folders[0]} and {others[0]}. Export one folder at a time.")
    return folders[0] if folders else None
