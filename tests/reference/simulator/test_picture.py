import pytest
from PIL import ImageColor

from reference.simulator import Game, parse_board
from reference.simulator.palette import Look
from reference.simulator.picture import MAX_TILES, draw_walk
from tests.reference.simulator.support import board_text


def picture(*matrices):
    with parse_board(board_text(*matrices)) as board, Game(board, (0, 0), seed=1, max_steps=1000) as game:
        game.play()
        return draw_walk(game)


def test_each_kind_of_cell_has_its_colour():
    image = picture(["0*#*", "####", "5#5#", "####"])
    areas = {colour: area for area, colour in image.getcolors(1 << 16)}
    in_cells = {look: areas[ImageColor.getrgb(look.value)] / 40**2 for look in Look}
    assert in_cells.pop(Look.WALL) == pytest.approx(11, abs=0.25)
    assert in_cells.pop(Look.NOT_VISITED) == pytest.approx(2, abs=0.25)
    assert all(0.5 < cells < 1.25 for cells in in_cells.values())


def test_the_picture_stops_growing():
    small = ["00", "00"]
    assert picture(*[small] * 100).size == picture(*[small] * MAX_TILES).size
    assert picture(["0" * 900] * 900).size == picture(["0" * 400] * 400).size
