"""Boards as plain lists, and the real command."""

import subprocess
import sys
from pathlib import Path

from hypothesis import strategies as st

DATA = Path(__file__).parent / "data"
WIN = DATA / "cases" / "win.data"
COMMAND = [sys.executable, "-m", "reference.simulator"]


def labyrinth(*args, cwd, stdin=""):
    return subprocess.run(
        [*COMMAND, *map(str, args)], cwd=cwd, input=stdin, capture_output=True, encoding="utf-8", check=False
    )


def board_text(*matrices):
    """An input file from matrices such as `["12", "#*"]`."""
    size = len(matrices[0])
    paragraphs = ("".join(" ".join(row) + "\n" for row in matrix) for matrix in matrices)
    return f"{size} {size} {len(matrices)}\n" + "\n".join(paragraphs)


def output_matrices(text):
    return [[row.replace(" ", "") for row in block.splitlines()] for block in text.split("\n\n") if block]


def open_neighbours(matrix, row, column):
    size = len(matrix)
    around = ((y, x) for y in range(row - 1, row + 2) for x in range(column - 1, column + 2))
    return [
        (y, x)
        for y, x in around
        if (y, x) != (row, column) and 0 <= y < size and 0 <= x < size and matrix[y][x] != "#"
    ]


def entries(matrix):
    inner = range(len(matrix) - 1)
    return [(y, x) for y in inner for x in inner if matrix[y][x] != "#" and open_neighbours(matrix, y, x)]


@st.composite
def games(draw):
    """Playable matrices and a start. Some are walled off from their exits, to make pockets common."""
    size = draw(st.integers(2, 7))
    symbols = draw(st.sampled_from(["0123456789*#", "0019#", "01###", "0012##*", "00001"]))
    rows = st.lists(st.sampled_from(symbols), min_size=size, max_size=size).map("".join)
    any_matrix = st.lists(rows, min_size=size, max_size=size)
    sealed = any_matrix.map(lambda matrix: [row[:-1] + "#" for row in matrix[:-1]] + ["#" * size])
    playable = (any_matrix | sealed).map(_with_entry)
    index = st.integers(0, size - 1)
    return draw(st.lists(playable, min_size=1, max_size=4)), draw(st.tuples(index, index))


def _with_entry(matrix):
    return matrix if entries(matrix) else ["10" + matrix[0][2:], *matrix[1:]]
