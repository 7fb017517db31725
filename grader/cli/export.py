"""`grade export`: marks into the gradebook of a learning platform."""

from pathlib import Path

import click

from grader.errors import InputError
from grader.reports.gradebooks import READERS
from grader.reports.gradebooks.filling import fill, summarize
from grader.results import read_results
from grader.storage import write_atomically

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@click.command("export")
@click.argument("system", type=click.Choice(list(READERS), case_sensitive=False))
@click.option("--gradebook", type=_FILE, required=True, help="The CSV file that you downloaded.")
@click.option("-o", "--output", type=_FILE, required=True, help="The file to write, ready to upload.")
@click.option("--column", metavar="NAME", help="The column to fill in, where there is a choice.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="grades",
    show_default=True,
    help="The folder that holds results.json.",
)
@click.option("--encoding", metavar="NAME", help="The gradebook's encoding, if it is not UTF-8.")
def command(
    system: str, gradebook: Path, output: Path, column: str | None, out: Path, encoding: str | None
) -> None:
    """Fill in a Canvas or Moodle gradebook with the marks."""
    results_file = out / "results.json"
    if not results_file.exists():
        raise InputError(f"There is no {results_file}. Grade the class first, or give --out.")
    results = read_results(results_file)
    downloaded = READERS[system](gradebook, column=column, assignment=results.assignment, encoding=encoding)
    for source in (gradebook, results_file):
        if output.exists() and output.samefile(source):
            raise InputError(f"-o would overwrite {source}. Name another file.")
    filled = fill(downloaded, results)
    write_atomically(output, filled.content())
    click.echo(summarize(filled, output))
