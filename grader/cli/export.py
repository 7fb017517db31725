"""`grade export`: marks and feedback into the gradebook of a learning platform."""

from pathlib import Path

import click

from grader.cli.graded import graded_assignments, results_files
from grader.cli.options import config_option, load_settings, tell
from grader.errors import InputError
from grader.reports.gradebooks import READERS
from grader.reports.gradebooks.filling import fill, summarize, upload
from grader.reports.gradebooks.moodle import IMPORT_ADVICE
from grader.reports.gradebooks.moodle_feedback import feedback_zip
from grader.storage import write_atomically

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
_WHOLE_DOWNLOAD = (
    "Warning: this file repeats the whole download, so Canvas would undo any mark that was entered since."
    " --only-ours writes our marks alone."
)


@click.command("export")
@click.argument("system", type=click.Choice(list(READERS), case_sensitive=False))
@click.option("--gradebook", type=_FILE, required=True, help="The CSV file that you downloaded.")
@click.option("-o", "--output", type=_FILE, required=True, help="The file to write, ready to upload.")
@click.option("--column", metavar="NAME", help="The column to fill in, where there is a choice.")
@click.option("--only-ours", is_flag=True, help="For Canvas: write only the identity columns and our marks.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    multiple=True,
    help="The folder that holds results.json.  [default: grades]",
)
@click.option("--encoding", metavar="NAME", help="The gradebook's encoding, if it is not UTF-8.")
@config_option
def command(
    system: str,
    gradebook: Path,
    output: Path,
    column: str | None,
    only_ours: bool,
    out: tuple[Path, ...],
    encoding: str | None,
    config: Path | None,
) -> None:
    """Fill in a Canvas or Moodle gradebook with the marks, or zip the feedback for Moodle."""
    if only_ours and system != "canvas":
        raise InputError("--only-ours is for Canvas. A Moodle worksheet holds one assignment already.")
    settings = load_settings({"config": config, "out": _one_folder(out)})
    graded = graded_assignments(settings)
    if system != "canvas" and len(graded) > 1:
        raise InputError("A Moodle worksheet is for one assignment. Choose it with --assignment.")
    downloads = [
        (READERS[system](gradebook, column=column, assignment=name, encoding=encoding), results)
        for name, results in graded
    ]
    for source in (gradebook, *results_files(settings)):
        if output.exists() and output.samefile(source):
            raise InputError(f"-o would overwrite {source}. Name another file.")
    if system == "moodle-feedback":
        content, summary = feedback_zip(*downloads[0], output)
    else:
        columns = [fill(downloaded, results) for downloaded, results in downloads]
        content, summary = upload(columns, only_ours=only_ours), summarize(columns, output)
    write_atomically(output, content)
    click.echo(summary)
    if system == "moodle":
        tell(IMPORT_ADVICE)
    elif system == "canvas" and not only_ours:
        tell(_WHOLE_DOWNLOAD)


def _one_folder(folders: tuple[Path, ...]) -> Path | None:
    if others := [folder for folder in folders if folder.resolve() != folders[0].resolve()]:
        raise InputError(f"--out names both {folders[0]} and {others[0]}. Export one folder at a time.")
    return folders[0] if folders else None
