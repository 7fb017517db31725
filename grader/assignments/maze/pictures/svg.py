"""A sheet as one small SVG that refers to nothing outside itself."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise

from grader.assignments.maze.pictures.shapes import Discs, Labels, Paper, Point, Shape, Squares, Strokes


def to_svg(sheet: Paper) -> str:
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' width='{sheet.width}' height='{sheet.height}'"
        f" viewBox='0 0 {sheet.width} {sheet.height}' font-family='Helvetica,Arial,sans-serif'"
        f" stroke-linecap='round' stroke-linejoin='round'><title>{escape(sheet.title)}</title>"
        f"<rect width='100%' height='100%' fill='{sheet.colour}'/>"
        f"{''.join(map(_element, sheet.shapes))}</svg>"
    )


def _element(shape: Shape) -> str:
    match shape:
        case Strokes(paths, colour, width):
            lines = "".join(map(_path, paths))
            return f"<path fill='none' stroke='{colour}' stroke-width='{width}' d='{lines}'/>"
        case Squares(corners, side, colour):
            outlines = "".join(f"M{x} {y}h{side}v{side}h-{side}z" for x, y in corners)
            return f"<path fill='{colour}' d='{outlines}'/>"
        case Discs(centres, radius, colour):
            circles = "".join(f"<circle cx='{x}' cy='{y}' r='{radius}'/>" for x, y in centres)
            return f"<g fill='{colour}'>{circles}</g>"
        case Labels(texts, size, colour, centred, bold):
            anchor = "middle" if centred else "start"
            weight = " font-weight='bold'" if bold else ""
            labels = "".join(f"<text x='{x}' y='{y}'>{escape(text)}</text>" for (x, y), text in texts)
            return f"<g fill='{colour}' font-size='{size}' text-anchor='{anchor}'{weight}>{labels}</g>"


def _path(points: Sequence[Point]) -> str:
    moves = ["M{} {}".format(*points[0])]
    for (x, y), (next_x, next_y) in pairwise(points):
        moves.append(f"H{next_x}" if y == next_y else f"V{next_y}" if x == next_x else f"L{next_x} {next_y}")
    return "".join(moves)
