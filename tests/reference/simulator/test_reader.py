import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.simulator import LabyrinthError, parse_board, read_board

CLEAN = "2 2 2\n1 *\n# 0\n\n9 8\n7 #\n"

UNTIDY = {
    "clean": CLEAN.encode(),
    "spaces": CLEAN.replace("\n", "  \n ").encode(),
    "tabs": CLEAN.replace(" ", "\t").encode(),
    "no-break spaces": CLEAN.replace(" ", "\N{NO-BREAK SPACE}").encode(),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "no final newline": CLEAN.rstrip().encode(),
    "blank lines": ("\n" + CLEAN.replace("\n\n", "\n\n\n").replace("\n", "\n\n", 1) + "\n\n").encode(),
    "no count": CLEAN.replace("2 2 2", "2 2").encode(),
}

BAD = [
    ("", "line 1: the file is empty"),
    ("\n \n", "line 1: the file is empty"),
    ("two 2 1\n", "line 1: expected rows, columns and the number of matrices"),
    ("2\n", "line 1: expected rows, columns"),
    ("9" * 5000 + " 2 1\n", "line 1: expected rows, columns"),
    ("\n2 3 1\n", "line 2: matrices must be square, but the header gives 2 rows and 3 columns"),
    ("2 2 0\n", "line 1: rows, columns and matrices must each number at least 1"),
    ("-2 -2 1\n", "line 1: rows, columns and matrices must each number at least 1"),
    ("5001 5001 1\n", "line 1: 5001 rows and columns are above the limit of 5,000"),
    ("2 2 1000001\n", "line 1: 1000001 matrices are above the limit of 1,000,000"),
    ("5000 5000 41\n", "line 1: 5000 x 5000 x 41 cells are above the limit of 1,000,000,000"),
    ("2 2\n", "line 1: no matrix follows the header"),
    ("2 2 2\n0 0\n0 0\n", "line 1: the header promises 2 matrices, but the file holds 1"),
    ("2 2 1\n0 0\n0 0\n\n0 0\n0 0\n", "line 5: matrix 2 begins here, but the header promises 1"),
    ("2 2 1\n0 0\n\n0 0\n", "line 2: matrix 1 ends after 1 of its 2 rows"),
    ("2 2 1\n0 0\n0 0\n0 0\n", "line 4: matrix 1 has more than 2 rows"),
    ("2 2 1\n0 0\n0\n", "line 3: the row is too short"),
    ("2 2 1\n0 0 0\n0 0\n", "line 2: the row is too long"),
    ("2 2 1\n0 0\n0 10\n", "line 3: the value 10 is above 9"),
    ("2 2 1\n-1 0\n0 0\n", "line 2: the value -1 is below 0"),
    ("2 2 1\n0 ٣\n0 0\n", "line 2: '٣' is not a cell"),
    ("2 2 1\n0 \x1b[2J\n0 0\n", r"line 2: '\x1b[2J' is not a cell"),
    ("2 2 1\n" + "0" * 100_001, "line 2: the line is longer than the limit of 100,000"),
    ("2 2 2\n0 0\n0 0\n\n# 0\n0 0\n", "line 5: matrix 2 has no cell that serves as an entry"),
    ("3 3 1\n0 # 0\n# # 0\n0 0 0\n", "line 2: matrix 1 has no cell that serves as an entry"),
    ("1 1 1\n5\n", "line 2: matrix 1 has no cell that serves as an entry"),
]


@pytest.mark.parametrize("form", UNTIDY)
def test_untidy_files_read_as_clean_ones(form, tmp_path):
    (tmp_path / "input.data").write_bytes(UNTIDY[form])
    with read_board(tmp_path / "input.data") as board:
        assert [list(matrix.symbol_rows()) for matrix in board] == [["1*", "#0"], ["98", "7#"]]


@pytest.mark.parametrize(("text", "message"), BAD, ids=[message for _, message in BAD])
def test_a_bad_file_gets_the_line_and_the_cause(text, message):
    with pytest.raises(LabyrinthError, match=re.escape(message)):
        parse_board(text)


def test_bytes_that_are_not_text(tmp_path):
    (tmp_path / "input.data").write_bytes(b"2 2 1\n0 \xff\n0 0\n")
    with pytest.raises(LabyrinthError, match=r"input\.data, line 2: .* is not a cell"):
        read_board(tmp_path / "input.data")


@given(st.integers(0, len(CLEAN)), st.integers(0, 3), st.text("0129#* \n-x\0", max_size=4))
def test_a_damaged_file_raises_no_other_error(place, removed, inserted):
    with suppress(LabyrinthError):
        parse_board(CLEAN[:place] + inserted + CLEAN[place + removed :]).close()
