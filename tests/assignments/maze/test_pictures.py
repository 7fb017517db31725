import io
import random
import subprocess
import sys
from itertools import product
from xml.etree import ElementTree

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor
from pypdf import PdfReader

from grader.assignments.maze import pictures
from grader.assignments.maze.links import format_link
from grader.assignments.maze.pictures.picture import draw
from grader.assignments.maze.pictures.scene import CUT_OFF, START
from grader.assignments.maze.survey import survey
from grader.words import worded_figure
from tests.support import ROOT

HOOK = [((0, 0), (1, 0)), ((1, 0), (1, 1)), ((1, 1), (0, 1))]


def figure(surveyed):
    return worded_figure(pictures.figure(surveyed))


def saved(links):
    return "".join(f"{format_link(link)}\n" for link in links).encode()


def test_x_runs_to_the_right_and_y_downward():
    drawn = figure(survey(2, (0, 1), HOOK))
    assert drawn.caption == "The 2 by 2 maze that starts at (0, 1)."
    assert drawn.text.splitlines() == [
        "   x  0   1",
        "  y ┌───────┐",
        "  0 │       │",
        "    ├────   │",
        "  1 │ S     │",
        "    └───────┘",
        "    S start",
    ]


@pytest.mark.parametrize(
    ("links", "sentence", "cells"),
    [
        (HOOK[:2], "1 cell is cut off from (0, 0): (0, 1).", ["S", "", "#", ""]),
        ([*HOOK[:2], ((1, 0), (0, 1))], "1 link jumps: (1, 0) to (0, 1).", ["S", "J", "J", ""]),
        ([*HOOK, ((1, 1), (1, -7))], "1 link leaves the grid: (1, 1) to (1, -7).", ["S", "", "", "X"]),
        ([*HOOK, ((1, 1), (1, 0))], "1 link is repeated: (1, 1) to (1, 0).", ["S", "R", "", "R"]),
        ([*HOOK, ((0, 1), (0, 0))], "A cycle runs through (", ["So", "o", "o", "o"]),
        ([*HOOK[:2], ((0, 0), (0, 1))], "Cells (0, 1) and (1, 1) are side by side", ["S", "", "!", "!"]),
    ],
)
def test_each_fault_is_named_and_marked(links, sentence, cells):
    drawn = figure(survey(2, (0, 0), links))
    assert drawn.caption.startswith(f"The 2 by 2 maze that starts at (0, 0). {sentence}")
    rows = drawn.text.splitlines()
    assert [rows[row][column : column + 3].strip() for row in (2, 4) for column in (5, 9)] == cells
    lettered = {text.text for text in ElementTree.fromstring(drawn.svg).findall(".//{*}text")}
    assert set("".join(cells)) - set("#o") <= lettered


def test_a_wide_maze_fits_80_columns_and_keeps_its_numbers():
    lines = figure(survey(30, (23, 17), [])).text.splitlines()
    assert max(map(len, lines)) <= 76
    row = next(line for line in lines if "│S" in line)
    column = row.index("S")
    assert (lines[0][column] + lines[1][column], row[:3]) == ("23", " 17")


@pytest.mark.parametrize("reach", [30, 10**9, 10**190])
def test_a_flood_of_stray_links_gives_a_small_picture(reach):
    draw_from = random.Random(0).randrange
    links = [((draw_from(30), draw_from(30)), (draw_from(reach), draw_from(reach))) for _ in range(50_000)]
    drawn = figure(survey(30, (0, 0), links))
    assert len(drawn.svg) < 60_000
    assert len(drawn.caption) < 400


def test_a_right_maze_loads_no_heavy_library():
    script = (
        "import sys; from grader.assignments.maze import pictures, survey;"
        f"pictures.figure(survey.survey(2, (0, 0), {HOOK})); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not {"networkx", "PIL", "reportlab", "rich"} & set(loaded)


_CELLS = st.tuples(st.integers(-1, 2), st.integers(-1, 2))


@given(st.lists(st.sampled_from([*HOOK, ((0, 1), (0, 0))]) | st.tuples(_CELLS, _CELLS), max_size=5))
def test_a_fault_is_named_exactly_when_the_links_are_no_spanning_tree(links):
    graph = nx.MultiGraph(links)
    graph.add_nodes_from(product(range(2), repeat=2))
    right = nx.is_tree(graph) and all(nx.grid_2d_graph(2, 2).has_edge(*link) for link in links)
    drawing = draw(saved(links), n=2)
    assert (not drawing.faults) == right
    ElementTree.fromstring(drawing.svg())


def test_the_png_has_its_marks_in_the_right_corners():
    image = Image.open(io.BytesIO(draw(saved(HOOK[:2]), start=(1, 0)).png()))

    def first_pixel(kind):
        row, column = divmod(
            image.tobytes().index(bytes(ImageColor.getrgb(kind.colour)) * 4) // 3, image.width
        )
        return column, row

    start, cut_off = first_pixel(START), first_pixel(CUT_OFF)
    assert cut_off[0] < image.width / 2 < start[0]
    assert start[1] < cut_off[1]


def test_the_pdf_is_one_page_that_names_the_fault():
    (page,) = PdfReader(io.BytesIO(draw(saved(HOOK[:2])).pdf())).pages
    assert "Not a valid 2 by 2 maze" in page.extract_text()
    assert "1 cell is cut off from (0, 0): (0, 1)." in page.extract_text()


def test_a_quoted_line_stays_text_in_the_svg():
    root = ElementTree.fromstring(draw("<script>Δ 0 0 1 0</script>".encode()).svg())
    assert root.findall(".//{*}script") == []
    assert "<script>[Greek text]" in "".join(root.itertext())
