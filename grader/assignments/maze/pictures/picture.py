"""A maze file's picture and verdict, for `grade draw` and the upload page."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from grader.assignments.maze.links import Cell
from grader.assignments.maze.pictures.layout import lay_out
from grader.assignments.maze.pictures.saved import is_numbered_from_one, likely_n, malformed, read_saved
from grader.assignments.maze.pictures.scene import Scene, scene_of
from grader.assignments.maze.pictures.shapes import Paper
from grader.assignments.maze.pictures.svg import to_svg
from grader.assignments.maze.survey import survey
from grader.errors import InputError

_FROM_ONE = "The cells are numbered from 1. Number them from 0: x and y run from 0 to n - 1."
_NOT_ASCII = re.compile(r"(?P<words>[^\W\x00-\x7f]+(?: +[^\W\x00-\x7f]+)*)|[^\x00-\x7f]")


@dataclass(frozen=True)
class Drawing:
    scene: Scene
    form_faults: Sequence[str]  # faults of the file's form, which cannot be marked on the grid
    causes: Sequence[str] = ()  # what the faults on the grid come from, where that can be told

    @property
    def faults(self) -> list[str]:
        return [*self.causes, *(fault.sentence for fault in self.scene.faults), *self.form_faults]

    @property
    def verdict(self) -> str:
        size = f"{self.scene.n} by {self.scene.n}"
        if self.faults:
            return f"Not a valid {size} maze"
        if self.scene.n == 1:  # more often a program that wrote nothing
            return "An empty file: valid only as the 1 by 1 maze"
        return f"A valid {size} {'maze' if self.scene.start is None else 'depth-first maze'}"

    def sheet(self) -> Paper:
        """With the verdict and every fault written on it. Our fonts are only sure to have ASCII."""
        remarks = [_NOT_ASCII.sub(_described, fault) for fault in (*self.causes, *self.form_faults)]
        return lay_out(self.scene, self.verdict, remarks)

    def svg(self) -> bytes:
        return to_svg(self.sheet()).encode()

    def png(self) -> bytes:
        from grader.assignments.maze.pictures.png import to_png

        return to_png(self.sheet())

    def pdf(self) -> bytes:
        from grader.assignments.maze.pictures.pdf import to_pdf

        return to_pdf(self.sheet())


def _described(found: re.Match[str]) -> str:
    name = unicodedata.name(found[0][0], "unknown character")
    if found["words"]:
        return f"[{name.split()[0].capitalize()} text]"
    return "..." if found[0] == "…" else f"[{name.lower()}]"


def draw(data: bytes, start: Cell | None = None, n: int | None = None) -> Drawing:
    """A faulty maze is drawn all the same. Raises InputError for a file that cannot be read as links."""
    maze = read_saved(data)
    n = n or likely_n(maze.links)
    grid, causes = range(n), [_FROM_ONE] if is_numbered_from_one(maze.links) else []
    if start is not None and not (start[0] in grid and start[1] in grid):
        outside = f"The start {start} is outside the {n} by {n} grid: x and y run from 0 to {n - 1}."
        raise InputError(" ".join([outside, *causes]))
    first_cell = next(((x, y) for link in maze.links for x, y in link if x in grid and y in grid), (0, 0))
    found = survey(n, start or first_cell, maze.links)
    scene = scene_of(found, start_known=start is not None, line_numbers=maze.line_numbers)
    return Drawing(scene, [malformed(maze.bad_lines)] if maze.bad_lines else [], causes)
