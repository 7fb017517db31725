"""`grade draw`: a maze file's picture, in the terminal or in a file."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import click

from grader.assignments.maze.links import Cell
from grader.assignments.maze.pictures.picture import Drawing, draw
from grader.assignments.maze.pictures.saved import MAX_BYTES, MAX_N
from grader.assignments.maze.pictures.scene import CUT_OFF, Kind
from grader.assignments.maze.pictures.text import grid_lines
from grader.errors import InputError
from grader.reports.lines import Line, prose
from grader.reports.terminal import console, prose_width, show
from grader.storage import write_atomically

_FORMATS = {".pdf": Drawing.pdf, ".svg": Drawing.svg, ".png": Drawing.png}


@click.command("draw", epilog=f"Limits: {MAX_N} by {MAX_N} cells, and {MAX_BYTES // 1000} kB.")
@click.argument("maze_file", type=click.File("rb"))
@click.option(
    "--start",
    type=(int, int),
    metavar="X Y",
    help="Mark the start, and judge whether the maze is depth first.",
)
@click.option(
    "--size",
    type=click.IntRange(1, MAX_N),
    metavar="N",
    help="The grid's n.  [default: worked out from the file]",
)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write a .pdf, .svg or .png file."
)
def command(maze_file: BinaryIO, start: Cell | None, size: int | None, output: Path | None) -> int:
    """Draw a maze file, with any faults marked.

    Exits with 1 if it was drawn but is not a valid maze.
    """
    if output:
        _refuse_unless_writable(output, Path(maze_file.name))
    try:
        drawing = draw(maze_file.read(MAX_BYTES + 1), start, size)
    except InputError as error:
        raise InputError(f"{maze_file.name}: {error}") from error
    if output:
        write_atomically(output, _FORMATS[output.suffix.lower()](drawing))
        show([*_verdict(drawing), *prose(f"Wrote {output}", 10_000)])
    else:
        show([*_picture(drawing), [], *_verdict(drawing)])
    return 1 if drawing.faults else 0


def _refuse_unless_writable(output: Path, maze_file: Path) -> None:
    if output.suffix.lower() not in _FORMATS:
        raise InputError(f"Cannot tell the format of {output}. End its name in .pdf, .svg or .png.")
    if output.exists() and maze_file.exists() and output.samefile(maze_file):
        raise InputError(f"{output} is the maze file itself. Give the picture another name.")


def _picture(drawing: Drawing) -> Iterator[Line]:
    styles = {mark.kind.symbol: _style(mark.kind) for mark in drawing.scene.marks}
    for row in grid_lines(drawing.scene, console().width):
        runs = groupby(row, lambda each: styles.get(each, "dim" if each.isalnum() else ""))
        yield [("".join(characters), style) for style, characters in runs]


def _verdict(drawing: Drawing) -> Iterator[Line]:
    width = prose_width()
    yield [(f"{drawing.verdict}.", "bold red" if drawing.faults else "bold green")]
    for mark in drawing.scene.marks:
        yield from prose(mark.sentence, width, (f"  {mark.kind.symbol}  ", _style(mark.kind)))
    for fault in drawing.form_faults:
        yield from prose(fault, width, ("  -  ", ""))
    if drawing.scene.start is None and not drawing.faults:
        yield from prose("Give --start X Y to learn whether it is depth first.", width, style="dim")


def _style(kind: Kind) -> str:
    """Cut-off cells are yellow here: their pale tint would be unreadable as text on a light screen."""
    return "bold yellow" if kind is CUT_OFF else f"bold {kind.colour}"
