from reference.simulator import read_board
from tests.reference.simulator.support import labyrinth


def test_the_printed_seed_makes_the_same_board(tmp_path):
    arguments = ("generate", "--size", 6, "--count", 3, "-o")
    seed = labyrinth(*arguments, "first", cwd=tmp_path).stderr.split()[-1]
    labyrinth(*arguments, "second", "--seed", seed, cwd=tmp_path)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    with read_board(tmp_path / "first") as board:
        assert (board.size, board.count) == (6, 3)


def test_an_absurd_size_writes_nothing(tmp_path):
    run = labyrinth("generate", "--size", 10**6, "--count", 1, "-o", "out", cwd=tmp_path)
    assert (run.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "above the limit of 5,000" in run.stderr
