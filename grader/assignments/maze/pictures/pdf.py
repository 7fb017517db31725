"""A sheet as one A4 page."""

import io

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from grader.assignments.maze.pictures.shapes import Discs, Labels, Paper, Shape, Squares, Strokes

_MARGIN = 28
_ROUND = 1


def to_pdf(sheet: Paper) -> bytes:
    file = io.BytesIO()
    page = Canvas(file, pagesize=A4, bottomup=False, invariant=True)
    page.setTitle(sheet.title)
    width, height = A4
    scale = min((width - 2 * _MARGIN) / sheet.width, (height - 4 * _MARGIN) / sheet.height)
    page.translate((width - sheet.width * scale) / 2, 2 * _MARGIN)
    page.scale(scale, scale)
    page.setLineCap(_ROUND)
    page.setLineJoin(_ROUND)
    for shape in sheet.shapes:
        page.setFillColor(shape.colour)
        page.setStrokeColor(shape.colour)
        _draw(page, shape)
    page.save()
    return file.getvalue()


def _draw(page: Canvas, shape: Shape) -> None:
    match shape:
        case Strokes(paths, _, width):
            page.setLineWidth(width)
            for first, *rest in paths:
                line = page.beginPath()
                line.moveTo(*first)
                for point in rest:
                    line.lineTo(*point)
                page.drawPath(line)
        case Squares(corners, side):
            for x, y in corners:
                page.rect(x, y, side, side, stroke=0, fill=1)
        case Discs(centres, radius):
            for x, y in centres:
                page.circle(x, y, radius, stroke=0, fill=1)
        case Labels(texts, size, _, centred, bold):
            page.setFont("Helvetica-Bold" if bold else "Helvetica", size)
            write = page.drawCentredString if centred else page.drawString
            for (x, y), text in texts:
                write(x, y, text)
