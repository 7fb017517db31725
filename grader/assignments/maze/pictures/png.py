"""A sheet as a PNG."""

import io
from itertools import pairwise

from PIL import Image, ImageDraw, ImageFont

from grader.assignments.maze.pictures.shapes import Discs, Labels, Paper, Shape, Squares, Strokes

_WIDEST_CANVAS = 4400


def to_png(sheet: Paper) -> bytes:
    # Pillow does not smooth its lines, so we draw at twice the final size and then shrink.
    scale = 4 if sheet.width * 4 <= _WIDEST_CANVAS else 2
    image = Image.new("RGB", (sheet.width * scale, sheet.height * scale), sheet.colour)
    pen = ImageDraw.Draw(image)
    for shape in sheet.shapes:
        _draw(pen, shape, scale)
    file = io.BytesIO()
    image.reduce(2).save(file, "PNG")
    return file.getvalue()


def _draw(pen: ImageDraw.ImageDraw, shape: Shape, scale: int) -> None:
    def box(x: float, y: float, reach: float) -> tuple[float, float, float, float]:
        return (x - reach) * scale, (y - reach) * scale, (x + reach) * scale - 1, (y + reach) * scale - 1

    match shape:
        case Strokes(paths, colour, width):
            for path in paths:
                for (x, y), (next_x, next_y) in map(sorted, pairwise(path)):
                    # Half a pixel back, or a line of even width stands beside its round ends.
                    ends = [each * scale - 0.5 for each in (x, y, next_x, next_y)]
                    pen.line(ends, colour, round(width * scale))
                for x, y in path:
                    pen.ellipse(box(x, y, width / 2), colour)
        case Squares(corners, side, colour):
            for x, y in corners:
                pen.rectangle(box(x + side / 2, y + side / 2, side / 2), colour)
        case Discs(centres, radius, colour):
            for x, y in centres:
                pen.ellipse(box(x, y, radius), colour)
        case Labels(texts, size, colour, centred, bold):
            font, anchor = ImageFont.load_default(size * scale), "ms" if centred else "ls"
            for (x, y), text in texts:
                pen.text((x * scale, y * scale), text, colour, font, anchor, stroke_width=int(bold))
