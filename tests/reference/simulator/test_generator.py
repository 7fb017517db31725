from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.simulator import LabyrinthError, input_lines, parse_board, random_matrices


@given(st.integers(2, 6), st.integers(1, 3), st.integers(), st.integers(0, 100))
def test_every_board_reads_back(size, count, seed, percent_walls):
    matrices = list(random_matrices(size, count, seed=seed, walls=percent_walls / 100, hazards=0))
    with parse_board("".join(input_lines(size, count, matrices))) as board:
        assert list(board) == matrices


def test_shares():
    (matrix,) = random_matrices(200, 1, seed=1, walls=0.3, hazards=0.2)
    shares = {symbol: count / 200**2 for symbol, count in Counter("".join(matrix.symbol_rows())).items()}
    assert shares == pytest.approx({"#": 0.3, "*": 0.2} | dict.fromkeys("0123456789", 0.05), abs=0.01)


@pytest.mark.parametrize(
    ("size", "walls", "cause"),
    [
        (1, 0, "at least 2"),
        (9999, 0, "limit"),
        (3, -0.1, "shares"),
        (3, 0.6, "shares"),
        (3, float("nan"), "shares"),
    ],
)
def test_impossible_requests(size, walls, cause):
    with pytest.raises(LabyrinthError, match=cause):
        random_matrices(size, 1, seed=0, walls=walls, hazards=0.5)
