import pytest

from grader.assignments.maze.pictures.picture import draw
from grader.assignments.maze.pictures.saved import likely_n, read_saved
from grader.errors import InputError

LINES = ["(0, 0), (1, 0)", "(1, 0), (1, 1)", "(1, 1), (0, 1)"]


def comb(n):
    spine = [((x, 0), (x + 1, 0)) for x in range(n - 1)]
    return spine + [((x, y), (x, y + 1)) for x in range(n) for y in range(n - 1)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n", " \t\n"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, end):
    maze = read_saved((end.join(LINES) + end * 2).encode(encoding))
    assert maze.links == [((0, 0), (1, 0)), ((1, 0), (1, 1)), ((1, 1), (0, 1))]
    assert (list(maze.line_numbers), maze.bad_lines) == ([1, 2, 3], [])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            b"(0, 0), (1, 0)\r(1, 0), (1\rend",
            'Line 2 reads "(1, 0), (1". Each line must have the form (5, 2), (6, 2). 1 other',
        ),
        (b"\x1b[2J" + b"\n(0, 0), (1, 0)" * 10, r'Line 1 reads "\x1b[2J".'),
        (b"\x89PNG\r\n\x1a\n\0\0", "This is not a text file."),
        (b" " * 500_001, "The file is larger than the limit of 500 kB."),
        (b"0 0 1 0\n" * 50_001, "The file has more than the limit of 50,000 lines."),
        (b"(500, 500), (500, 501)", "The links need a grid larger than the limit of 100 by 100."),
    ],
    ids=["cut short", "control code", "binary", "bytes", "lines", "cells"],
)
def test_what_cannot_be_drawn_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError) as refusal:
        draw(data)
    assert str(refusal.value).startswith(message)


@pytest.mark.parametrize(
    ("line", "found"), [("(1,0),(1,1.0)", 'reads "(1,0),(1,1.0)"'), (f"\n{LINES[1]}", "is blank")]
)
def test_a_line_that_can_be_made_out_is_drawn_and_named(line, found):
    drawing = draw("\n".join([LINES[0], line, LINES[2]]).encode())
    assert drawing.faults == [f"Line 2 {found}. Each line must have the form (5, 2), (6, 2)."]


def test_an_empty_file_is_valid_only_for_one_cell():
    assert draw(b"\r\n").verdict == "An empty file: valid only as the 1 by 1 maze"
    assert draw(b"", n=2).verdict == "Not a valid 2 by 2 maze"


@pytest.mark.parametrize("n", [1, 2, 3, 10, 30, 100])
def test_n_is_worked_out(n):
    assert likely_n(comb(n)) == n


@pytest.mark.parametrize("n", [2, 3, 30, 100])
def test_a_missing_or_stray_link_does_not_change_n(n):
    assert likely_n(comb(n)[:-1]) == n
    for outside in [(n, 0), (n + 5, 1), (-1, 0), (10**8, 10**8)]:
        assert likely_n([*comb(n), ((n - 1, 0), outside)]) == n


def test_links_that_fill_no_grid_get_the_smallest_that_holds_them():
    assert likely_n([((x, 0), (x + 1, 0)) for x in range(8)]) == 9
    assert likely_n([((20, 20), (20, 21))]) == 22


def test_a_whole_maze_past_the_limit_is_refused_not_cropped():
    with pytest.raises(InputError, match="limit of 100 by 100"):
        likely_n(comb(101))
