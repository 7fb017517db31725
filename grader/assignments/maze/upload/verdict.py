"""Judging an uploaded file. A program wrote it, so all the rules of the `format` check apply."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grader.assignments.maze.links import EXAMPLE_LINE, Cell, a_maze
from grader.assignments.maze.pictures.picture import Drawing, draw
from grader.assignments.maze.pictures.saved import read_saved
from grader.errors import InputError
from grader.text import counted
from grader.text.encodings import decode

A_PICTURE = f"This is a picture. Give the text file that your program wrote, with lines like {EXAMPLE_LINE}."
_PICTURE = re.compile(
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8|%PDF|RIFF....WEBP|....ftyp(heic|avif)|(<\?xml.{,400})?<svg"
)
_LONE_CR = re.compile(r"\r[ \t]*\S")


def judged(data: bytes, start: Cell | None, n: int | None) -> tuple[Drawing, str]:
    """The drawing, and a sentence that counts the links. Raises InputError if there is nothing to draw."""
    if _PICTURE.match(data):
        raise InputError(A_PICTURE)
    links = len(read_saved(data).links)
    if not links and n != 1:
        raise InputError(
            "The file is empty, which is right only for n = 1. Check that your program writes its links, "
            "and closes the file."
        )
    drawing = draw(data, start, n)
    n = drawing.scene.n
    count = f"{counted(links, 'link')}, where {a_maze(n)} has {n * n - 1:,}."
    return replace(drawing, form_faults=[*_faults_in_saving(data), *drawing.form_faults]), count


def _faults_in_saving(data: bytes) -> Iterator[str]:
    text, cost = decode(data, "The file"), "which fails the format check"
    if text.encoding.startswith(("utf-16", "utf-32")):
        yield f'The file is saved as {text.encoding[:6].upper()}, {cost}. Use encoding="utf-8".'
    elif text.mark:
        yield f'The file begins with an invisible byte-order mark, {cost}. Use encoding="utf-8".'
    if _LONE_CR.search(text.content):
        yield f'Lines end in "\\r" alone, {cost}. End each with "\\n".'
    if text.content.endswith("\x1a"):
        yield f"The file ends with an invisible Ctrl-Z, {cost}. Write only the links."
