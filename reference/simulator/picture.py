"""A picture of where he walked: one tile a matrix, under a heading and a legend."""

import math
import re
from itertools import islice

from PIL import Image, ImageColor, ImageDraw, ImageFont

from reference.simulator.game import Game
from reference.simulator.matrix import ENTERED, Matrix, Position
from reference.simulator.palette import BOY, INK, Look, look_of

MAX_TILES = 36

_TILE_SIDE = 400
_LARGEST_CELL = 40
_SMALLEST_LABELLED_CELL = 14
_MIN_WIDTH = 760
_GAP = 24
_LINE = 28
_TOP = _GAP + 2 * _LINE + _GAP // 2

_ENTRY_RING = "#13803a"
_FONT = ImageFont.load_default(15)
_PALETTE = [channel for cell in range(256) for channel in ImageColor.getrgb(look_of(cell).value)]
_ENTERED_CELL = re.compile(b"[%s]" % re.escape(bytes(cell for cell in range(256) if cell & ENTERED)))


def draw_walk(game: Game) -> Image.Image:
    """The first `MAX_TILES` matrices as they stand, with their entries and his last position."""
    count = min(game.board.count, MAX_TILES)
    columns = math.ceil(math.sqrt(count)) if count > 3 else count
    side = _tile_side(game.board.size)
    across, down = side + _GAP, _LINE + side + _GAP
    size = max(_MIN_WIDTH, _GAP + columns * across), _TOP + math.ceil(count / columns) * down

    sheet = Image.new("RGB", size, "white")
    pen = ImageDraw.Draw(sheet)
    pen.text((_GAP, _GAP), _heading(game), INK, ImageFont.load_default(18))
    _draw_legend(pen, _GAP + _LINE + _LINE // 2)
    for index, matrix in enumerate(islice(game.matrices(), count)):
        left, top = _GAP + index % columns * across, _TOP + index // columns * down
        pen.text((left, top + _LINE // 2), f"Matrix {index + 1} of {game.board.count}", INK, _FONT, "lm")
        sheet.paste(_tile(matrix, side, game.position if index == game.index else None), (left, top + _LINE))
    return sheet


def _heading(game: Game) -> str:
    totals = f"{game.steps:,} steps, {game.items:,} items, {game.hazards:,} hazards"
    return f"{(game.outcome or 'walking').capitalize()} in matrix {game.index + 1}: {totals}"


def _tile_side(size: int) -> int:
    """A whole number of pixels a cell, until there are more cells than pixels."""
    return size * min(_LARGEST_CELL, math.ceil(_TILE_SIDE / size)) if size <= _TILE_SIDE else _TILE_SIDE


def _tile(matrix: Matrix, side: int, last: Position | None) -> Image.Image:
    cells = Image.frombytes("P", (matrix.width, matrix.width), matrix.cells)
    cells.putpalette(_PALETTE)
    without_border = (1, 1, matrix.size + 1, matrix.size + 1)
    tile = cells.convert("RGB").resize((side, side), Image.Resampling.BOX, without_border)

    pen = ImageDraw.Draw(tile)
    scale = side / matrix.size
    radius = max(7, scale * 0.42)

    def centre(row: int, column: int) -> tuple[float, float]:
        return (column + 0.5) * scale, (row + 0.5) * scale

    if last is not None:
        _mark_last(pen, centre(*last), radius)
    for entry in _ENTERED_CELL.finditer(matrix.cells):
        _mark_entry(pen, centre(*matrix.position(entry.start())), radius)
    if scale >= _SMALLEST_LABELLED_CELL:
        font = ImageFont.load_default(scale * 0.55)
        for row, symbols in enumerate(matrix.symbol_rows()):
            for column, symbol in enumerate(symbols):
                if symbol != "#":
                    pen.text(centre(row, column), symbol, INK, font, "mm")
    return tile


def _draw_legend(pen: ImageDraw.ImageDraw, y: float) -> None:
    def label(x: float, text: str) -> float:
        pen.text((x + 14, y), text, INK, _FONT, "lm")
        return x + 14 + pen.textlength(text, _FONT) + _GAP

    x: float = _GAP + 8
    for look in Look:
        pen.rectangle(_square((x, y), 8), look.value)
        x = label(x, look.name.lower().replace("_", " "))
    for mark, text in ((_mark_entry, "entry"), (_mark_last, "last step")):
        mark(pen, (x, y), 8)
        x = label(x, text)


def _mark_entry(pen: ImageDraw.ImageDraw, centre: tuple[float, float], radius: float) -> None:
    pen.ellipse(_square(centre, radius), outline=_ENTRY_RING, width=3)


def _mark_last(pen: ImageDraw.ImageDraw, centre: tuple[float, float], radius: float) -> None:
    pen.ellipse(_square(centre, radius), BOY, outline=INK)


def _square(centre: tuple[float, float], radius: float) -> tuple[float, float, float, float]:
    x, y = centre
    return x - radius, y - radius, x + radius, y + radius
